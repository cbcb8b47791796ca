#pragma once

/// The constants of a volume's emission, which emission-inl.h and shaders/emission.glsl share.

namespace plume {

inline constexpr float ambient_kelvin = 300;
/// Opaque gas at this temperature has a red radiance of 1.
inline constexpr float unit_glow_kelvin = 1580;
/// Wien's approximation for red light: each unit of 1 / kelvin dims a black body by this many stops.
inline constexpr float wien_red_stops = 32500;
/// Cooler gas, in kelvin above the surroundings, gives no light that could be seen.
inline constexpr float min_glow_temperature = 500;

}  // namespace plume
