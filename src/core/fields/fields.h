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

#include "core/fields/diagnostics.h"
#include "core/fields/value.h"
#include "core/frame_rate.h"
#include "core/image/image.h"

namespace plume {

/// The allowed range of a number, or of each component of a vector, ends included.
struct Limits {
    double min = 0;
    double max = 0;
    std::string_view unit;
    /// For a number with no unit that still changes with an effect's `scale`: the power of that which it takes.
    int length_power = 0;
};

inline constexpr Limits coordinate_limits{-1e6, 1e6, "m"};
inline constexpr Limits length_limits{1e-6, 1e6, "m"};
inline constexpr Limits extent_limits{0, 1e6, "m"};
inline constexpr Limits velocity_limits{-1e6, 1e6, "m/s"};
inline constexpr Limits direction_limits{-1e6, 1e6, ""};
inline constexpr Limits angle_limits{-1e6, 1e6, "degrees"};
inline constexpr Limits fraction_limits{0, 1, ""};
inline constexpr Limits color_limits{0, 1e6, ""};
/// A factor on a file's coordinates.
inline constexpr Limits scale_limits{1e-6, 1e6, "", 1};

struct Slot;
struct TriangleMesh;
class VolumeSequence;
struct Model;
class Footage;
struct Font;
struct JsonNode;
struct Field;
using Fields = std::vector<Field>;

struct BoolSlot {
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
    std::span<double> components;
    Limits limits;
    bool accepts_scalar = false;  ///< A single number may stand for all components.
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

struct StringSlot {
    std::string* value;
    bool takes_parameter = false;  ///< Whether "=name" stands for a parameter of that name, if there is one.
};

/// An image file that the scene refers to. Loading the scene fills in `image`.
struct ImageFile {
    std::string path;  ///< As written, so relative to the scene file.
    std::shared_ptr<const LinearImage> image;
};

struct ImageSlot {
    ImageFile* value;
};

/// A mesh file that the scene refers to. Loading the scene fills in `mesh`.
struct MeshFile {
    std::string path;  ///< As written, so relative to the scene file.
    std::shared_ptr<const TriangleMesh> mesh;
};

struct MeshSlot {
    MeshFile* value;
};

/// A volume file, or a numbered sequence of them, that the scene refers to. Loading the scene fills in `sequence`.
struct VolumeFile {
    std::string path;  ///< As written, so relative to the scene file.
    std::shared_ptr<const VolumeSequence> sequence;
};

struct VolumeSlot {
    VolumeFile* value;
};

/// A glTF file with its nodes and animations. Loading the scene fills in `model`.
struct ModelFile {
    std::string path;  ///< As written, so relative to the scene file.
    std::shared_ptr<const Model> model;
};
struct ModelSlot {
    ModelFile* value;
};

/// A picture, a numbered sequence of them, or a video. Loading the scene fills in `footage`.
struct FootageFile {
    std::string path;  ///< As written, so relative to the scene file.
    std::shared_ptr<const Footage> footage;
};
struct FootageSlot {
    FootageFile* value;
};

/// A TrueType or OpenType file. Loading the scene fills in `font`.
struct FontFile {
    std::string path;  ///< As written, so relative to the scene file.
    std::shared_ptr<const Font> font;
};
struct FontSlot {
    FontFile* value;
};

/// JSON that is kept as it was written, since its keys are the user's own.
struct JsonValue {
    std::string text;                      ///< Empty if there is none.
    std::shared_ptr<const JsonNode> node;  ///< Its locations are valid only while the scene is being loaded.
};
struct JsonSlot {
    JsonValue* value;
    bool is_object = true;  ///< Otherwise it may be any value.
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
enum class Variability {
    any,               ///< A constant, a range, or a curve over anything.
    at_birth,          ///< Read once, as a particle is born: a constant, a range, or a curve over time.
    over_time,         ///< Not per particle: a constant, or a curve over time with a constant scale.
    any_default_time,  ///< As `any`, but a curve that does not name its input is over time.
};

constexpr bool takes_any_input(Variability variability) {
    return variability == Variability::any || variability == Variability::any_default_time;
}

/// The limits apply to every possible result: each key multiplied by each end of the scale's range.
struct ValueSlot {
    Value* value;
    ValueKind kind;
    Limits limits;
    Variability variability;
};

/// A nested settings struct.
struct ObjectSlot {
    std::function<Fields()> fields;
    /// Call only when all of the object's fields were read without errors.
    std::function<void(Diagnostics&)> check;
};

struct ListSlot {
    std::function<size_t()> size;
    std::function<void(size_t)> resize;
    std::function<Slot(size_t)> item;
    size_t min_items;
    size_t max_items;
};

/// A `std::optional`: empty unless the scene gives it.
struct OptionalSlot {
    std::function<bool()> has_value;
    std::function<void()> reset;
    /// Returns the contained value's slot, default-constructing the value if there is none.
    std::function<Slot()> get_or_emplace;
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
    std::variant<BoolSlot, IntegerSlot, NumberSlot, VectorSlot, SizeSlot, ColorSlot, FrameRateSlot, StringSlot,
                 ImageSlot, MeshSlot, VolumeSlot, ModelSlot, FootageSlot, FontSlot, JsonSlot, ChoiceSlot, ValueSlot,
                 ObjectSlot, ListSlot, OptionalSlot, EitherSlot>
        kind;
};

enum class Presence { optional, required };

/// One named member of a settings struct. `description` is shown in the reference, the schema and the inspector.
struct Field {
    std::string_view name;
    Slot slot;
    std::string_view description;
    Presence presence = Presence::optional;

    // Special members are out of line, or every settings header would instantiate them for the large variant again.
    Field(std::string_view field_name, Slot field_slot, std::string_view field_description,
          Presence field_presence = Presence::optional);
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
Slot slot(ImageFile& value);
Slot slot(MeshFile& value);
Slot slot(VolumeFile& value);
Slot slot(ModelFile& value);
Slot slot(FootageFile& value);
Slot slot(FontFile& value);
Slot slot(JsonValue& value);
Slot slot(NumberValue& value, Limits limits, Variability variability = Variability::any);
Slot slot(VectorValue& value, Limits limits, Variability variability = Variability::any);
Slot slot(ColorValue& value, Variability variability = Variability::any);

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
void check_if_defined(const T& settings, Diagnostics& diagnostics) {
    if constexpr (requires { settings.check(diagnostics); }) settings.check(diagnostics);
}

/// The fields of a variant of settings structs (forces, shapes, colliders): "type", then those of the alternative
/// that it holds. Each alternative has a static `type` (its name in a scene) and `about` (a sentence).
template <class... Types>
Fields variant_fields(std::variant<Types...>& variant, Presence presence) {
    const auto set = [&variant](size_t index) {
        size_t alternative = 0;
        if (index != variant.index())
            ((alternative++ == index ? void(variant.template emplace<Types>()) : void()), ...);
    };
    const ChoiceSlot choice{{Types::type...}, [&variant] { return variant.index(); }, set};
    return std::visit(
        [&](auto& settings) {
            return Fields{{"type", {choice}, settings.about, presence}} + settings.fields();
        },
        variant);
}

template <class... Types>
void check_variant(const std::variant<Types...>& variant, Diagnostics& diagnostics) {
    std::visit([&](const auto& settings) { check_if_defined(settings, diagnostics); }, variant);
}

template <Settings T>
Slot slot(T& settings) {
    return {ObjectSlot{[&settings] { return settings.fields(); },
                       [&settings](Diagnostics& diagnostics) { check_if_defined(settings, diagnostics); }}};
}

template <Settings... Types>
Slot slot(std::variant<Types...>& variant, Presence type_presence = Presence::required) {
    return {ObjectSlot{[&variant, type_presence] { return variant_fields(variant, type_presence); },
                       [&variant](Diagnostics& diagnostics) { check_variant(variant, diagnostics); }}};
}

/// In this and the following overloads, `args` are forwarded to the `slot()` of the contained type.
template <class T, class... Args>
Slot slot(std::optional<T>& value, Args... args) {
    return {OptionalSlot{[&value] { return value.has_value(); }, [&value] { value.reset(); },
                         [&value, args...] { return slot(value ? *value : value.emplace(), args...); }}};
}

template <class T, class... Args>
Slot list_slot(std::vector<T>& items, size_t min_items, size_t max_items, Args... args) {
    return {ListSlot{[&items] { return items.size(); }, [&items](size_t size) { items.resize(size); },
                     [&items, args...](size_t index) { return slot(items[index], args...); }, min_items, max_items}};
}

template <class Plain, Settings Object, class... Args>
Slot either_slot(std::variant<Plain, Object>& variant, Args... args) {
    return {EitherSlot{
        [&variant] { return variant.index() == 1; },
        [&variant, args...] {
            return slot(variant.index() == 0 ? std::get<0>(variant) : variant.template emplace<0>(), args...);
        },
        [&variant] { return slot(variant.index() == 1 ? std::get<1>(variant) : variant.template emplace<1>()); }}};
}

}  // namespace plume
