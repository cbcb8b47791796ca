#include "scene/read.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/errors.h"
#include "scene/assets.h"
#include "scene/describe.h"
#include "scene/path.h"
#include "scene/text.h"
#include "scene/unknown_key.h"
#include "scene/value_forms.h"

namespace plume {
namespace {

using Kind = Node::Kind;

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
bool looks_like_bytes(const Vec3& rgb) {
    constexpr double brightest_likely_light = 50;
    return rgb == glm::floor(rgb) && largest(rgb) > brightest_likely_light && largest(rgb) <= 255;
}

/// Whether a string holds a number or a boolean, such as "100".
bool is_quoted_literal(const Node& node) {
    const Kind inside = parse_leniently(node.text).kind;
    return inside == Kind::number || inside == Kind::flag;
}

bool is_within(double number, Limits limits) {
    return number >= limits.min && number <= limits.max;
}

/// Reads one JSON node into one slot. Each function reports its errors and returns whether it succeeded.
class Reader {
public:
    Reader(const Node& node, std::string path, Assets& assets, Report& report)
        : node_(node), path_(std::move(path)), assets_(assets), report_(report) {}

    bool read(const Slot& slot) const {
        return std::visit([this](const auto& kind) { return read_into(kind); }, slot.kind);
    }

private:
    Reader item(size_t index) const { return {node_.children[index], index_path(path_, index), assets_, report_}; }
    Reader member(const Node& child) const { return {child, join_path(path_, child.key), assets_, report_}; }

    bool fail(std::string message) const {
        report_.error(node_.place, path_, std::move(message));
        return false;
    }

    bool refuse(const Slot& slot) const {
        return fail(fmt::format("is {}; it must be {}", node_.summary(), describe(slot)));
    }

    bool refuse_literal(const Slot& slot) const {
        if (!is_quoted_literal(node_)) return refuse(slot);
        return fail(fmt::format("is the string {}; leave out the quotes", node_.summary()));
    }

    bool is_list_of(size_t fewest, size_t most) const {
        return node_.kind == Kind::list && node_.children.size() >= fewest && node_.children.size() <= most;
    }

    template <class Predicate>
    auto count_keys(const Predicate& predicate) const {
        return std::ranges::count_if(node_.children, predicate, &Node::key);
    }

    bool read_into(const FlagSlot& slot) const {
        if (node_.kind != Kind::flag) return refuse_literal({slot});
        *slot.value = node_.flag;
        return true;
    }

    bool read_into(const IntegerSlot& slot) const {
        const bool is_whole = node_.kind == Kind::number && node_.number == std::floor(node_.number);
        if (!is_whole || !is_within(node_.number, slot.limits)) return refuse_literal({slot});
        *slot.value = static_cast<int64_t>(node_.number);
        return true;
    }

    bool read_into(const NumberSlot& slot) const {
        if (node_.kind != Kind::number || !is_within(node_.number, slot.limits)) return refuse_literal({slot});
        *slot.value = node_.number;
        return true;
    }

    bool read_into(const VectorSlot& slot) const {
        if (slot.takes_number && node_.kind == Kind::number && is_within(node_.number, slot.limits)) {
            std::ranges::fill(slot.parts, node_.number);
            return true;
        }
        if (!is_list_of(slot.parts.size(), slot.parts.size())) return refuse({slot});
        bool is_read = true;
        for (size_t index = 0; index < slot.parts.size(); ++index) {
            is_read &= item(index).read_into(NumberSlot{&slot.parts[index], slot.limits});
        }
        return is_read;
    }

    bool read_into(const SizeSlot& slot) const {
        if (!is_list_of(2, 2)) return refuse({slot});
        int64_t width = slot.value->width;
        int64_t height = slot.value->height;
        const bool has_width = item(0).read_into(IntegerSlot{&width, slot.limits});
        const bool has_height = item(1).read_into(IntegerSlot{&height, slot.limits});
        *slot.value = {static_cast<int>(width), static_cast<int>(height)};
        return has_width && has_height;
    }

    bool read_into(const ColorSlot& slot) const {
        if (const std::optional<Color> color = parse_hex_color(node_.text)) {
            *slot.value = *color;
            return true;
        }
        if (!is_list_of(3, 3)) return refuse({slot});
        const Vec3& rgb = slot.value->rgb;
        if (!read(plume::slot(slot.value->rgb, color_limits))) return false;
        if (looks_like_bytes(rgb)) {
            const glm::ivec3 bytes(rgb);
            report_.warn(
                node_.place, path_,
                fmt::format(R"(a list is linear light, where 1 is white; for 0 to 255 write "#{:02x}{:02x}{:02x}")",
                            bytes.r, bytes.g, bytes.b));
        }
        return true;
    }

    bool read_into(const FrameRateSlot& slot) const {
        const auto rate =
            node_.kind == Kind::number ? FrameRate::from_number(node_.number) : FrameRate::parse(node_.text);
        if (!rate) return refuse({slot});
        *slot.value = *rate;
        return true;
    }

    bool read_into(const TextSlot& slot) const {
        if (node_.kind != Kind::text) return refuse({slot});
        *slot.value = composed(node_.text);
        return true;
    }

    bool read_into(const PictureSlot& slot) const { return read_asset(slot, &Assets::picture); }
    bool read_into(const MeshSlot& slot) const { return read_asset(slot, &Assets::mesh); }

    template <class FileSlot, class Load>
    bool read_asset(const FileSlot& slot, Load load) const {
        if (node_.text.empty() || node_.text.find('\0') != std::string::npos) return refuse({slot});
        try {
            *slot.value = {node_.text, (assets_.*load)(assets_.locate(node_.text, node_.place.flag.empty()))};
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
        if (slot.varies == Varies::in_time) {
            return fail(
                R"(is not a per-particle value; it must be a constant or a curve, {"over": "time", "keys": [...]})");
        }
        if (range_keys > 0) return read_form(forms.range(), &ValueForms::range_value);
        return fail(R"(is neither a range, {"min": ..., "max": ...}, nor a curve, {"over": ..., "keys": [...]})");
    }

    bool read_into(const ListSlot& slot) const {
        if (!is_list_of(slot.fewest, slot.most)) return refuse({slot});
        slot.resize(node_.children.size());
        bool is_read = true;
        for (size_t index = 0; index < node_.children.size() && !report_.is_full(); ++index) {
            is_read &= item(index).read(slot.item(index));
        }
        return is_read && !report_.is_full();
    }

    bool read_into(const OptionalSlot& slot) const {
        if (node_.kind != Kind::null) return read(slot.engage());
        slot.clear();
        return true;
    }

    bool read_into(const EitherSlot& slot) const {
        const bool takes_values = std::holds_alternative<ValueSlot>(slot.plain().kind);
        const auto value_keys = count_keys(ValueForms::is_range_key) + count_keys(ValueForms::is_curve_key);
        // An object is a range or a curve if at least half of its keys are theirs, so a typo gets the right message.
        const bool is_value = takes_values && 2 * value_keys >= std::max<ptrdiff_t>(std::ssize(node_.children), 1);
        return read(node_.kind == Kind::object && !is_value ? slot.object() : slot.plain());
    }

    bool read_into(const ObjectSlot& slot) const {
        if (node_.kind != Kind::object) return refuse_object(slot.fields());
        if (!pick_type(slot.fields())) return false;
        check_keys(slot);
        bool is_read = true;
        for (const Field& field : slot.fields()) is_read &= read_row(field);
        if (!is_read) return false;

        Findings findings;
        slot.check(findings);
        report_findings(findings, node_, path_, report_);
        return std::ranges::none_of(findings.entries(), &Findings::Entry::is_error);
    }

    bool refuse_object(const Fields& fields) const {
        const ChoiceSlot* choice = type_choice(fields);
        if (choice == nullptr) return fail(fmt::format("is {}; it must be an object, {{...}}", node_.summary()));
        return fail(fmt::format(R"(is {}; it must be an object, such as {{"type": "{}"}})", node_.summary(),
                                nearest_name(node_.text, choice->names).value_or(choice->names.front())));
    }

    bool pick_type(const Fields& fields) const { return type_choice(fields) == nullptr || read_row(fields.front()); }

    bool read_row(const Field& field) const {
        if (const Node* child = node_.find(field.name)) return member(*child).read(field.slot);
        if (field.need == Need::optional) return true;
        return fail(fmt::format(R"(has no "{}"; add it, as {})", field.name, describe(field.slot)));
    }

    void check_keys(const ObjectSlot& slot) const {
        std::vector<std::string_view> names;
        for (const Field& field : slot.fields()) names.push_back(field.name);
        for (const Node& child : node_.children) {
            if (report_.is_full()) return;
            const std::string path = join_path(path_, child.key.empty() ? "\"\"" : excerpt(child.key));
            if (std::ranges::find(names, child.key) == names.end()) {
                report_.error(child.key_place, path, "is not a field; " + advise_on_key(child.key, slot));
            } else if (node_.find(child.key) != &child) {
                report_.error(child.key_place, path, "is given twice; keep one");
            }
        }
    }

    const Node& node_;
    std::string path_;
    Assets& assets_;
    Report& report_;
};

}  // namespace

void read_document(const Node& root, const Slot& slot, Assets& assets, Report& report) {
    Reader(root, "", assets, report).read(slot);
}

}  // namespace plume
