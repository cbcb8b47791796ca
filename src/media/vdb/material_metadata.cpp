#include "media/vdb/material_metadata.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>
#include <span>

namespace plume::vdb {
namespace {

struct MaterialEntry {
    const char* name;
    std::span<float> numbers;
};

std::vector<MaterialEntry> entries_of(VolumeMaterial& material) {
    return {{"albedo", {glm::value_ptr(material.albedo), 3}},
            {"sheet_width", {&material.sheet_width, 1}},
            {"sheet_density", {&material.sheet_density, 1}},
            {"sheet_temperature", {&material.sheet_temperature, 1}},
            {"glow", {glm::value_ptr(material.glow), 9}}};
}

}  // namespace

std::string material_to_text(const VolumeMaterial& material) {
    VolumeMaterial copy = material;
    nlohmann::json json;
    for (const auto& [name, numbers] : entries_of(copy)) json[name] = std::vector(numbers.begin(), numbers.end());
    return json.dump();
}

std::optional<VolumeMaterial> material_from_text(const std::string& text) {
    const nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
    if (!json.is_object()) return std::nullopt;
    const auto is_valid = [](const nlohmann::json& number) {
        return number.is_number() && number >= 0 && number < 1e20;
    };
    VolumeMaterial material;
    for (const auto& [name, numbers] : entries_of(material)) {
        const auto list = json.find(name);
        if (list == json.end()) continue;  // from another release
        if (!list->is_array() || list->size() != numbers.size() || !std::all_of(list->begin(), list->end(), is_valid))
            return std::nullopt;
        std::copy(list->begin(), list->end(), numbers.begin());
    }
    return material.sheet_width > 0 ? std::optional(material) : std::nullopt;
}

}  // namespace plume::vdb
