#include "core/fields/fields.h"

namespace plume {

Field::Field(std::string_view field_name, Slot field_slot, std::string_view field_description, Presence field_presence)
    : name(field_name), slot(std::move(field_slot)), description(field_description), presence(field_presence) {}
Field::Field(const Field&) = default;
Field::Field(Field&&) noexcept = default;
Field& Field::operator=(const Field&) = default;
Field& Field::operator=(Field&&) noexcept = default;
Field::~Field() = default;

Fields operator+(Fields first, const Fields& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Slot slot(bool& value) {
    return {BoolSlot{&value}};
}

Slot slot(int64_t& value, Limits limits) {
    return {IntegerSlot{&value, limits}};
}

Slot slot(double& value, Limits limits) {
    return {NumberSlot{&value, limits}};
}

Slot slot(Vec2& value, Limits limits) {
    return {VectorSlot{{&value.x, 2}, limits}};
}

Slot slot(Vec3& value, Limits limits) {
    return {VectorSlot{{&value.x, 3}, limits}};
}

Slot scale_slot(Vec3& value) {
    return {VectorSlot{{&value.x, 3}, scale_limits, true}};
}

Slot slot(Size& value, Limits limits) {
    return {SizeSlot{&value, limits}};
}

Slot slot(Color& value) {
    return {ColorSlot{&value}};
}

Slot slot(FrameRate& value) {
    return {FrameRateSlot{&value}};
}

Slot slot(std::string& value) {
    return {StringSlot{&value}};
}

Slot slot(ImageFile& value) {
    return {ImageSlot{&value}};
}

Slot slot(MeshFile& value) {
    return {MeshSlot{&value}};
}

Slot slot(VolumeFile& value) {
    return {VolumeSlot{&value}};
}

Slot slot(ModelFile& value) {
    return {ModelSlot{&value}};
}

Slot slot(FootageFile& value) {
    return {FootageSlot{&value}};
}

Slot slot(FontFile& value) {
    return {FontSlot{&value}};
}

Slot slot(JsonValue& value) {
    return {JsonSlot{&value}};
}

Slot slot(NumberValue& value, Limits limits, Variability variability) {
    return {ValueSlot{&value, ValueKind::number, limits, variability}};
}

Slot slot(VectorValue& value, Limits limits, Variability variability) {
    return {ValueSlot{&value, ValueKind::vector, limits, variability}};
}

Slot slot(ColorValue& value, Variability variability) {
    return {ValueSlot{&value, ValueKind::color, color_limits, variability}};
}

}  // namespace plume
