#include "job/render/digest_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/embedded.h"
#include "scene/describe.h"
#include "scene/scene.h"
#include "scene/write.h"

namespace plume {

std::span<const EmbeddedFile> embedded_first_release_fields();

namespace {

/// `kind` is the name of the field that holds the object, and its type if it has one: "camera" or "forces/wind".
std::span<const std::string> first_release_fields(const std::string& kind) {
    static const auto table = [] {
        std::map<std::string, std::vector<std::string>> rows;
        std::istringstream text{std::string(embedded_first_release_fields().front().contents)};
        for (std::string label, line; std::getline(text, label, ':') && std::getline(text, line);) {
            std::istringstream names(line);
            for (std::string name; names >> name;) rows[label].push_back(name);
        }
        return rows;
    }();
    const auto found = table.find(kind);
    return found != table.end() ? found->second : std::span<const std::string>();
}

std::string slot_text(const Slot& slot, const Slot& blank, std::string_view field_name);

std::string object_text(const ObjectSlot& object, const ObjectSlot& blank, std::string_view field_name) {
    const Fields fields = object.fields();
    std::string kind(field_name);
    const ChoiceSlot* type = type_choice(fields);
    if (type != nullptr) {
        kind += fmt::format("/{}", type->names[type->get()]);
        type_choice(blank.fields())->set(type->get());
    }
    const Fields defaults = blank.fields();
    const std::span<const std::string> old_names = first_release_fields(kind);

    std::map<std::pair<ptrdiff_t, std::string_view>, std::string> members;
    for (const Field& field : fields) {
        const Slot& default_slot = std::ranges::find(defaults, field.name, &Field::name)->slot;
        const ptrdiff_t position = std::ranges::find(old_names, field.name) - old_names.begin();
        const bool is_always_written =
            position < std::ssize(old_names) || (type != nullptr && &field == &fields.front());
        if (!is_always_written && to_json_text(field.slot) == to_json_text(default_slot)) continue;
        const std::string text = slot_text(field.slot, default_slot, field.name);
        if (text != "null" || !is_always_written)
            members[{position, field.name}] = fmt::format(R"("{}": {})", field.name, text);
    }
    std::string text;
    for (const auto& [order, member] : members) text += (text.empty() ? "" : ", ") + member;
    return "{" + text + "}";
}

/// `blank` is the same slot in a default scene, and is changed as needed to reach the defaults of nested objects.
std::string slot_text(const Slot& slot, const Slot& blank, std::string_view field_name) {
    if (const auto* object = std::get_if<ObjectSlot>(&slot.kind))
        return object_text(*object, std::get<ObjectSlot>(blank.kind), field_name);
    if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind); optional != nullptr && optional->has_value())
        return slot_text(optional->get_or_emplace(), std::get<OptionalSlot>(blank.kind).get_or_emplace(), field_name);
    if (const auto* either = std::get_if<EitherSlot>(&slot.kind); either != nullptr && either->is_object())
        return slot_text(either->object(), std::get<EitherSlot>(blank.kind).object(), field_name);
    const auto* list = std::get_if<ListSlot>(&slot.kind);
    if (list == nullptr) return to_json_text(slot);

    const auto& blank_list = std::get<ListSlot>(blank.kind);
    blank_list.resize(0);
    blank_list.resize(list->size());
    std::vector<std::string> items;
    for (size_t index = 0; index < list->size(); ++index)
        items.push_back(slot_text(list->item(index), blank_list.item(index), field_name));
    return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

std::string digest_text(Scene scene) {
    Scene blank;
    return slot_text(slot(scene), slot(blank), "scene");
}

}  // namespace plume
