#include "scene/check/form_hint.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/strings.h"
#include "scene/describe.h"
#include "scene/json/splice.h"
#include "scene/text.h"
#include "scene/value_forms.h"

namespace plume {
namespace {

using JsonKind = JsonNode::Kind;
using Texts = std::vector<std::string>;

bool is_number(const JsonNode& node) {
    return node.kind == JsonKind::number;
}

bool is_array_of(const JsonNode& node, size_t count) {
    return node.kind == JsonKind::array && node.children.size() == count;
}

bool is_numbers(const JsonNode& node, size_t count) {
    return is_array_of(node, count) && std::ranges::all_of(node.children, is_number);
}

bool has_extension(const JsonNode& node, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, lower_case(std::filesystem::path(node.text).extension().string())) > 0;
}

/// These include formats that cannot be read: the loader explains that once the form is right.
bool names_image(const JsonNode& node) {
    return has_extension(node, {".png", ".jpg", ".jpeg", ".exr", ".hdr", ".tga", ".tif", ".tiff", ".webp", ".bmp"});
}

bool names_mesh(const JsonNode& node) {
    return has_extension(node, {".obj", ".stl", ".ply", ".gltf", ".glb", ".fbx"});
}

bool is_file_slot(const Slot& slot) {
    return std::holds_alternative<ImageSlot>(slot.kind) || std::holds_alternative<MeshSlot>(slot.kind) ||
           std::holds_alternative<VolumeSlot>(slot.kind) || std::holds_alternative<ModelSlot>(slot.kind) ||
           std::holds_alternative<FootageSlot>(slot.kind) || std::holds_alternative<FontSlot>(slot.kind);
}

/// The node as JSON, shortened if it is very long.
std::string shown(const JsonNode& node) {
    return excerpt(serialize_node(node), 200);
}

std::string array_text(std::span<const JsonNode> items) {
    Texts texts;
    for (const JsonNode& item : items) texts.push_back(shown(item));
    return fmt::format("[{}]", fmt::join(texts, ", "));
}

/// Whether the node has the shape of the slot's plainest form. Limits are not considered.
bool has_shape_of(const JsonNode& node, const Slot& slot) {
    const auto& kind = slot.kind;
    if (const auto* value = std::get_if<ValueSlot>(&kind)) return has_shape_of(node, ValueForms(*value).constant());
    if (std::holds_alternative<OptionalSlot>(kind)) {
        bool matches = false;
        for_each_nested_slot(slot, [&](const Slot& value) { matches = has_shape_of(node, value); });
        return matches;
    }
    if (const auto* vector = std::get_if<VectorSlot>(&kind)) return is_numbers(node, vector->components.size());
    if (const auto* choice = std::get_if<ChoiceSlot>(&kind)) return std::ranges::count(choice->names, node.text) > 0;
    if (std::holds_alternative<NumberSlot>(kind) || std::holds_alternative<IntegerSlot>(kind)) return is_number(node);
    if (std::holds_alternative<ColorSlot>(kind)) return node.text.starts_with('#') || is_numbers(node, 3);
    if (std::holds_alternative<StringSlot>(kind)) return node.kind == JsonKind::string;
    if (std::holds_alternative<ImageSlot>(kind)) return names_image(node);
    if (std::holds_alternative<MeshSlot>(kind)) return names_mesh(node);
    if (std::holds_alternative<ModelSlot>(kind))
        return has_extension(node, {".gltf", ".glb", ".fbx", ".abc", ".blend"});
    if (std::holds_alternative<FootageSlot>(kind))
        return names_image(node) || has_extension(node, {".mp4", ".mov", ".mkv", ".webm"});
    if (std::holds_alternative<VolumeSlot>(kind)) return has_extension(node, {".vdb"});
    return std::holds_alternative<ObjectSlot>(kind) && node.kind == JsonKind::object;
}

/// The array that a string such as "0, 1, 0" or "640x360" stands for, or an object with just these keys.
std::string as_array(const JsonNode& node, std::span<const std::string_view> keys) {
    JsonNode array{.kind = JsonKind::array};
    if (node.kind == JsonKind::string) {
        std::string text = node.text.substr(0, 200);
        const auto is_separator = [](char letter) {
            return std::string_view("x,;()[]").find(letter) != std::string::npos;
        };
        std::ranges::replace_if(text, is_separator, ' ');
        for (size_t start = 0; (start = text.find_first_not_of(' ', start)) != std::string::npos;) {
            const size_t end = text.find(' ', start);
            array.children.push_back(parse_json_or_string(text.substr(start, end - start)));
            start = end;
        }
    } else if (node.children.size() == keys.size()) {
        for (const std::string_view key : keys) {
            if (const JsonNode* member = node.find(key)) array.children.push_back(*member);
        }
    }
    return is_numbers(array, keys.size()) ? array_text(array.children) : "";
}

std::string write_hint(const std::string& json) {
    return json.empty() ? "" : "write " + json;
}

std::string vector_hint(const JsonNode& node, const VectorSlot& slot) {
    constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
    const size_t count = slot.components.size();
    // Only for an extent: the same number on each axis is rarely the direction that was meant.
    if (is_number(node) && !slot.accepts_scalar && slot.limits.min >= 0) {
        return "it needs a number for each axis; write " + array_text(std::vector(count, node));
    }
    return write_hint(as_array(node, std::span(axes).first(count)));
}

std::string color_hint(const JsonNode& node) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 14> css_colors{{{"black", "000000"},
                                                                                        {"white", "ffffff"},
                                                                                        {"gray", "808080"},
                                                                                        {"grey", "808080"},
                                                                                        {"red", "ff0000"},
                                                                                        {"green", "008000"},
                                                                                        {"blue", "0000ff"},
                                                                                        {"yellow", "ffff00"},
                                                                                        {"orange", "ffa500"},
                                                                                        {"purple", "800080"},
                                                                                        {"cyan", "00ffff"},
                                                                                        {"magenta", "ff00ff"},
                                                                                        {"pink", "ffc0cb"},
                                                                                        {"brown", "a52a2a"}}};
    constexpr std::array<std::string_view, 3> channels{"r", "g", "b"};
    constexpr std::string_view no_alpha = "a colour has no alpha; write ";
    if (is_numbers(node, 4)) return std::string(no_alpha) + array_text(std::span(node.children).first(3));
    if (is_number(node) && node.number >= 0 && node.number <= 1) {
        return "for a grey write " + array_text(std::vector(3, node));
    }

    std::string digits = lower_case(node.text);
    if (digits.starts_with("rgb")) {
        const JsonNode bytes =
            parse_json_or_string(as_array({.kind = JsonKind::string, .text = digits.substr(3)}, channels));
        digits.clear();
        for (const JsonNode& byte : bytes.children) {
            digits += fmt::format("{:02x}", static_cast<int>(std::clamp(byte.number, 0.0, 255.0)));
        }
    }
    for (const auto& [name, code] : css_colors) {
        if (digits == name) digits = code;
    }
    digits.erase(0, digits.starts_with("0x") ? 2 : (digits.starts_with('#') ? 1 : 0));
    if (digits.find_first_not_of("0123456789abcdef") == std::string::npos) {
        if (digits.size() == 8) return fmt::format("{}\"#{}\"", no_alpha, digits.substr(0, 6));
        if (digits.size() == 6 || digits.size() == 3) return fmt::format("write \"#{}\"", digits);
    }
    return write_hint(as_array(node, channels));
}

/// Recognizes a range or a curve in the forms that other particle systems use.
class ValueHint {
public:
    explicit ValueHint(const ValueSlot& slot) : slot_(slot), forms_(slot), constant_(forms_.constant()) {}

    std::string of(const JsonNode& node) const {
        const std::vector<JsonNode>& items = node.children;
        if (items.empty() || has_shape_of(node, constant_)) return form_hint(node, constant_);
        const bool all_constants = std::ranges::all_of(items, [&](const JsonNode& item) { return is_constant(item); });
        if (all_constants && (node.kind == JsonKind::array || has_two_ends(node))) return of_constants(items);

        Texts keys;
        for (const JsonNode& item : items) keys.push_back(as_key(item, node.kind == JsonKind::object));
        if (std::ranges::count(keys, "") == 0) return "for a curve write " + curve_text(keys);
        return form_hint(node, constant_);
    }

private:
    bool is_constant(const JsonNode& node) const { return has_shape_of(node, constant_); }
    bool is_over_life() const { return slot_.variability == Variability::any; }

    static bool has_two_ends(const JsonNode& node) {
        constexpr std::array<std::array<std::string_view, 2>, 4> names{
            {{"from", "to"}, {"start", "end"}, {"low", "high"}, {"lo", "hi"}}};
        return node.children.size() == 2 && std::ranges::any_of(names, [&](const auto& ends) {
                   return node.children[0].key == ends[0] && node.children[1].key == ends[1];
               });
    }

    /// Two values may be the ends of a range. Any number may be evenly spaced keys.
    std::string of_constants(const std::vector<JsonNode>& values) const {
        if (values.size() == 1) return "write " + shown(values[0]);
        Texts keys;
        const double spacing_divisor = is_over_life() ? static_cast<double>(values.size() - 1) : 1;
        for (const JsonNode& value : values) {
            keys.push_back(
                fmt::format("[{:.4g}, {}]", static_cast<double>(keys.size()) / spacing_divisor, shown(value)));
        }
        std::string curve = "for a curve write " + curve_text(keys);
        if (values.size() > 2 || slot_.variability == Variability::over_time) return curve;
        const bool descends = values[0].number > values[1].number;
        return fmt::format(R"(for a range write {{"min": {}, "max": {}}}{})", shown(values[descends ? 1 : 0]),
                           shown(values[descends ? 0 : 1]), is_over_life() ? ", or " + curve : "");
    }

    /// From `[x, value]`, `[x, r, g, b]`, `{"time": x, "value": value}`, or a member `"x": value`. Empty otherwise.
    std::string as_key(const JsonNode& item, bool is_member) const {
        const std::vector<JsonNode>& parts = item.children;
        if (is_member) {
            const JsonNode x = parse_json_or_string(item.key);
            return is_number(x) && is_constant(item) ? fmt::format("[{}, {}]", shown(x), shown(item)) : "";
        }
        if (parts.size() == 2 && is_number(parts[0]) && is_constant(parts[1])) return array_text(parts);
        if (slot_.kind == ValueKind::number || !is_numbers(item, 4)) return "";
        return fmt::format("[{}, {}]", shown(parts[0]), array_text(std::span(parts).subspan(1)));
    }

    std::string curve_text(Texts keys) const {
        constexpr size_t max_shown = 6;
        if (keys.size() > max_shown) {
            keys.resize(max_shown);
            keys.back() = "...";
        }
        return fmt::format(R"({{"over": "{}", "keys": [{}]}})", is_over_life() ? "life" : "time",
                           fmt::join(keys, ", "));
    }

    ValueSlot slot_;
    ValueForms forms_;
    Slot constant_;  ///< Points into `forms_`.
};

/// An object that has the file in a field of its own, or of an object inside it.
std::string object_with_file(const JsonNode& file, const Slot& slot, int depth) {
    std::string found;
    const auto* object = std::get_if<ObjectSlot>(&slot.kind);
    if (object == nullptr) {
        if (is_file_slot(slot)) return has_shape_of(file, slot) ? shown(file) : "";
        if (std::holds_alternative<ListSlot>(slot.kind)) return "";
        for_each_nested_slot(slot, [&](const Slot& nested) { found += object_with_file(file, nested, depth); });
        return found;
    }
    if (depth == 0) return "";
    for_each_type(*object, [&](std::string_view type, const Fields& fields) {
        for (const Field& field : fields) {
            const std::string inside = found.empty() ? object_with_file(file, field.slot, depth - 1) : "";
            if (inside.empty()) continue;
            const std::string tag = type.empty() ? "" : fmt::format(R"("type": "{}", )", type);
            found = fmt::format(R"({{{}"{}": {}}})", tag, field.name, inside);
        }
    });
    return found;
}

/// An object that has the value in the field that suits it best: one in `unit`, a required one or a count,
/// or else the first.
std::string object_with_value(const JsonNode& node, const Fields& fields, std::string_view unit) {
    const auto rank = [&](const Field& field) {
        if (!has_shape_of(node, field.slot)) return 0;
        const auto* value = std::get_if<ValueSlot>(&field.slot.kind);
        if (value != nullptr && !unit.empty() && value->limits.unit == unit) return 3;
        return field.presence == Presence::required || field.name == "count" ? 2 : 1;
    };
    const auto best = std::ranges::max_element(fields, {}, rank);
    if (best != fields.end() && rank(*best) > 0) return fmt::format(R"({{"{}": {}}})", best->name, shown(node));

    // A pair, such as a burst's [time, count], may give the first two fields.
    const std::vector<JsonNode>& pair = node.children;
    if (!is_numbers(node, 2) || fields.size() < 2) return "";
    if (!has_shape_of(pair[0], fields[0].slot) || !has_shape_of(pair[1], fields[1].slot)) return "";
    return fmt::format(R"({{"{}": {}, "{}": {}}})", fields[0].name, shown(pair[0]), fields[1].name, shown(pair[1]));
}

std::string object_hint(const JsonNode& node, const ObjectSlot& object, std::string_view unit = {}) {
    if (node.kind == JsonKind::object || node.kind == JsonKind::null) return "";
    if (names_image(node) || names_mesh(node)) {
        const std::string json = object_with_file(node, {object}, 2);
        if (!json.empty()) return "for a file write " + json;
    }
    const Fields fields = object.fields();
    const bool is_tagged = type_choice(fields) != nullptr;
    if (is_tagged && fields.front().presence == Presence::required) return "";  // the reader suggests a type
    if (is_tagged && node.kind == JsonKind::string && !node.text.starts_with('#')) return "";
    const bool has_required = std::ranges::count(fields, Presence::required, &Field::presence) > 0;
    if (node.kind == JsonKind::boolean) return node.boolean && !has_required ? "for the defaults write {}" : "";
    const std::string json = object_with_value(node, fields, unit);
    return json.empty() ? "" : "it must be an object, such as " + json;
}

std::string either_hint(const JsonNode& node, const EitherSlot& slot) {
    const Slot plain = slot.plain();
    const auto* value = std::get_if<ValueSlot>(&plain.kind);
    const std::string_view unit = value != nullptr ? value->limits.unit : "";
    if (has_shape_of(node, plain)) return "";
    if (std::string hint = form_hint(node, plain); !hint.empty()) return hint;
    const Slot object = slot.object();
    return object_hint(node, std::get<ObjectSlot>(object.kind), unit);
}

std::string list_hint(const JsonNode& node, const ListSlot& list) {
    if (node.kind == JsonKind::array) return "";
    const std::vector<JsonNode>& members = node.children;
    if (is_tuple(list) && members.size() == 2 && is_number(members[0])) return write_hint(array_text(members));
    if (list.min_items > 1) return "";
    bool is_item = false;
    std::string wrapped;
    for_each_nested_slot({list}, [&](const Slot& item) {
        is_item = has_shape_of(node, item);
        const auto* object = std::get_if<ObjectSlot>(&item.kind);
        if (object == nullptr || !is_number(node)) return;
        if (const Fields fields = object->fields(); std::ranges::count(fields, "count", &Field::name) > 0) {
            wrapped = object_with_value(node, fields, "");
        }
    });
    if (!is_item) return wrapped.empty() ? "" : fmt::format("it must be a list, such as [{}]", wrapped);
    const auto is_object = [](const JsonNode& member) { return member.kind == JsonKind::object; };
    if (!node.children.empty() && std::ranges::all_of(node.children, is_object)) {
        return fmt::format(R"(it must be a list, such as [{{"name": {}, ...}}])", in_quotes(node.children[0].key));
    }
    const std::string json = serialize_node(node);
    return fmt::format("it must be a list; write [{}]", json.size() <= 60 ? json : "...");
}

}  // namespace

std::string form_hint(const JsonNode& node, const Slot& slot) {
    const auto& kind = slot.kind;
    if (const auto* value = std::get_if<ValueSlot>(&kind)) return ValueHint(*value).of(node);
    if (const auto* vector = std::get_if<VectorSlot>(&kind)) return vector_hint(node, *vector);
    if (const auto* object = std::get_if<ObjectSlot>(&kind)) return object_hint(node, *object);
    if (const auto* either = std::get_if<EitherSlot>(&kind)) return either_hint(node, *either);
    if (const auto* list = std::get_if<ListSlot>(&kind)) return list_hint(node, *list);
    if (std::holds_alternative<ColorSlot>(kind)) return color_hint(node);
    if (std::holds_alternative<SizeSlot>(kind)) {
        constexpr std::array<std::string_view, 2> sides{"width", "height"};
        return write_hint(as_array(node, sides));
    }
    if (std::holds_alternative<OptionalSlot>(kind) && node.kind == JsonKind::boolean && !node.boolean) {
        return "to do without it, leave it out or write null";
    }
    if (is_file_slot(slot) && node.children.size() == 1 && has_shape_of(node.children[0], slot)) {
        return "write " + shown(node.children[0]);
    }
    return "";
}

}  // namespace plume
