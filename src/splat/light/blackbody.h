#pragma once

#include "sim/particles/value_evaluator.h"

namespace plume {

/// The CIE 1931 XYZ of a black body, by Planck's law, on an arbitrary scale.
Vec3 blackbody_xyz(double kelvin);

/// Maps temperature to black-body radiance in linear sRGB. Below about 1900 K the colour is out of gamut, and its
/// negative blue is clamped to 0.
class Blackbody {
public:
    /// Normalized so that `unit_temperature`, in kelvin, has a luminance of 1.
    explicit Blackbody(double unit_temperature);

    void evaluate(const Column& kelvin, size_t count, Column3& radiance) const;

    const ColumnSpline& fit() const { return fit_; }

private:
    /// Over 1000 / kelvin: log2(red), green / red and blue / red. All three are nearly linear in that variable.
    ColumnSpline fit_;
};

}  // namespace plume
