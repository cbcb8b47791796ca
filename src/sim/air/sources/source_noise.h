#pragma once

/// How unevenly a source gives off its gas at a `noise` of 1. The noise itself is from -1 to 1, and mostly within ±0.5.
namespace plume::air::source_noise {

/// The fuel is the source's times `fuel_mean` + `fuel_gain` × noise, clamped to 0..1.
inline constexpr double fuel_mean = 0.45;
inline constexpr double fuel_gain = 1.3;
/// The smoke is the source's times 1 + `smoke_gain` × noise.
inline constexpr double smoke_gain = 0.6;

/// The size of the first octave's features.
inline constexpr double features_per_width = 7;
inline constexpr double min_feature_voxels = 2.5;
/// Changes each second for a source 1 m wide. It falls with the root of the width, as a fire's puffing does.
inline constexpr double changes_per_second = 2;

/// The outline moves by up to this many features, and by no more than this fraction of the half thickness.
inline constexpr double roughness_features = 0.8;
inline constexpr double max_roughness = 0.6;

}  // namespace plume::air::source_noise
