#include "scene/write.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace plume {
namespace {

using Json = nlohmann::ordered_json;

Json list_json(std::span<const double> parts) {
    Json list = Json::array();
    for (const double part : parts) list.push_back(number_json(part));
    return list;
}

/// "#rrggbb" if that is exact, and otherwise linear [r, g, b].
Json color_json(const Vec3& rgb) {
    uint32_t code = 0;
    for (int channel = 0; channel < 3; ++channel) {
        code = code << 8U | static_cast<uint32_t>(std::lround(255 * linear_to_srgb(rgb[channel])));
    }
    return Color::from_srgb(code).rgb == rgb ? Json(fmt::format("#{:06x}", code)) : list_json({&rgb.x, 3});
}

Json channels_json(const Vec3& channels, ValueKind kind) {
    if (kind == ValueKind::color) return color_json(channels);
    return kind == ValueKind::vector ? list_json({&channels.x, 3}) : number_json(channels.x);
}

Json range_json(const Value& value, ValueKind kind) {
    if (value.min == value.max) return channels_json(value.min, kind);
    Json range{{"min", channels_json(value.min, kind)}, {"max", channels_json(value.max, kind)}};
    if (kind != ValueKind::number) range["per_channel"] = value.per_channel;
    return range;
}

struct SlotWriter {
    Json operator()(const BoolSlot& slot) const { return *slot.value; }
    Json operator()(const IntegerSlot& slot) const { return *slot.value; }
    Json operator()(const NumberSlot& slot) const { return number_json(*slot.value); }
    Json operator()(const VectorSlot& slot) const { return list_json(slot.components); }
    Json operator()(const SizeSlot& slot) const { return Json::array({slot.value->width, slot.value->height}); }
    Json operator()(const ColorSlot& slot) const { return color_json(slot.value->rgb); }
    Json operator()(const FrameRateSlot& slot) const {
        return slot.value->denominator == 1 ? Json(slot.value->numerator) : Json(slot.value->to_string());
    }
    Json operator()(const StringSlot& slot) const { return *slot.value; }
    Json operator()(const MeshSlot& slot) const { return slot.value->path; }
    Json operator()(const ImageSlot& slot) const { return slot.value->path; }
    Json operator()(const VolumeSlot& slot) const { return slot.value->path; }
    Json operator()(const ModelSlot& slot) const { return slot.value->path; }
    Json operator()(const FootageSlot& slot) const { return slot.value->path; }
    Json operator()(const FontSlot& slot) const { return slot.value->path; }
    Json operator()(const JsonSlot& slot) const {
        if (slot.value->text.empty()) return nullptr;
        const Json parsed = Json::parse(slot.value->text, nullptr, false);
        return parsed.is_discarded() ? Json(slot.value->text) : parsed;  // which the reader then rejects
    }
    Json operator()(const ChoiceSlot& slot) const { return slot.names[slot.get()]; }
    Json operator()(const OptionalSlot& slot) const {
        return slot.has_value() ? to_json(slot.get_or_emplace()) : Json();
    }
    Json operator()(const EitherSlot& slot) const { return to_json(slot.is_object() ? slot.object() : slot.plain()); }

    Json operator()(const ValueSlot& slot) const {
        Json picks = Json::array();
        for (const Vec3& pick : slot.value->picks) picks.push_back(channels_json(pick, slot.kind));
        if (!picks.empty()) return {{"pick", picks}};
        if (!slot.value->curve) return range_json(*slot.value, slot.kind);
        const Curve& curve = *slot.value->curve;
        Json keys = Json::array();
        for (const CurveKey& key : curve.keys)
            keys.push_back(Json::array({number_json(key.x), channels_json(key.value, slot.kind)}));
        Json object{{"over", curve_input_names[static_cast<size_t>(curve.over)]},
                    {"keys", keys},
                    {"interpolate", interpolation_names[static_cast<size_t>(curve.interpolate)]},
                    {"scale", range_json(*slot.value, ValueKind::number)}};
        if (curve.over == CurveInput::distance) object["center"] = channels_json(curve.center, ValueKind::vector);
        if (curve.over == CurveInput::noise) object["size"] = number_json(curve.size);
        return object;
    }

    Json operator()(const ObjectSlot& slot) const {
        Json object = Json::object();
        for (const Field& field : slot.fields()) {
            if (Json value = to_json(field.slot); !value.is_null()) object[std::string(field.name)] = std::move(value);
        }
        return object;
    }

    Json operator()(const ListSlot& slot) const {
        Json list = Json::array();
        for (size_t index = 0; index < slot.size(); ++index) list.push_back(to_json(slot.item(index)));
        return list;
    }
};

std::string dump_on_one_line(const Json& json) {
    if (json.is_primitive()) return json.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::vector<std::string> parts;
    for (const auto& item : json.items()) {
        parts.push_back((json.is_object() ? Json(item.key()).dump() + ": " : "") + dump_on_one_line(item.value()));
    }
    const std::string inside = fmt::format("{}", fmt::join(parts, ", "));
    return json.is_object() ? "{" + inside + "}" : "[" + inside + "]";
}

}  // namespace

Json number_json(double number) {
    return number == std::floor(number) && std::abs(number) < 1e15 ? Json(static_cast<int64_t>(number)) : Json(number);
}

Json to_json(const Slot& slot) {
    return std::visit(SlotWriter{}, slot.kind);
}

std::string to_json_text(const Slot& slot) {
    return dump_on_one_line(to_json(slot));
}

}  // namespace plume
