#include "sim/colliders/patch.h"

#include <bit>
#include <numeric>

#include "sim/colliders/bvh.h"

#define HWY_TARGET_INCLUDE "sim/colliders/patch.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {
namespace {

/// A bound on the error of a signed distance in floats, for each metre of the point's largest coordinate.
constexpr double rounding_per_metre = 0x1p-20;

HWY_INLINE Floats height(const Patch::HalfSpaces& spaces, size_t first, const Floats3& point) {
    const auto row = [first](const Patch::Numbers& numbers) HWY_ATTR { return hn::Load(float_tag, &numbers[first]); };
    return dot({row(spaces.x), row(spaces.y), row(spaces.z)}, point) - row(spaces.offset);
}

HWY_INLINE Floats inset(const Patch& patch, size_t first, const Floats3& point) {
    const auto& edges = patch.edges();
    return hn::Min(hn::Min(height(edges[0], first, point), height(edges[1], first, point)),
                   hn::Min(height(edges[2], first, point), height(edges[3], first, point)));
}

}  // namespace

/// A conservative version of `Face::time_of_impact` in floats, widened by every rounding error.
uint32_t suspect_faces(const Patch& patch, const Sweep& sweep) {
    const Floats3 from = all3(sweep.from);
    const Floats3 to = all3(sweep.to);
    const Floats rounding = all(rounding_per_metre) * hn::Max(largest_magnitude(from), largest_magnitude(to));
    const Floats trigger = all(static_cast<float>(sweep.trigger)) + rounding;
    uint32_t suspects = 0;
    for (size_t first = 0; first < patch.faces().size(); first += lanes) {
        const Floats start = height(patch.planes(), first, from);
        const Floats end = height(patch.planes(), first, to);
        const Mask reached = hn::And(hn::Min(start, end) <= trigger, hn::Max(start, end) >= hn::Neg(trigger));
        if (hn::AllFalse(float_tag, reached)) continue;

        // The more nearly parallel a move is to the plane, the less certain is the point where it crosses.
        const Floats3 move = to - from;
        const Floats pace = all(1) / hn::CopySign(hn::Max(hn::Abs(start - end), all(1e-30F)), start - end);
        const Floats doubt = hn::Min(all(4) * rounding * hn::Abs(pace), all(1)) * all(2) * largest_magnitude(move);
        const Floats inside = inset(patch, first, from + move * clamp(start * pace, 0, 1));
        suspects |= bits_of(hn::And(reached, inside + doubt + trigger + rounding >= all(0))) << first;
    }
    return suspects;
}

/// Computes a lower bound on each face's squared distance, exact unless its closest point is a vertex. Returns the
/// first face with the lowest.
size_t bound_distances(const Patch& patch, const Vec3& place, Patch::Numbers& squares) {
    const Floats3 point = all3(place);
    Floats least = all(INFINITY);
    for (size_t first = 0; first < patch.faces().size(); first += lanes) {
        const Floats above = height(patch.planes(), first, point);
        const Floats outside = hn::Min(inset(patch, first, point), all(0));
        const Floats square = above * above + outside * outside;
        hn::Store(square, float_tag, &squares[first]);
        least = hn::Min(least, square);
    }
    least = hn::MinOfLanes(float_tag, least);
    for (size_t first = 0; first < patch.faces().size(); first += lanes) {
        const uint32_t bits = bits_of(hn::Load(float_tag, &squares[first]) == least);
        if (bits != 0) return first + std::countr_zero(bits);
    }
    return 0;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(suspect_faces);
HWY_EXPORT(bound_distances);

void set_lane(Patch::HalfSpaces& spaces, size_t lane, const HalfSpace& space) {
    spaces.x[lane] = static_cast<float>(space.normal.x);
    spaces.y[lane] = static_cast<float>(space.normal.y);
    spaces.z[lane] = static_cast<float>(space.normal.z);
    spaces.offset[lane] = static_cast<float>(space.offset);
}

void cut(const std::vector<Face>& faces, const std::vector<Bounds>& boxes, std::span<uint32_t> members,
         std::vector<Patch>& patches) {
    if (members.size() <= Patch::capacity) {
        std::ranges::sort(members);
        std::vector<Face> few;
        for (const uint32_t face : members) few.push_back(faces[face]);
        patches.emplace_back(std::move(few));
        return;
    }
    const size_t lower = (members.size() + Patch::capacity - 1) / Patch::capacity / 2 * Patch::capacity;
    split_boxes(boxes, members, lower);
    cut(faces, boxes, members.first(lower), patches);
    cut(faces, boxes, members.subspan(lower), patches);
}

}  // namespace

Patch::Patch(std::vector<Face> faces) : faces_(std::move(faces)) {
    planes_.offset.fill(INFINITY);  // A lane with no face is far from everything.
    for (size_t lane = 0; lane < faces_.size(); ++lane) {
        set_lane(planes_, lane, faces_[lane].plane);
        for (size_t i = 0; i < edges_.size(); ++i) set_lane(edges_[i], lane, faces_[lane].edges[i]);
    }
}

Bounds Patch::bounds() const {
    Bounds box;
    for (const Face& face : faces_) box.grow(face.bounds());
    return box;
}

uint32_t Patch::suspects(const Sweep& sweep) const {
    return HWY_DYNAMIC_DISPATCH(suspect_faces)(*this, sweep) & ((1U << faces_.size()) - 1);
}

Face::Gap Patch::gap(const Vec3& point, double limit) const {
    Numbers squares;
    const size_t likely = HWY_DYNAMIC_DISPATCH(bound_distances)(*this, point, squares);
    if (!(squares[likely] < limit * limit)) return {};
    Face::Gap best = faces_[likely].gap(point);
    if (best.distance * best.distance <= 1.001 * squares[likely]) return best;
    for (size_t i = 0; i < faces_.size(); ++i) {
        if (i == likely || squares[i] >= best.distance * best.distance) continue;
        const Face::Gap gap = faces_[i].gap(point, best.distance);
        if (gap.distance < best.distance) best = gap;
    }
    return best;
}

std::vector<Patch> patches_of(const std::vector<Face>& faces) {
    std::vector<Bounds> boxes(faces.size());
    std::ranges::transform(faces, boxes.begin(), &Face::bounds);
    std::vector<uint32_t> members(faces.size());
    std::iota(members.begin(), members.end(), 0);
    std::vector<Patch> patches;
    cut(faces, boxes, members, patches);
    return patches;
}

}  // namespace plume
#endif
