#pragma once

#include "sim/track.h"

namespace plume {

/// The CIE 1931 XYZ of a black body, by Planck's law, on an arbitrary scale.
Vec3 blackbody_xyz(double kelvin);

/// The light of hot particles, in linear sRGB. What lies outside that gamut, below about 1900 K, loses its blue.
class Blackbody {
public:
    /// `unit_temperature` glows with a luminance of 1.
    explicit Blackbody(double unit_temperature);

    void evaluate(const Column& kelvin, size_t count, Columns& light) const;

private:
    /// Over 1000 / kelvin: log2 of red, then green and blue as shares of red. All three are nearly straight in it.
    ColumnSpline fit_;
};

}  // namespace plume
