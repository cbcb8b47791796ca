#include "sim/collide/narrow_phase/face_packet.h"

#include <bit>
#include <numeric>

#include "geometry/bvh.h"

#define HWY_TARGET_INCLUDE "sim/collide/narrow_phase/face_packet.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {
namespace {

/// A bound on the error of a signed distance in floats, for each metre of the point's largest coordinate.
constexpr double rounding_per_metre = 0x1p-20;

HWY_INLINE Floats signed_distance(const FacePacket::HalfSpaces& spaces, size_t first, const Floats3& point) {
    const auto row = [first](const FacePacket::FaceFloats& values)
                         HWY_ATTR { return hn::Load(float_tag, &values[first]); };
    return dot({row(spaces.x), row(spaces.y), row(spaces.z)}, point) - row(spaces.offset);
}

HWY_INLINE Floats edge_distance(const FacePacket& packet, size_t first, const Floats3& point) {
    const auto& edges = packet.edges();
    return hn::Min(hn::Min(signed_distance(edges[0], first, point), signed_distance(edges[1], first, point)),
                   hn::Min(signed_distance(edges[2], first, point), signed_distance(edges[3], first, point)));
}

}  // namespace

/// A conservative version of `Face::time_of_impact` in floats, widened by every rounding error.
uint32_t find_candidate_faces(const FacePacket& packet, const Sweep& sweep) {
    const Floats3 from = broadcast3(sweep.from);
    const Floats3 to = broadcast3(sweep.to);
    const Floats rounding = broadcast(rounding_per_metre) * hn::Max(max_abs_component(from), max_abs_component(to));
    const Floats hit_distance = broadcast(static_cast<float>(sweep.hit_distance)) + rounding;
    uint32_t candidates = 0;
    for (size_t first = 0; first < packet.faces().size(); first += lanes) {
        const Floats start = signed_distance(packet.planes(), first, from);
        const Floats end = signed_distance(packet.planes(), first, to);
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

/// Computes a lower bound on each face's squared distance, exact unless its closest point is a vertex. Returns the
/// first face with the lowest.
size_t bound_distances(const FacePacket& packet, const Vec3& position, FacePacket::FaceFloats& distances_squared) {
    const Floats3 point = broadcast3(position);
    Floats min_squared = broadcast(INFINITY);
    for (size_t first = 0; first < packet.faces().size(); first += lanes) {
        const Floats plane_distance = signed_distance(packet.planes(), first, point);
        const Floats outside = hn::Min(edge_distance(packet, first, point), broadcast(0));
        const Floats distance_squared = plane_distance * plane_distance + outside * outside;
        hn::Store(distance_squared, float_tag, &distances_squared[first]);
        min_squared = hn::Min(min_squared, distance_squared);
    }
    min_squared = hn::MinOfLanes(float_tag, min_squared);
    for (size_t first = 0; first < packet.faces().size(); first += lanes) {
        const uint32_t bits = mask_bits(hn::Load(float_tag, &distances_squared[first]) == min_squared);
        if (bits != 0) return first + std::countr_zero(bits);
    }
    return 0;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(find_candidate_faces);
HWY_EXPORT(bound_distances);

void set_lane(FacePacket::HalfSpaces& spaces, size_t lane, const HalfSpace& space) {
    spaces.x[lane] = static_cast<float>(space.normal.x);
    spaces.y[lane] = static_cast<float>(space.normal.y);
    spaces.z[lane] = static_cast<float>(space.normal.z);
    spaces.offset[lane] = static_cast<float>(space.offset);
}

void split_into_packets(const std::vector<Face>& faces, const std::vector<Bounds>& boxes, std::span<uint32_t> indices,
                        std::vector<FacePacket>& packets) {
    if (indices.size() <= FacePacket::capacity) {
        std::ranges::sort(indices);
        std::vector<Face> packet_faces;
        for (const uint32_t face : indices) packet_faces.push_back(faces[face]);
        packets.emplace_back(std::move(packet_faces));
        return;
    }
    const size_t lower_count =
        (indices.size() + FacePacket::capacity - 1) / FacePacket::capacity / 2 * FacePacket::capacity;
    partition_boxes(boxes, indices, lower_count);
    split_into_packets(faces, boxes, indices.first(lower_count), packets);
    split_into_packets(faces, boxes, indices.subspan(lower_count), packets);
}

}  // namespace

FacePacket::FacePacket(std::vector<Face> faces) : faces_(std::move(faces)) {
    planes_.offset.fill(INFINITY);  // A lane with no face is far from everything.
    for (size_t lane = 0; lane < faces_.size(); ++lane) {
        set_lane(planes_, lane, faces_[lane].plane);
        for (size_t i = 0; i < edges_.size(); ++i) set_lane(edges_[i], lane, faces_[lane].edges[i]);
    }
}

Bounds FacePacket::bounds() const {
    Bounds box;
    for (const Face& face : faces_) box.grow(face.bounds());
    return box;
}

uint32_t FacePacket::candidate_faces(const Sweep& sweep) const {
    return HWY_DYNAMIC_DISPATCH(find_candidate_faces)(*this, sweep) & ((1U << faces_.size()) - 1);
}

Face::Separation FacePacket::separation(const Vec3& point, double limit) const {
    FaceFloats distances_squared;
    const size_t best_guess = HWY_DYNAMIC_DISPATCH(bound_distances)(*this, point, distances_squared);
    if (!(distances_squared[best_guess] < limit * limit)) return {};
    Face::Separation best = faces_[best_guess].separation(point);
    if (best.distance * best.distance <= 1.001 * distances_squared[best_guess]) return best;
    for (size_t i = 0; i < faces_.size(); ++i) {
        if (i == best_guess || distances_squared[i] >= best.distance * best.distance) continue;
        const Face::Separation separation = faces_[i].separation(point, best.distance);
        if (separation.distance < best.distance) best = separation;
    }
    return best;
}

std::vector<FacePacket> build_packets(const std::vector<Face>& faces) {
    std::vector<Bounds> boxes(faces.size());
    std::ranges::transform(faces, boxes.begin(), &Face::bounds);
    std::vector<uint32_t> indices(faces.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<FacePacket> packets;
    split_into_packets(faces, boxes, indices, packets);
    return packets;
}

}  // namespace plume
#endif
