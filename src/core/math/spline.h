#pragma once

#include <span>
#include <vector>

#include "core/fields/value.h"

namespace plume {

/// A piecewise cubic through keys, constant before the first key and after the last.
class Spline {
public:
    /// a + bt + ct² + dt³ with t = x - start. The first segment also covers all x below its start.
    struct Segment {
        double start;
        std::array<Vec3, 4> coefficients;

        Vec3 at(double t) const {
            return coefficients[0] + t * (coefficients[1] + t * (coefficients[2] + t * coefficients[3]));
        }
    };

    Spline(std::span<const CurveKey> keys, Interpolation interpolation);
    /// For a value that varies only in time.
    explicit Spline(const Value& value);

    Vec3 at(double x) const;
    /// The jumps of step interpolation are ignored.
    Vec3 derivative_at(double x) const;
    size_t segment_at(double x) const;
    const std::vector<Segment>& segments() const { return segments_; }

private:
    std::vector<Segment> segments_;
};

}  // namespace plume
