#pragma once

#include <span>
#include <vector>

#include "sim/collide/narrow_phase/face.h"

namespace plume {

/// Up to 16 neighbouring faces of one collider: a leaf of the BVH. Their planes are also stored as floats, one face
/// to a SIMD lane, so that one pass picks out the faces that need an exact test.
class FacePacket {
public:
    static constexpr size_t capacity = 16;

    /// One float for each face.
    struct alignas(64) FaceFloats : std::array<float, capacity> {};
    struct HalfSpaces {
        FaceFloats x, y, z, offset;
    };

    explicit FacePacket(std::vector<Face> faces);

    const std::vector<Face>& faces() const { return faces_; }
    uint32_t collider() const { return faces_[0].collider; }
    const HalfSpaces& planes() const { return planes_; }
    const std::array<HalfSpaces, 4>& edges() const { return edges_; }
    Bounds bounds() const;

    /// A bit mask of the faces that the sweep may hit.
    uint32_t candidate_faces(const Sweep& sweep) const;

    /// The separation from the nearest face, to a part in a thousand. Beyond `limit` it may be returned as infinity.
    Face::Separation separation(const Vec3& point, double limit) const;

private:
    HalfSpaces planes_{};
    std::array<HalfSpaces, 4> edges_{};
    std::vector<Face> faces_;
};

/// Partitions one collider's faces into spatially compact packets, by recursive median splits.
std::vector<FacePacket> build_packets(const std::vector<Face>& faces);

}  // namespace plume
