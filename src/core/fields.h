#pragma once

/// Reflection for settings structs, so that each scene field is declared once. A settings struct has plain members
/// with defaults, a `fields()` that returns one `Field` for each, and optionally a `check(Diagnostics&) const`. The
/// scene reader and writer, the JSON Schema, the reference page and the inspector are all functions over `Field`s.
///
/// Start at `Field` and `Slot`; sim/forces/pull.h is a short example.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/findings.h"
#include "core/frame_rate.h"
#include "core/image.h"
#include "core/value.h"

namespace plume {

/// The allowed range of a number, or of each component of a vector, ends included.
struct Limits {
    double min = 0;
    double max = 0;
    std::string_view unit;
};

inline constexpr Limits coordinate_limits{-1e6, 1e6, "m"};
inline constexpr Limits length_limits{1e-6, 1e6, "m"};
inline constexpr Limits extent_limits{0, 1e6, "m"};
inline constexpr Limits velocity_limits{-1e6, 1e6, "m/s"};
inline constexpr Limits direction_limits{-1e6, 1e6, ""};
inline constexpr Limits angle_limits{-1e6, 1e6, "degrees"};
inline constexpr Limits share_limits{0, 1, ""};
inline constexpr Limits color_limits{0, 1e6, ""};

struct Slot;
struct TriangleMesh;
struct Field;
using Fields = std::vector<Field>;

struct FlagSlot {
    bool* value;
};

struct IntegerSlot {
    int64_t* value;
    Limits limits;
};

struct NumberSlot {
    double* value;
    Limits limits;
};

/// `[x, y]` or `[x, y, z]`.
struct VectorSlot {
    std::span<double> parts;
    Limits limits;
    bool takes_number = false;  ///< A single number may stand for all components.
};

/// `[width, height]` in whole pixels.
struct SizeSlot {
    Size* value;
    Limits limits;
};

struct ColorSlot {
    Color* value;
};

struct FrameRateSlot {
    FrameRate* value;
};

struct TextSlot {
    std::string* value;
};

/// An image file that the scene refers to. Loading the scene fills in `image`.
struct PictureFile {
    std::string path;  ///< As written, so relative to the scene file.
    std::shared_ptr<const LinearImage> image;
};

struct PictureSlot {
    PictureFile* value;
};

/// A mesh file that the scene refers to. Loading the scene fills in `mesh`.
struct MeshFile {
    std::string path;  ///< As written, so relative to the scene file.
    std::shared_ptr<const TriangleMesh> mesh;
};

struct MeshSlot {
    MeshFile* value;
};

/// An enumeration, chosen by name. A field named "type" selects the object's other fields: after setting it, call
/// `fields()` again.
struct ChoiceSlot {
    std::vector<std::string_view> names;
    std::function<size_t()> get;
    std::function<void(size_t)> set;
};

enum class ValueKind { number, vector, color };

/// Which forms of `Value` a field accepts.
enum class Varies {
    freely,    ///< A constant, a range, or a curve over anything.
    at_birth,  ///< Read once, as a particle is born: a constant, a range, or a curve over time.
    in_time,  ///< Not per particle: a constant, or a curve over time with a constant scale.
};

/// The limits apply to every possible result: each key multiplied by each end of the scale's range.
struct ValueSlot {
    Value* value;
    ValueKind kind;
    Limits limits;
    Varies varies;
};

/// A nested settings struct.
struct ObjectSlot {
    std::function<Fields()> fields;
    /// Call only when all of the object's fields were read without errors.
    std::function<void(Findings&)> check;
};

struct ListSlot {
    std::function<size_t()> size;
    std::function<void(size_t)> resize;
    std::function<Slot(size_t)> item;
    size_t fewest;
    size_t most;
};

/// A `std::optional`: empty unless the scene gives it.
struct OptionalSlot {
    std::function<bool()> present;
    std::function<void()> clear;
    /// Returns the contained value's slot, default-constructing the value if there is none.
    std::function<Slot()> engage;
};

/// A field with a plain form and an object form, told apart by the object's keys. `plain` and `object` each switch
/// the value to that form and return its slot.
struct EitherSlot {
    std::function<bool()> is_object;
    std::function<Slot()> plain;
    std::function<Slot()> object;
};

/// A typed reference to a field's storage, with the constraints on its value.
struct Slot {
    std::variant<FlagSlot, IntegerSlot, NumberSlot, VectorSlot, SizeSlot, ColorSlot, FrameRateSlot, TextSlot,
                 PictureSlot, MeshSlot, ChoiceSlot, ValueSlot, ObjectSlot, ListSlot, OptionalSlot, EitherSlot>
        kind;
};

enum class Need { optional, required };

/// One named member of a settings struct. `description` is shown in the reference, the schema and the inspector.
struct Field {
    std::string_view name;
    Slot slot;
    std::string_view description;
    Need need = Need::optional;

    // Special members are out of line, or every settings header would instantiate them for the large variant again.
    Field(std::string_view field_name, Slot field_slot, std::string_view about, Need field_need = Need::optional);
    Field(const Field&);
    Field(Field&&) noexcept;
    Field& operator=(const Field&);
    Field& operator=(Field&&) noexcept;
    ~Field();
};

Fields operator+(Fields first, const Fields& second);

/// `slot()` picks the kind of slot from the member's type.
Slot slot(bool& value);
Slot slot(int64_t& value, Limits limits);
Slot slot(double& value, Limits limits);
Slot slot(Vec2& value, Limits limits);
Slot slot(Vec3& value, Limits limits);
/// A scale factor for each axis, or one for all.
Slot scale_slot(Vec3& value);
Slot slot(Size& value, Limits limits);
Slot slot(Color& value);
Slot slot(FrameRate& value);
Slot slot(std::string& value);
Slot slot(PictureFile& value);
Slot slot(MeshFile& value);
Slot slot(NumberValue& value, Limits limits, Varies varies = Varies::freely);
Slot slot(VectorValue& value, Limits limits, Varies varies = Varies::freely);
Slot slot(ColorValue& value, Varies varies = Varies::freely);

/// For an enum that counts from 0 in the order of `names`.
template <class Enum, size_t count>
Slot slot(Enum& value, const std::array<std::string_view, count>& names) {
    return {ChoiceSlot{{names.begin(), names.end()},
                       [&value] { return static_cast<size_t>(value); },
                       [&value](size_t index) { value = static_cast<Enum>(index); }}};
}

template <class T>
concept Settings = requires(T settings) {
    settings.fields();
};

template <class T>
void check_if_able(const T& settings, Findings& findings) {
    if constexpr (requires { settings.check(findings); }) settings.check(findings);
}

/// The fields of a variant of settings structs (forces, shapes, colliders): "type", then those of the alternative
/// that it holds. Each alternative has a static `type` (its name in a scene) and `about` (a sentence).
template <class... Types>
Fields typed_fields(std::variant<Types...>& held, Need need) {
    const auto set = [&held](size_t index) {
        size_t at = 0;
        if (index != held.index()) ((at++ == index ? void(held.template emplace<Types>()) : void()), ...);
    };
    const ChoiceSlot choice{{Types::type...}, [&held] { return held.index(); }, set};
    return std::visit(
        [&](auto& settings) {
            return Fields{{"type", {choice}, settings.about, need}} + settings.fields();
        },
        held);
}

template <class... Types>
void check_typed(const std::variant<Types...>& held, Findings& findings) {
    std::visit([&](const auto& settings) { check_if_able(settings, findings); }, held);
}

template <Settings T>
Slot slot(T& settings) {
    return {ObjectSlot{[&settings] { return settings.fields(); },
                       [&settings](Findings& findings) { check_if_able(settings, findings); }}};
}

template <Settings... Types>
Slot slot(std::variant<Types...>& held, Need type_need = Need::required) {
    return {ObjectSlot{[&held, type_need] { return typed_fields(held, type_need); },
                       [&held](Findings& findings) { check_typed(held, findings); }}};
}

/// In this and the following overloads, `args` are forwarded to the `slot()` of the contained type.
template <class T, class... Rest>
Slot slot(std::optional<T>& value, Rest... rest) {
    return {OptionalSlot{[&value] { return value.has_value(); }, [&value] { value.reset(); },
                         [&value, rest...] { return slot(value ? *value : value.emplace(), rest...); }}};
}

template <class T, class... Rest>
Slot list_slot(std::vector<T>& items, size_t fewest, size_t most, Rest... rest) {
    return {ListSlot{[&items] { return items.size(); }, [&items](size_t size) { items.resize(size); },
                     [&items, rest...](size_t index) { return slot(items[index], rest...); }, fewest, most}};
}

template <class Plain, Settings Object, class... Rest>
Slot either_slot(std::variant<Plain, Object>& held, Rest... rest) {
    return {EitherSlot{
        [&held] { return held.index() == 1; },
        [&held, rest...] { return slot(held.index() == 0 ? std::get<0>(held) : held.template emplace<0>(), rest...); },
        [&held] { return slot(held.index() == 1 ? std::get<1>(held) : held.template emplace<1>()); }}};
}

}  // namespace plume
