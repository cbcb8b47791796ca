#include "scene/read.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "core/errors.h"
#include "core/strings.h"
#include "scene/asset_cache.h"
#include "scene/check/form_hint.h"
#include "scene/check/unknown_key.h"
#include "scene/describe.h"
#include "scene/effects/parameters.h"
#include "scene/json/json_path.h"
#include "scene/json/splice.h"
#include "scene/text.h"
#include "scene/value_forms.h"

namespace plume {
namespace {

using Kind = JsonNode::Kind;

/// "#rrggbb" or "#rgb".
std::optional<Color> parse_hex_color(std::string_view text) {
    if (!text.starts_with('#')) return {};
    std::string digits(text.substr(1));
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    uint32_t code = 0;
    const char* end = digits.data() + digits.size();
    if (digits.size() != 6 || std::from_chars(digits.data(), end, code, 16).ptr != end) return {};
    return Color::from_srgb(code);
}

/// Whether a linear colour was probably meant as sRGB from 0 to 255.
bool looks_like_8_bit_color(const Vec3& rgb) {
    constexpr double max_plausible_intensity = 50;
    return rgb == glm::floor(rgb) && max_component(rgb) > max_plausible_intensity && max_component(rgb) <= 255;
}

/// Whether a string holds a number or a boolean, such as "100".
bool is_quoted_literal(const JsonNode& node) {
    const Kind parsed_kind = parse_json_or_string(node.text).kind;
    return parsed_kind == Kind::number || parsed_kind == Kind::boolean;
}

bool is_within(double number, Limits limits) {
    return number >= limits.min && number <= limits.max;
}

bool has_expression(const JsonNode& node) {
    return is_expression(node) || std::ranges::any_of(node.children, has_expression);
}

/// Names, paths and descriptions stay as they are written, even if they start with an equals sign.
bool is_free_text(const Slot& slot) {
    if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind)) return is_free_text(optional->get_or_emplace());
    if (const auto* json = std::get_if<JsonSlot>(&slot.kind)) return !json->is_object;
    return std::visit(
        [](const auto& kind) {
            return requires {
                kind.value->path;
            }
            || requires {
                kind.value->c_str();
            };
        },
        slot.kind);
}

/// Reads one JSON node into one slot. Each function reports its errors and returns whether it succeeded.
class SlotReader {
public:
    SlotReader(const JsonNode& node, std::string path, AssetCache& assets, DiagnosticReport& report)
        : node_(node), path_(std::move(path)), assets_(assets), report_(report) {}

    bool read(const Slot& slot) const {
        if (!is_expression(node_) || is_free_text(slot)) return read_literal(slot);
        std::optional<JsonNode> value = Parameters::evaluate(node_, path_, report_);
        if (!value) return false;
        if (takes_integer(slot)) value->number = std::round(value->number);
        return SlotReader(*value, path_, assets_, report_).read_literal(slot);
    }

private:
    static bool takes_integer(const Slot& slot) {
        const auto* optional = std::get_if<OptionalSlot>(&slot.kind);
        return std::holds_alternative<IntegerSlot>((optional != nullptr ? optional->get_or_emplace() : slot).kind);
    }

    bool read_literal(const Slot& slot) const {
        const size_t earlier_errors = report_.error_count();
        if (std::visit([this](const auto& kind) { return read_into(kind); }, slot.kind)) return true;
        // A value in the wrong form may have caused several errors further in. One that shows the form replaces them.
        const std::string hint = has_expression(node_) ? "" : form_hint(node_, slot);
        if (hint.empty()) return false;
        report_.keep_errors(earlier_errors);
        return fail(fmt::format("is {}; {}", node_.summary(), hint));
    }

    SlotReader item(size_t index) const { return {node_.children[index], index_path(path_, index), assets_, report_}; }
    SlotReader member(const JsonNode& child) const { return {child, join_path(path_, child.key), assets_, report_}; }

    /// For one number of a vector, which gets no hint of its own about its form.
    bool read_part(const Slot& slot) const {
        return is_expression(node_) ? read(slot)
                                    : std::visit([this](const auto& kind) { return read_into(kind); }, slot.kind);
    }

    bool fail(std::string message) const {
        report_.error(node_.location, path_, std::move(message));
        return false;
    }

    bool reject(const Slot& slot) const {
        return fail(fmt::format("is {}; it must be {}", node_.summary(), describe(slot)));
    }

    bool reject_literal(const Slot& slot) const {
        const bool is_arithmetic =
            !std::holds_alternative<BoolSlot>(slot.kind) && node_.text.find_first_of("+*^(") != std::string::npos;
        if (is_arithmetic && !is_quoted_literal(node_))
            return fail(fmt::format("is {}; an expression starts with =, as in {}", node_.summary(),
                                    in_quotes("=" + node_.text)));
        if (!is_quoted_literal(node_)) return reject(slot);
        return fail(fmt::format("is the string {}; leave out the quotes", node_.summary()));
    }

    bool is_list_of(size_t min_items, size_t max_items) const {
        return node_.kind == Kind::array && node_.children.size() >= min_items && node_.children.size() <= max_items;
    }

    template <class Predicate>
    auto count_keys(const Predicate& predicate) const {
        return std::ranges::count_if(node_.children, predicate, &JsonNode::key);
    }

    bool read_into(const BoolSlot& slot) const {
        if (node_.kind != Kind::boolean) return reject_literal({slot});
        *slot.value = node_.boolean;
        return true;
    }

    bool read_into(const IntegerSlot& slot) const {
        const bool is_integer = node_.kind == Kind::number && node_.number == std::floor(node_.number);
        if (!is_integer || !is_within(node_.number, slot.limits)) return reject_literal({slot});
        *slot.value = static_cast<int64_t>(node_.number);
        return true;
    }

    bool read_into(const NumberSlot& slot) const {
        if (node_.kind != Kind::number || !is_within(node_.number, slot.limits)) return reject_literal({slot});
        *slot.value = node_.number;
        return true;
    }

    bool read_into(const VectorSlot& slot) const {
        if (slot.accepts_scalar && node_.kind == Kind::number && is_within(node_.number, slot.limits)) {
            std::ranges::fill(slot.components, node_.number);
            return true;
        }
        if (!is_list_of(slot.components.size(), slot.components.size())) return reject({slot});
        bool ok = true;
        for (size_t index = 0; index < slot.components.size(); ++index) {
            ok &= item(index).read_part({NumberSlot{&slot.components[index], slot.limits}});
        }
        return ok;
    }

    bool read_into(const SizeSlot& slot) const {
        if (!is_list_of(2, 2)) return reject({slot});
        int64_t width = slot.value->width;
        int64_t height = slot.value->height;
        const bool has_width = item(0).read_part({IntegerSlot{&width, slot.limits}});
        const bool has_height = item(1).read_part({IntegerSlot{&height, slot.limits}});
        *slot.value = {static_cast<int>(width), static_cast<int>(height)};
        return has_width && has_height;
    }

    bool read_into(const ColorSlot& slot) const {
        if (const std::optional<Color> color = parse_hex_color(node_.text)) {
            *slot.value = *color;
            return true;
        }
        if (!is_list_of(3, 3)) return reject({slot});
        const Vec3& rgb = slot.value->rgb;
        if (!read(plume::slot(slot.value->rgb, color_limits))) return false;
        if (looks_like_8_bit_color(rgb)) {
            const glm::ivec3 bytes(rgb);
            report_.warn(
                node_.location, path_,
                fmt::format(R"(a list is linear light, where 1 is white; for 0 to 255 write "#{:02x}{:02x}{:02x}")",
                            bytes.r, bytes.g, bytes.b));
        }
        return true;
    }

    bool read_into(const FrameRateSlot& slot) const {
        const auto rate =
            node_.kind == Kind::number ? FrameRate::from_number(node_.number) : FrameRate::parse(node_.text);
        if (!rate) return reject({slot});
        *slot.value = *rate;
        return true;
    }

    bool read_into(const StringSlot& slot) const {
        const JsonNode* given =
            slot.takes_parameter && is_expression(node_) ? Parameters::named_by(node_, report_) : nullptr;
        if (given != nullptr && given->kind == Kind::number) {
            *slot.value = number_text(given->number);
            return true;
        }
        if (given != nullptr) return SlotReader(*given, path_, assets_, report_).read_into(StringSlot{slot.value});
        if (node_.kind != Kind::string) return reject({slot});
        *slot.value = normalize_nfc(node_.text);
        return true;
    }

    bool read_into(const JsonSlot& slot) const {
        if (slot.is_object && node_.kind == Kind::null) {
            *slot.value = {};
            return true;
        }
        if (slot.is_object && node_.kind != Kind::object) return reject({slot});
        bool ok = true;
        std::set<std::string_view> keys;
        for (const JsonNode& child : node_.children) {
            if (!slot.is_object || keys.insert(child.key).second || report_.is_full()) continue;
            report_.error(child.key_location, join_path(path_, excerpt(child.key)), "is given twice; keep one");
            ok = false;
        }
        *slot.value = {serialize_node(node_), std::make_shared<const JsonNode>(node_)};
        return ok;
    }

    bool read_into(const ImageSlot& slot) const { return read_asset(slot, &AssetCache::image); }
    bool read_into(const MeshSlot& slot) const { return read_asset(slot, &AssetCache::mesh); }
    bool read_into(const VolumeSlot& slot) const { return read_asset(slot, &AssetCache::volume); }
    bool read_into(const ModelSlot& slot) const { return read_asset(slot, &AssetCache::model); }
    bool read_into(const FootageSlot& slot) const { return read_asset(slot, &AssetCache::footage); }
    bool read_into(const FontSlot& slot) const { return read_asset(slot, &AssetCache::font); }

    template <class FileSlot, class Load>
    bool read_asset(const FileSlot& slot, Load load) const {
        if (node_.text.empty() || node_.text.find('\0') != std::string::npos) return reject({slot});
        try {
            const std::filesystem::path file = assets_.resolve_path(node_.text, node_.location);
            *slot.value = {node_.text, (assets_.*load)(file)};
            for (const std::string& warning : assets_.warnings(file)) report_.warn(node_.location, path_, warning);
            return true;
        } catch (const InputError& error) {
            return fail(error.what());
        }
    }

    bool read_into(const ChoiceSlot& slot) const {
        const auto found = std::ranges::find(slot.names, lower_case(node_.text));
        if (found != slot.names.end()) {
            slot.set(static_cast<size_t>(found - slot.names.begin()));
            return true;
        }
        return fail(fmt::format("is {}; {}", node_.summary(),
                                suggest(node_.text, slot.names, "it must be " + describe({slot}))));
    }

    bool read_into(const ValueSlot& slot) const {
        ValueForms forms(slot);
        const auto read_form = [&](const Slot& form, Value (ValueForms::*value)() const) {
            if (!read(form)) return false;
            *slot.value = (forms.*value)();
            return true;
        };
        if (node_.kind != Kind::object) return read_form(forms.constant(), &ValueForms::constant_value);
        const auto range_keys = count_keys(ValueForms::is_range_key);
        const auto curve_keys = count_keys(ValueForms::is_curve_key);
        if (curve_keys > 0 && curve_keys >= range_keys) {
            return read_form(forms.curve(node_.find("scale") != nullptr), &ValueForms::curve_value);
        }
        if (slot.variability == Variability::over_time) {
            return fail(
                R"(is not a per-particle value; it must be a constant or a curve, {"over": "time", "keys": [...]})");
        }
        if (node_.find("pick") != nullptr) return read_form(forms.pick(), &ValueForms::pick_value);
        if (range_keys > 0) return read_form(forms.range(), &ValueForms::range_value);
        return fail(R"(is neither a range, {"min": ..., "max": ...}, nor a curve, {"over": ..., "keys": [...]})");
    }

    bool read_into(const ListSlot& slot) const {
        if (!is_list_of(slot.min_items, slot.max_items)) return reject({slot});
        slot.resize(node_.children.size());
        bool ok = true;
        for (size_t index = 0; index < node_.children.size() && !report_.is_full(); ++index) {
            ok &= item(index).read(slot.item(index));
        }
        return ok && !report_.is_full();
    }

    bool read_into(const OptionalSlot& slot) const {
        if (node_.kind == Kind::null) {
            slot.reset();
            return true;
        }
        const Slot value = slot.get_or_emplace();
        if (read_literal(value)) return true;
        // The scene's later checks still run, and the 0 that a refused number leaves may be out of its range.
        if (std::holds_alternative<NumberSlot>(value.kind) || std::holds_alternative<IntegerSlot>(value.kind))
            slot.reset();
        return false;
    }

    bool read_into(const EitherSlot& slot) const {
        const bool takes_values = std::holds_alternative<ValueSlot>(slot.plain().kind);
        const auto value_keys = count_keys(ValueForms::is_range_key) + count_keys(ValueForms::is_curve_key) +
                                (node_.find("pick") != nullptr ? 1 : 0);
        // An object is a range or a curve if at least half of its keys are theirs, so a typo gets the right message.
        const bool is_value = takes_values && 2 * value_keys >= std::max<ptrdiff_t>(std::ssize(node_.children), 1);
        return read(node_.kind == Kind::object && !is_value ? slot.object() : slot.plain());
    }

    bool read_into(const ObjectSlot& slot) const {
        if (node_.kind != Kind::object) return reject_object(slot.fields());
        if (!read_type(slot.fields())) return false;
        check_keys(slot);
        bool ok = true;
        for (const Field& field : slot.fields()) ok &= read_field(field);
        if (!ok) return false;

        Diagnostics diagnostics;
        slot.check(diagnostics);
        report_diagnostics(diagnostics, node_, path_, report_);
        return std::ranges::none_of(diagnostics.entries(), &Diagnostics::Entry::is_error);
    }

    bool reject_object(const Fields& fields) const {
        const ChoiceSlot* choice = type_choice(fields);
        if (choice == nullptr) return fail(fmt::format("is {}; it must be an object, {{...}}", node_.summary()));
        return fail(fmt::format(R"(is {}; it must be an object, such as {{"type": "{}"}})", node_.summary(),
                                nearest_name(node_.text, choice->names).value_or(choice->names.front())));
    }

    bool read_type(const Fields& fields) const { return type_choice(fields) == nullptr || read_field(fields.front()); }

    bool read_field(const Field& field) const {
        if (const JsonNode* child = node_.find(field.name)) return member(*child).read(field.slot);
        if (field.presence == Presence::optional) return true;
        return fail(fmt::format(R"(has no "{}"; add it, as {})", field.name, describe(field.slot)));
    }

    void check_keys(const ObjectSlot& slot) const {
        std::vector<std::string_view> names;
        for (const Field& field : slot.fields()) names.push_back(field.name);
        for (const JsonNode& child : node_.children) {
            if (report_.is_full()) return;
            const std::string path = join_path(path_, child.key.empty() ? "\"\"" : excerpt(child.key));
            if (std::ranges::find(names, child.key) == names.end()) {
                report_.error(child.key_location, path, "is not a field; " + unknown_key_hint(child.key, slot));
            } else if (node_.find(child.key) != &child) {
                report_.error(child.key_location, path, "is given twice; keep one");
            }
        }
    }

    const JsonNode& node_;
    std::string path_;
    AssetCache& assets_;
    DiagnosticReport& report_;
};

}  // namespace

void read_slot(const JsonNode& root, const Slot& slot, AssetCache& assets, DiagnosticReport& report, std::string path) {
    SlotReader(root, std::move(path), assets, report).read(slot);
}

}  // namespace plume
