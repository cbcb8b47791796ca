#include "preview/document/scene_edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "scene/describe.h"
#include "scene/json/json_path.h"
#include "scene/read.h"
#include "scene/scene.h"
#include "scene/write.h"

namespace plume::preview {
namespace {

/// A `ListSlot` can only be resized, so items are moved by serializing them and reading them back.
std::vector<std::string> serialize_tail(const ListSlot& list, size_t first) {
    std::vector<std::string> texts;
    for (size_t index = first; index < list.size(); ++index) texts.push_back(to_json_text(list.item(index)));
    return texts;
}

void replace_tail(const ListSlot& list, size_t first, const std::vector<std::string>& texts, AssetCache& assets) {
    list.resize(first);
    list.resize(first + texts.size());
    for (size_t index = 0; index < texts.size(); ++index) read_json(texts[index], list.item(first + index), assets);
}

/// A new number is 0, which may be out of range or, for a length, invisible. Returns a usable value.
double initial_value(double value, Limits limits) {
    const bool is_length = limits.unit == "m" && limits.min >= 0;
    if (value != 0 || (limits.min <= 0 && !is_length && limits.unit != "K")) return value;
    return std::clamp(limits.unit == "K" ? 1500.0 : 1.0, limits.min, limits.max);
}

void set_initial_value(const Slot& slot) {
    if (const auto* number = std::get_if<NumberSlot>(&slot.kind)) {
        *number->value = initial_value(*number->value, number->limits);
    } else if (const auto* integer = std::get_if<IntegerSlot>(&slot.kind)) {
        *integer->value = std::max(*integer->value, static_cast<int64_t>(integer->limits.min));
    } else if (const auto* size = std::get_if<SizeSlot>(&slot.kind); size != nullptr && size->value->area() == 0) {
        *size->value = {4, 4};
    } else if (const auto* value = std::get_if<ValueSlot>(&slot.kind); value != nullptr && *value->value == Value()) {
        *value->value = Value(Vec3(initial_value(0, value->limits)));
    } else if (const auto* vector = std::get_if<VectorSlot>(&slot.kind)) {
        for (double& component : vector->components) component = initial_value(component, vector->limits);
        const bool is_direction = vector->limits.unit.empty() && vector->limits.min < 0;
        if (is_direction && std::ranges::count(vector->components, 0.0) == 3) vector->components[0] = 1;
    }
}

bool is_valid(const ObjectSlot& object) {
    Diagnostics diagnostics;
    object.check(diagnostics);
    return std::ranges::none_of(diagnostics.entries(), &Diagnostics::Entry::is_error);
}

std::vector<EmitterFilter*> all_affects(Scene& scene) {
    std::vector<EmitterFilter*> all;
    for (Force& force : scene.forces) all.push_back(&force.affects);
    for (SceneCollider& entry : scene.colliders) all.push_back(&entry.collider.affects);
    if (scene.snow) all.push_back(&scene.snow->snow.affects);
    return all;
}

/// An item whose first field is `height` is a key of a profile, and must lie above the previous one.
void initialize_item(const ListSlot& list, size_t index) {
    const Slot item = list.item(index);
    initialize_slot(item);
    if (index == 0 || !std::holds_alternative<ObjectSlot>(item.kind)) return;
    const Field first = std::get<ObjectSlot>(item.kind).fields().front();
    if (first.name != "height") return;
    const Field previous = std::get<ObjectSlot>(list.item(index - 1).kind).fields().front();
    *std::get<NumberSlot>(first.slot.kind).value = std::floor(*std::get<NumberSlot>(previous.slot.kind).value) + 1;
}

void name_new_emitters(Scene& scene) {
    std::vector<std::string> names = emitter_names(scene);
    for (size_t index = 0; index < names.size(); ++index) {
        Emitter& emitter = scene.emitters[index].emitter;
        const bool is_new = emitter.name.empty();
        if (!is_new && std::ranges::find(names, emitter.name) == names.begin() + static_cast<ptrdiff_t>(index))
            continue;
        const std::string stem = is_new ? "new" : emitter.name;
        emitter.name = stem;
        for (int number = 2; std::ranges::count(names, emitter.name) > 0; ++number) {
            emitter.name = fmt::format("{}{}", stem, number);
        }
        names[index] = emitter.name;
        if (!is_new) continue;
        emitter.rate = 300;
        emitter.velocity = VelocityCone{.spread = 20, .speed = 1.5};
        scene.emitters[index].look.size = 0.04;
    }
}

}  // namespace

Fields fields_in(const Slot& slot) {
    const auto* object = std::get_if<ObjectSlot>(&slot.kind);
    return object != nullptr ? object->fields() : Fields();
}

std::string item_name(const Slot& item) {
    for (const Field& field : fields_in(item)) {
        const auto* text = std::get_if<StringSlot>(&field.slot.kind);
        if (text != nullptr && field.name == "name") return *text->value;
    }
    return {};
}

std::string_view item_type(const Slot& item) {
    const Fields fields = fields_in(item);
    const ChoiceSlot* types = type_choice(fields);
    return types != nullptr ? types->names[types->get()] : "";
}

std::string item_path(const std::string& list_path, const Slot& item, size_t index) {
    const std::string name = item_name(item);
    return name.empty() ? index_path(list_path, index) : join_path(list_path, name);
}

std::string unused_name(const ListSlot& list, const std::string& name) {
    std::set<std::string> names;
    for (size_t index = 0; index < list.size(); ++index) names.insert(item_name(list.item(index)));
    if (!names.contains(name)) return name;

    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    for (int number = 2;; ++number) {
        if (std::string numbered = fmt::format("{}{}", stem, number); !names.contains(numbered)) return numbered;
    }
}

void read_json(const std::string& text, const Slot& slot, AssetCache& assets) {
    DiagnosticReport ignored("", "");  // Any error is reported when the draft is applied.
    read_slot(parse_json_or_string(text), slot, assets, ignored);
}

void erase_item(const ListSlot& list, size_t index, AssetCache& assets) {
    replace_tail(list, index, serialize_tail(list, index + 1), assets);
}

void duplicate_item(const ListSlot& list, size_t index, AssetCache& assets) {
    replace_tail(list, index + 1, serialize_tail(list, index), assets);
}

void append_copy(const ListSlot& list, size_t index, AssetCache& assets) {
    replace_tail(list, list.size(), {to_json_text(list.item(index))}, assets);
}

void append_item(const ListSlot& list) {
    const size_t index = list.size();
    list.resize(index + 1);
    const Slot item = list.item(index);
    const auto* point = std::get_if<VectorSlot>(&item.kind);
    if (point == nullptr) return initialize_item(list, index);
    if (index == 0) return;
    // Steps along X and Y alternately, so that three points span a polygon and a path never doubles back.
    std::ranges::copy(std::get<VectorSlot>(list.item(index - 1).kind).components, point->components.begin());
    point->components[index % 2] += 1;
}

void set_type(const ObjectSlot& object, size_t type) {
    type_choice(object.fields())->set(type);
    initialize_slot({object});
}

void initialize_slot(const Slot& slot) {
    set_initial_value(slot);
    if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        while (list->size() < list->min_items) append_item(*list);
    }
    const auto* object = std::get_if<ObjectSlot>(&slot.kind);
    if (object == nullptr) return;
    for (const Field& field : object->fields()) {
        if (field.presence == Presence::required) initialize_slot(field.slot);
    }
    // It may be invalid without one of its optional fields, as a region needs a size or a radius.
    for (const Field& field : object->fields()) {
        const auto* optional = std::get_if<OptionalSlot>(&field.slot.kind);
        if (optional == nullptr || optional->has_value() || is_valid(*object)) continue;
        initialize_slot(optional->get_or_emplace());
        if (!is_valid(*object)) optional->reset();
    }
}

std::vector<std::string> get_strings(const ListSlot& list) {
    std::vector<std::string> texts;
    for (size_t index = 0; index < list.size(); ++index)
        texts.push_back(*std::get<StringSlot>(list.item(index).kind).value);
    return texts;
}

void set_strings(const ListSlot& list, const std::vector<std::string>& texts) {
    list.resize(texts.size());
    for (size_t index = 0; index < texts.size(); ++index)
        *std::get<StringSlot>(list.item(index).kind).value = texts[index];
}

std::vector<std::string> emitter_names(const Scene& scene) {
    std::vector<std::string> names;
    for (const SceneEmitter& entry : scene.emitters) names.push_back(entry.emitter.name);
    return names;
}

void fix_up_emitters(const std::vector<std::string>& names_before, Scene& scene) {
    if (scene.emitters.size() > names_before.size()) return name_new_emitters(scene);
    const std::vector<std::string> names = emitter_names(scene);
    const auto [old_name, new_name] = std::ranges::mismatch(names_before, names);
    if (old_name == names_before.end() || std::ranges::count(names, *old_name) > 0) return;
    const bool is_renamed = names.size() == names_before.size();
    if (is_renamed && new_name->empty()) {
        scene.emitters[static_cast<size_t>(new_name - names.begin())].emitter.name = *old_name;
        return;
    }
    if (is_renamed && std::ranges::count(names, *new_name) > 1) return;  // A duplicate name, which validation reports.

    for (EmitterFilter* affects : all_affects(scene)) {
        if (affects->names && is_renamed) std::ranges::replace(*affects->names, *old_name, *new_name);
        if (affects->names && !is_renamed) std::erase(*affects->names, *old_name);
    }
    for (auto& [emitter, look] : scene.emitters) {
        if (is_renamed && emitter.parent && emitter.parent->name == *old_name) emitter.parent->name = *new_name;
    }
}

}  // namespace plume::preview
