#include "preview/scene_edits.h"

#include <fmt/core.h>

#include <algorithm>

#include "scene/describe.h"
#include "scene/read.h"
#include "scene/scene.h"
#include "scene/write.h"

namespace plume::preview {
namespace {

/// A `ListSlot` can only be resized, so items are moved by serializing them and reading them back.
std::vector<std::string> texts_from(const ListSlot& list, size_t first) {
    std::vector<std::string> texts;
    for (size_t index = first; index < list.size(); ++index) texts.push_back(to_text(list.item(index)));
    return texts;
}

void replace_from(const ListSlot& list, size_t first, const std::vector<std::string>& texts, Assets& assets) {
    list.resize(first);
    list.resize(first + texts.size());
    for (size_t index = 0; index < texts.size(); ++index) {
        Report ignored("", "");  // Any error is reported when the draft is applied.
        read_document(parse_leniently(texts[index]), list.item(first + index), assets, ignored);
    }
}

/// A new number is 0, which may be out of range or, for a length, invisible. Returns a usable value.
double opening_value(double value, Limits limits) {
    const bool is_length = limits.unit == "m" && limits.min >= 0;
    if (value != 0 || (limits.min <= 0 && !is_length && limits.unit != "K")) return value;
    return std::clamp(limits.unit == "K" ? 1500.0 : 1.0, limits.min, limits.max);
}

void give_opening_value(const Slot& slot) {
    if (const auto* number = std::get_if<NumberSlot>(&slot.kind)) {
        *number->value = opening_value(*number->value, number->limits);
    } else if (const auto* whole = std::get_if<IntegerSlot>(&slot.kind)) {
        *whole->value = std::max(*whole->value, static_cast<int64_t>(whole->limits.min));
    } else if (const auto* size = std::get_if<SizeSlot>(&slot.kind); size != nullptr && size->value->area() == 0) {
        *size->value = {4, 4};
    } else if (const auto* value = std::get_if<ValueSlot>(&slot.kind); value != nullptr && *value->value == Value()) {
        *value->value = Value(Vec3(opening_value(0, value->limits)));
    } else if (const auto* vector = std::get_if<VectorSlot>(&slot.kind)) {
        for (double& part : vector->parts) part = opening_value(part, vector->limits);
        const bool is_direction = vector->limits.unit.empty() && vector->limits.min < 0;
        if (is_direction && std::ranges::count(vector->parts, 0.0) == 3) vector->parts[0] = 1;
    }
}

bool is_sound(const ObjectSlot& object) {
    Findings findings;
    object.check(findings);
    return std::ranges::none_of(findings.entries(), &Findings::Entry::is_error);
}

std::vector<Affects*> all_affects(Scene& scene) {
    std::vector<Affects*> all;
    for (Force& force : scene.forces) all.push_back(&force.affects);
    for (SceneCollider& entry : scene.colliders) all.push_back(&entry.collider.affects);
    if (scene.snow) all.push_back(&scene.snow->snow.affects);
    return all;
}

/// An item whose first field is `height` is a key of a profile, and must lie above the previous one.
void furnish_item(const ListSlot& list, size_t index) {
    const Slot item = list.item(index);
    furnish(item);
    if (index == 0 || !std::holds_alternative<ObjectSlot>(item.kind)) return;
    const Field first = std::get<ObjectSlot>(item.kind).fields().front();
    if (first.name != "height") return;
    const Field below = std::get<ObjectSlot>(list.item(index - 1).kind).fields().front();
    *std::get<NumberSlot>(first.slot.kind).value = std::floor(*std::get<NumberSlot>(below.slot.kind).value) + 1;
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
        emitter.velocity = Cone{.spread = 20, .speed = 1.5};
        scene.emitters[index].look.size = 0.04;
    }
}

}  // namespace

void erase_item(const ListSlot& list, size_t index, Assets& assets) {
    replace_from(list, index, texts_from(list, index + 1), assets);
}

void duplicate_item(const ListSlot& list, size_t index, Assets& assets) {
    replace_from(list, index + 1, texts_from(list, index), assets);
}

void append_item(const ListSlot& list) {
    const size_t index = list.size();
    list.resize(index + 1);
    const Slot item = list.item(index);
    const auto* point = std::get_if<VectorSlot>(&item.kind);
    if (point == nullptr) return furnish_item(list, index);
    if (index == 0) return;
    // Steps along X and Y alternately, so that three points span a polygon and a path never doubles back.
    std::ranges::copy(std::get<VectorSlot>(list.item(index - 1).kind).parts, point->parts.begin());
    point->parts[index % 2] += 1;
}

void set_type(const ObjectSlot& object, size_t type) {
    type_choice(object.fields())->set(type);
    furnish({object});
}

void furnish(const Slot& slot) {
    give_opening_value(slot);
    if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        while (list->size() < list->fewest) append_item(*list);
    }
    const auto* object = std::get_if<ObjectSlot>(&slot.kind);
    if (object == nullptr) return;
    for (const Field& field : object->fields()) {
        if (field.need == Need::required) furnish(field.slot);
    }
    // It may be invalid without one of its optional fields, as a region needs a size or a radius.
    for (const Field& field : object->fields()) {
        const auto* optional = std::get_if<OptionalSlot>(&field.slot.kind);
        if (optional == nullptr || optional->present() || is_sound(*object)) continue;
        furnish(optional->engage());
        if (!is_sound(*object)) optional->clear();
    }
}

std::vector<std::string> texts_in(const ListSlot& list) {
    std::vector<std::string> texts;
    for (size_t index = 0; index < list.size(); ++index)
        texts.push_back(*std::get<TextSlot>(list.item(index).kind).value);
    return texts;
}

void set_texts(const ListSlot& list, const std::vector<std::string>& texts) {
    list.resize(texts.size());
    for (size_t index = 0; index < texts.size(); ++index)
        *std::get<TextSlot>(list.item(index).kind).value = texts[index];
}

std::vector<std::string> emitter_names(const Scene& scene) {
    std::vector<std::string> names;
    for (const SceneEmitter& entry : scene.emitters) names.push_back(entry.emitter.name);
    return names;
}

void tidy_emitters(const std::vector<std::string>& names_before, Scene& scene) {
    if (scene.emitters.size() > names_before.size()) return name_new_emitters(scene);
    const std::vector<std::string> names = emitter_names(scene);
    const auto [was, now] = std::ranges::mismatch(names_before, names);
    if (was == names_before.end() || std::ranges::count(names, *was) > 0) return;
    const bool is_renamed = names.size() == names_before.size();
    if (is_renamed && now->empty()) {
        scene.emitters[static_cast<size_t>(now - names.begin())].emitter.name = *was;
        return;
    }
    if (is_renamed && std::ranges::count(names, *now) > 1) return;  // A duplicate name, which validation reports.

    for (Affects* affects : all_affects(scene)) {
        if (affects->names && is_renamed) std::ranges::replace(*affects->names, *was, *now);
        if (affects->names && !is_renamed) std::erase(*affects->names, *was);
    }
    for (auto& [emitter, look] : scene.emitters) {
        if (is_renamed && emitter.parent && emitter.parent->name == *was) emitter.parent->name = *now;
    }
}

}  // namespace plume::preview
