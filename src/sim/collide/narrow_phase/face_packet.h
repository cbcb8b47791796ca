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
    /// Where an edge lies along its direction, which is cross(the edge plane's normal, the face's normal).
    struct EdgeSpans {
        FaceFloats center, half_length;
    };
    /// The faces in single precision. Coordinates are relative to `origin()`, so they are as precise anywhere.
    struct Lanes {
        HalfSpaces planes{};
        std::array<HalfSpaces, 4> edges{};
        std::array<EdgeSpans, 4> spans{};
    };
    /// A face, and its squared distance in single precision.
    struct NearestFace {
        const Face* face = nullptr;
        float distance_squared = INFINITY;
    };

    FacePacket() = default;
    explicit FacePacket(std::vector<Face> faces);

    const std::vector<Face>& faces() const { return faces_; }
    uint32_t collider() const { return collider_; }
    const Bounds& bounds() const { return bounds_; }
    Vec3 origin() const { return bounds_.center(); }
    size_t size() const { return size_; }
    /// The edges that any face uses: 3 or 4.
    size_t edge_count() const { return edge_count_; }
    const Lanes& floats() const { return floats_; }

    /// A bit mask of the faces that the sweep may hit.
    uint32_t candidate_faces(const Sweep& sweep) const;

    /// Replaces `nearest` if one of the faces is nearer to `point`.
    void find_nearer(const Vec3& point, NearestFace& nearest) const;

private:
    // The first cache line has all that a query needs besides the floats.
    Bounds bounds_;
    uint32_t collider_ = 0;
    uint16_t size_ = 0;
    uint16_t edge_count_ = 3;
    std::vector<Face> faces_;
    Lanes floats_;
};

/// Partitions one collider's facets into spatially compact packets, by recursive median splits, in parallel. Degenerate
/// facets are dropped. With `uses_winding` a face's front is its counter-clockwise side, else as `Face::from_facet`
/// says.
std::vector<FacePacket> build_packets(const Facets& facets, uint32_t collider, bool uses_winding);

}  // namespace plume
