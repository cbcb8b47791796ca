#include "scene/describe.h"

#include <fmt/format.h>

#include "core/strings.h"
#include "scene/json/json_path.h"
#include "scene/text.h"
#include "scene/value_forms.h"

namespace plume {
namespace {

struct SlotDescriber {
    std::string operator()(const BoolSlot& /*slot*/) const { return "true or false"; }
    std::string operator()(const IntegerSlot& slot) const {
        return slot.limits.min == slot.limits.max ? number_text(slot.limits.min)
                                                  : "a whole number " + describe(slot.limits);
    }
    std::string operator()(const NumberSlot& slot) const { return "a number " + describe(slot.limits); }
    std::string operator()(const VectorSlot& slot) const {
        return fmt::format("{}{}, each {}", slot.accepts_scalar ? "one number or " : "",
                           slot.components.size() == 2 ? "[x, y]" : "[x, y, z]", describe(slot.limits));
    }
    std::string operator()(const SizeSlot& slot) const { return "[width, height], each " + describe(slot.limits); }
    std::string operator()(const ColorSlot& /*slot*/) const { return R"("#rrggbb" or [r, g, b])"; }
    std::string operator()(const FrameRateSlot& /*slot*/) const {
        return fmt::format(R"(a number {}, or a fraction such as "30000/1001")",
                           describe(Limits{FrameRate::min_fps, FrameRate::max_fps, ""}));
    }
    std::string operator()(const StringSlot& /*slot*/) const { return "a string"; }
    std::string operator()(const ImageSlot& /*slot*/) const { return "the path of a PNG, JPEG, SVG, EXR or HDR"; }
    std::string operator()(const MeshSlot& /*slot*/) const { return "the path of an OBJ, STL, PLY or glTF file"; }
    std::string operator()(const VolumeSlot& /*slot*/) const { return "the path of a VDB file or sequence"; }
    std::string operator()(const ModelSlot& /*slot*/) const { return "the path of a glTF file"; }
    std::string operator()(const FootageSlot& /*slot*/) const { return "the path of a picture, a sequence or a video"; }
    std::string operator()(const FontSlot& /*slot*/) const { return "the path of a TTF or OTF font"; }
    std::string operator()(const JsonSlot& slot) const { return slot.is_object ? "an object" : "any value"; }

    std::string operator()(const ChoiceSlot& slot) const {
        std::vector<std::string> quoted;
        quoted.reserve(slot.names.size());
        for (const std::string_view name : slot.names) quoted.push_back(in_quotes(name));
        return prose_list(quoted, "or");
    }
    std::string operator()(const ValueSlot& slot) const {
        return fmt::format("{}; or {}a curve{}", describe(ValueForms(slot).constant()),
                           slot.variability == Variability::over_time ? "" : "a range or ",
                           takes_any_input(slot.variability) ? "" : " over time");
    }
    std::string operator()(const ObjectSlot& /*slot*/) const { return "an object"; }
    std::string operator()(const ListSlot& slot) const {
        if (is_tuple(slot)) {
            std::vector<std::string> items;
            for (size_t index = 0; index < slot.max_items; ++index) items.push_back(describe(slot.item(index)));
            return fmt::format("a list of {} items: {}", slot.max_items, fmt::join(items, ", then "));
        }
        if (slot.min_items == 0) return fmt::format("a list of up to {} items", slot.max_items);
        return fmt::format("a list of {} to {} items", slot.min_items, slot.max_items);
    }
    std::string operator()(const OptionalSlot& slot) const { return describe(slot.get_or_emplace()); }
    std::string operator()(const EitherSlot& slot) const { return describe(slot.plain()) + "; or an object"; }
};

}  // namespace

std::string describe(Limits limits) {
    return fmt::format("from {} to {}{}{}", number_text(limits.min), number_text(limits.max),
                       limits.unit.empty() ? "" : " ",
                       limits.unit.starts_with("1/") ? "per " + std::string(limits.unit.substr(2)) : limits.unit);
}

std::string describe(const Slot& slot) {
    return std::visit(SlotDescriber{}, slot.kind);
}

void for_each_nested_slot(const Slot& slot, const std::function<void(const Slot&)>& visitor) {
    if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind)) {
        const bool was_present = optional->has_value();
        visitor(optional->get_or_emplace());
        if (!was_present) optional->reset();
    } else if (const auto* either = std::get_if<EitherSlot>(&slot.kind)) {
        visitor(either->plain());
        visitor(either->object());
    } else if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        const size_t size = list->size();
        if (is_tuple(*list)) {
            for (size_t index = 0; index < size; ++index) visitor(list->item(index));
            return;
        }
        list->resize(size + 1);
        visitor(list->item(size));
        list->resize(size);
    }
}

void for_each_leaf(const Slot& slot, const std::string& path, const LeafVisitor& visitor) {
    if (const auto* object = std::get_if<ObjectSlot>(&slot.kind)) {
        for (const Field& field : object->fields()) for_each_leaf(field.slot, join_path(path, field.name), visitor);
    } else if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        for (size_t index = 0; index < list->size(); ++index) {
            for_each_leaf(list->item(index), index_path(path, index), visitor);
        }
    } else if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind)) {
        if (optional->has_value()) for_each_leaf(optional->get_or_emplace(), path, visitor);
    } else if (const auto* either = std::get_if<EitherSlot>(&slot.kind)) {
        for_each_leaf(either->is_object() ? either->object() : either->plain(), path, visitor);
    } else {
        visitor(slot, path);
    }
}

const ChoiceSlot* type_choice(const Fields& fields) {
    return !fields.empty() && fields.front().name == "type" ? std::get_if<ChoiceSlot>(&fields.front().slot.kind)
                                                            : nullptr;
}

void for_each_type(const ObjectSlot& object, const std::function<void(std::string_view, const Fields&)>& visitor) {
    const Fields fields = object.fields();
    const ChoiceSlot* choice = type_choice(fields);
    if (choice == nullptr) return visitor("", fields);
    const size_t original_index = choice->get();
    for (size_t index = 0; index < choice->names.size(); ++index) {
        choice->set(index);
        visitor(choice->names[index], object.fields());
    }
    choice->set(original_index);
}

}  // namespace plume
