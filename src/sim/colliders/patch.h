#pragma once

#include <span>
#include <vector>

#include "sim/colliders/face.h"

namespace plume {

/// A few neighbouring faces of one collider. Their planes are also kept as floats, a face to a lane, so that one pass
/// of SIMD picks out those that are worth an exact test.
class Patch {
public:
    static constexpr size_t capacity = 16;

    /// One number for each face.
    struct alignas(64) Numbers : std::array<float, capacity> {};
    struct HalfSpaces {
        Numbers x, y, z, offset;
    };

    explicit Patch(std::vector<Face> faces);

    const std::vector<Face>& faces() const { return faces_; }
    uint32_t collider() const { return faces_[0].collider; }
    const HalfSpaces& planes() const { return planes_; }
    const std::array<HalfSpaces, 4>& edges() const { return edges_; }
    Bounds bounds() const;

    /// A bit for each face that may stop the sweep.
    uint32_t suspects(const Sweep& sweep) const;

    /// The gap to the nearest face, to a part in a thousand. Beyond `limit` it may be given as infinity.
    Face::Gap gap(const Vec3& point, double limit) const;

private:
    HalfSpaces planes_{};
    std::array<HalfSpaces, 4> edges_{};
    std::vector<Face> faces_;
};

/// Cuts one collider's faces into compact patches.
std::vector<Patch> patches_of(const std::vector<Face>& faces);

}  // namespace plume
