#include "scene/check/unknown_key.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/strings.h"
#include "scene/describe.h"
#include "scene/text.h"

namespace plume {
namespace {

bool has_field(const Fields& fields, std::string_view key) {
    return std::ranges::find(fields, key, &Field::name) != fields.end();
}

std::vector<std::string_view> child_objects_with_key(std::string_view key, const Fields& fields) {
    std::vector<std::string_view> parents;
    for (const Field& field : fields) {
        const auto* child = std::get_if<ObjectSlot>(&field.slot.kind);
        if (child != nullptr && has_field(child->fields(), key)) parents.push_back(field.name);
    }
    return parents;
}

std::vector<std::string_view> types_with_key(std::string_view key, const ObjectSlot& object) {
    std::vector<std::string_view> types;
    for_each_type(object, [&](std::string_view type, const Fields& fields) {
        if (has_field(fields, key)) types.push_back(type);
    });
    return types;
}

}  // namespace

std::string unknown_key_hint(std::string_view key, const ObjectSlot& object) {
    const std::vector<std::string_view> types = types_with_key(key, object);
    const Fields fields = object.fields();
    std::vector<std::string_view> names;
    for (const Field& field : fields) names.push_back(field.name);

    if (const auto parents = child_objects_with_key(key, fields); !parents.empty()) {
        return "it belongs inside " + prose_list(parents, "or");
    }
    std::string choices = fmt::format("the fields here are {}", fmt::join(names, ", "));
    if (!types.empty()) return fmt::format("it belongs to the type {}; {}", prose_list(types, "or"), choices);
    return suggest(key, names, std::move(choices));
}

}  // namespace plume
