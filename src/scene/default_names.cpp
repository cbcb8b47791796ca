#include "scene/default_names.h"

#include <fmt/core.h>
#include <set>

namespace plume {
namespace {

void name_items(JsonNode* list, std::string_view stem) {
    if (list == nullptr || list->kind != JsonNode::Kind::array) return;
    std::set<std::string> taken{""};
    for (const JsonNode& item : list->children) {
        if (const JsonNode* name = item.find("name")) taken.insert(name->text);
    }
    int count = 0;
    for (JsonNode& item : list->children) {
        if (item.kind != JsonNode::Kind::object) continue;
        if (item.find("name") == nullptr)
            item.children.push_back({.kind = JsonNode::Kind::string, .location = item.location, .key = "name"});
        JsonNode& name = *item.find("name");
        if (name.kind != JsonNode::Kind::string || !name.text.empty()) continue;
        while (taken.contains(name.text)) name.text = fmt::format("{}{}", stem, ++count);
    }
}

}  // namespace

void assign_default_names(JsonNode& root) {
    name_items(root.find("emitters"), "emitter");
    name_items(root.find("effects"), "effect");
}

}  // namespace plume
