#include "sim/collide/narrow_phase/face_packet.h"

#include <bit>

#include "core/parallel.h"
#include "geometry/bvh.h"

#define HWY_TARGET_INCLUDE "sim/collide/narrow_phase/face_packet.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {
namespace {

/// A bound on the error of a signed distance in floats, for each metre of the point's largest coordinate.
constexpr double rounding_per_metre = 0x1p-20;

HWY_INLINE Floats faces_at(const FacePacket::FaceFloats& values, size_t first) {
    return hn::Load(float_tag, &values[first]);
}

HWY_INLINE Floats3 normals_at(const FacePacket::HalfSpaces& spaces, size_t first) {
    return {faces_at(spaces.x, first), faces_at(spaces.y, first), faces_at(spaces.z, first)};
}

HWY_INLINE Floats signed_distance(const FacePacket::HalfSpaces& spaces, size_t first, const Floats3& point) {
    return dot(normals_at(spaces, first), point) - faces_at(spaces.offset, first);
}

HWY_INLINE Floats edge_distance(const FacePacket& packet, size_t first, const Floats3& point) {
    const auto& edges = packet.floats().edges;
    const Floats of_three =
        hn::Min(hn::Min(signed_distance(edges[0], first, point), signed_distance(edges[1], first, point)),
                signed_distance(edges[2], first, point));
    return packet.edge_count() == 4 ? hn::Min(of_three, signed_distance(edges[3], first, point)) : of_three;
}

/// The squared distance within its plane from each face to the point's projection; 0 inside the face.
HWY_INLINE Floats squared_distance_in_plane(const FacePacket& packet, size_t first, const Floats3& point) {
    const FacePacket::Lanes& floats = packet.floats();
    // dot(cross(edge normal, face normal), point) = dot(edge normal, cross(face normal, point)).
    const Floats3 turned = cross(normals_at(floats.planes, first), point);
    Floats min_across = broadcast(0);
    Floats min_squared = broadcast(INFINITY);
    for (size_t edge = 0; edge < packet.edge_count(); ++edge) {
        const Floats across = signed_distance(floats.edges[edge], first, point);
        const Floats along =
            dot(normals_at(floats.edges[edge], first), turned) - faces_at(floats.spans[edge].center, first);
        const Floats beyond = hn::Max(hn::Abs(along) - faces_at(floats.spans[edge].half_length, first), broadcast(0));
        min_across = hn::Min(min_across, across);
        min_squared = hn::Min(min_squared, across * across + beyond * beyond);
    }
    return hn::IfThenElseZero(min_across < broadcast(0), min_squared);
}

/// The first of `count` values that equals the lowest lane of `minima`, so the same at any vector width.
HWY_INLINE size_t first_minimum(const FacePacket::FaceFloats& values, size_t count, Floats minima) {
    const Floats minimum = hn::MinOfLanes(float_tag, minima);
    uint32_t equal = 1U << (count - 1);  // In case of NaN.
    for (size_t first = 0; first < count; first += lanes)
        equal |= mask_bits(faces_at(values, first) == minimum) << first;
    return std::countr_zero(equal);
}

}  // namespace

/// A conservative version of `Face::time_of_impact` in floats, widened by every rounding error.
uint32_t find_candidate_faces(const FacePacket& packet, const Sweep& sweep) {
    const FacePacket::Lanes& floats = packet.floats();
    const Floats3 from = broadcast3(sweep.from - packet.origin());
    const Floats3 to = broadcast3(sweep.to - packet.origin());
    const Floats rounding = broadcast(rounding_per_metre) * hn::Max(max_abs_component(from), max_abs_component(to));
    const Floats hit_distance = broadcast(static_cast<float>(sweep.hit_distance)) + rounding;
    uint32_t candidates = 0;
    for (size_t first = 0; first < packet.size(); first += lanes) {
        const Floats start = signed_distance(floats.planes, first, from);
        const Floats end = signed_distance(floats.planes, first, to);
        const Mask reached = hn::And(hn::Min(start, end) <= hit_distance, hn::Max(start, end) >= hn::Neg(hit_distance));
        if (hn::AllFalse(float_tag, reached)) continue;

        // The more nearly parallel a move is to the plane, the less certain is the point where it crosses.
        const Floats3 delta = to - from;
        const Floats inverse_delta =
            broadcast(1) / hn::CopySign(hn::Max(hn::Abs(start - end), broadcast(1e-30F)), start - end);
        const Floats uncertainty = hn::Min(broadcast(4) * rounding * hn::Abs(inverse_delta), broadcast(1)) *
                                   broadcast(2) * max_abs_component(delta);
        const Floats inside = edge_distance(packet, first, from + delta * clamp(start * inverse_delta, 0, 1));
        candidates |= mask_bits(hn::And(reached, inside + uncertainty + hit_distance + rounding >= broadcast(0)))
                      << first;
    }
    return candidates;
}

/// A lower bound on the distance, from the planes alone, settles most packets. It is exact for a point over a face.
void find_nearer_face(const FacePacket& packet, const Vec3& position, FacePacket::NearestFace& nearest) {
    const Floats3 point = broadcast3(position - packet.origin());
    FacePacket::FaceFloats heights_squared;
    FacePacket::FaceFloats distances_squared;
    Floats min_squared = broadcast(INFINITY);
    for (size_t first = 0; first < packet.size(); first += lanes) {
        const Floats height = signed_distance(packet.floats().planes, first, point);
        const Floats outside = hn::Min(edge_distance(packet, first, point), broadcast(0));
        const Floats squared = height * height + outside * outside;
        hn::Store(height * height, float_tag, &heights_squared[first]);
        hn::Store(squared, float_tag, &distances_squared[first]);
        min_squared = hn::Min(min_squared, squared);
    }
    if (hn::AllFalse(float_tag, min_squared < broadcast(nearest.distance_squared))) return;
    size_t best = first_minimum(distances_squared, packet.size(), min_squared);
    if (distances_squared[best] != heights_squared[best]) {
        min_squared = broadcast(INFINITY);
        for (size_t first = 0; first < packet.size(); first += lanes) {
            const Floats squared = faces_at(heights_squared, first) + squared_distance_in_plane(packet, first, point);
            hn::Store(squared, float_tag, &distances_squared[first]);
            min_squared = hn::Min(min_squared, squared);
        }
        best = first_minimum(distances_squared, packet.size(), min_squared);
        if (!(distances_squared[best] < nearest.distance_squared)) return;
    }
    nearest = {&packet.faces()[best], distances_squared[best]};
    for (const void* line : std::array<const void*, 3>{nearest.face, &nearest.face->edges[1], &nearest.face->edges[3]})
        __builtin_prefetch(line);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(find_candidate_faces);
HWY_EXPORT(find_nearer_face);

/// Fewer facets are split by one thread.
constexpr size_t min_parallel_facets = 4096;

void set_lane(FacePacket::HalfSpaces& spaces, size_t lane, const HalfSpace& space, const Vec3& origin) {
    spaces.x[lane] = static_cast<float>(space.normal.x);
    spaces.y[lane] = static_cast<float>(space.normal.y);
    spaces.z[lane] = static_cast<float>(space.normal.z);
    spaces.offset[lane] = static_cast<float>(-space.signed_distance(origin));
}

/// Orders the centroids so that each run of `FacePacket::capacity` is compact.
void order_for_packets(std::span<Centroid> centroids) {
    if (centroids.size() <= FacePacket::capacity) {
        std::ranges::sort(centroids, {}, &Centroid::index);
        return;
    }
    const size_t lower_count =
        (centroids.size() + FacePacket::capacity - 1) / FacePacket::capacity / 2 * FacePacket::capacity;
    partition_centroids(centroids, lower_count);
    const std::array halves{centroids.first(lower_count), centroids.subspan(lower_count)};
    if (centroids.size() >= min_parallel_facets) {
        parallel_for(2, [&](size_t half) { order_for_packets(halves[half]); });
    } else {
        for (const std::span<Centroid> half : halves) order_for_packets(half);
    }
}

}  // namespace

FacePacket::FacePacket(std::vector<Face> faces)
    : collider_(faces[0].collider), size_(static_cast<uint16_t>(faces.size())), faces_(std::move(faces)) {
    for (const Face& face : faces_) bounds_.grow(face.bounds());
    // A lane with no face, and an unused edge, are far from everything.
    floats_.planes.offset.fill(INFINITY);
    for (EdgeSpans& spans : floats_.spans) spans.center.fill(INFINITY);
    for (size_t lane = 0; lane < faces_.size(); ++lane) {
        const Face& face = faces_[lane];
        set_lane(floats_.planes, lane, face.plane, origin());
        size_t used = 0;
        for (size_t i = 0; i < face.edges.size(); ++i) {
            if (face.edges[i].normal == Vec3(0.0)) continue;
            set_lane(floats_.edges[used], lane, face.edges[i], origin());
            const Vec3 direction = glm::cross(face.edges[i].normal, face.plane.normal);
            const double start = glm::dot(face.vertices[i] - origin(), direction);
            const double end = glm::dot(face.vertices[(i + 1) % face.vertices.size()] - origin(), direction);
            floats_.spans[used].center[lane] = static_cast<float>(0.5 * (start + end));
            floats_.spans[used++].half_length[lane] = static_cast<float>(0.5 * std::abs(end - start));
        }
        if (used == 4) edge_count_ = 4;
    }
}

uint32_t FacePacket::candidate_faces(const Sweep& sweep) const {
    return HWY_DYNAMIC_DISPATCH(find_candidate_faces)(*this, sweep) & ((1U << size_) - 1);
}

void FacePacket::find_nearer(const Vec3& point, NearestFace& nearest) const {
    HWY_DYNAMIC_DISPATCH(find_nearer_face)(*this, point, nearest);
}

std::vector<FacePacket> build_packets(const Facets& facets, uint32_t collider, bool uses_winding) {
    constexpr uint32_t degenerate = UINT32_MAX;
    std::vector<Centroid> centroids(facets.size());
    parallel_chunks(facets.size(), chunk_count(facets.size(), min_parallel_facets),
                    [&](size_t, size_t begin, size_t end) {
                        for (size_t i = begin; i < end; ++i)
                            centroids[i] = {facets[i].bounds().center(),
                                            Face::is_degenerate(facets[i]) ? degenerate : static_cast<uint32_t>(i)};
                    });
    std::erase_if(centroids, [](const Centroid& centroid) { return centroid.index == degenerate; });
    order_for_packets(centroids);

    std::vector<FacePacket> packets((centroids.size() + FacePacket::capacity - 1) / FacePacket::capacity);
    parallel_for(packets.size(), [&](size_t packet) {
        const size_t first = packet * FacePacket::capacity;
        std::vector<Face> faces(std::min(FacePacket::capacity, centroids.size() - first));
        for (size_t i = 0; i < faces.size(); ++i) {
            const Facet& facet = facets[centroids[first + i].index];
            faces[i] = Face::from_facet(facet, collider);
            HalfSpace& plane = faces[i].plane;
            if (uses_winding && glm::dot(plane.normal, facet.area_vector()) < 0) plane = {-plane.normal, -plane.offset};
        }
        packets[packet] = FacePacket(std::move(faces));
    });
    return packets;
}

}  // namespace plume
#endif
