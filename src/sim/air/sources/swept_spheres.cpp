#include "sim/air/sources/swept_spheres.h"

#include <algorithm>
#include <cmath>

#include "core/memory.h"
#include "sim/air/limits.h"

#define HWY_TARGET_INCLUDE "sim/air/sources/swept_spheres.cpp"
#include "core/simd/lanes-inl.h"
// Only after lanes-inl.h.
#include "sim/air/sources/distance_functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The capsule is in the units of `points`, which are one apart and start at the origin.
void raise_to_capsule(const air::SweptSpheres::Capsule& capsule, uint32_t index, float value, bool prefers_nearest,
                      const Column3& points, air::SweptSpheres::Maxima& maxima) {
    const double outer = capsule.radius + 0.5;
    const glm::ivec3 low(glm::clamp(glm::ceil(glm::min(capsule.from, capsule.to) - outer), 0.0, 8.0));
    const glm::ivec3 high(glm::clamp(glm::floor(glm::max(capsule.from, capsule.to) + outer), -1.0, 7.0));
    const SegmentDistance distance_of(capsule.from, capsule.to);
    // A slight fall from the axis outwards lets the nearest of equal capsules win.
    const auto slope = prefers_nearest ? static_cast<float>(-1e-4 * value / outer) : 0.0F;
    for (int z = low.z; z <= high.z; ++z) {
        // The same rows for every vector width.
        const size_t end = (z * 64 + high.y * 8 + 8 + max_lanes - 1) / max_lanes * max_lanes;
        for (size_t row = (z * 64 + low.y * 8) / max_lanes * max_lanes; row < end; row += lanes) {
            const Floats before = load(maxima.value, row);
            if (hn::AllFalse(float_tag, before < broadcast(value))) continue;
            const Floats distance = distance_of(load(points, row));
            const Floats coverage = hn::Min(broadcast(static_cast<float>(outer)) - distance, broadcast(1));
            const Floats held = hn::Max(coverage, broadcast(0)) * polynomial(distance, value, slope);
            const Mask wins = held > before;
            store(hn::IfThenElse(wins, held, before), maxima.value, row);
            uint32_t* const winners = maxima.capsule.data() + row;
            hn::Store(
                hn::IfThenElse(hn::RebindMask(uint_tag, wins), broadcast_uint(index), hn::Load(uint_tag, winners)),
                uint_tag, winners);
        }
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
HWY_EXPORT(raise_to_capsule);
}  // namespace plume

namespace plume::air {
namespace {

const Column3& unit_brick_points() {
    static const Column3 points = [] {
        Column3 filled;
        for (int offset = 0; offset < brick_voxels; ++offset) filled.set(offset, Brick::voxel_at(offset));
        return filled;
    }();
    return points;
}

}  // namespace

float SweptSpheres::dilution(double radius, double spacing) {
    const double ratio = std::min(radius / (min_source_radius_cells * spacing), 1.0);
    return static_cast<float>(ratio * ratio);
}

void SweptSpheres::update(const SampleGrid& sample_grid, double max_shift, const ParticleSource& source, double time,
                          double seconds, std::span<const SourceWall> walls) {
    source_ = &source;
    walls_.clear();
    for (const SourceWall& wall : walls) walls_.emplace_back(wall, time + seconds / 2);
    capsules_.clear();
    overlaps_.clear();
    const glm::ivec3 counts = (sample_grid.resolution + (brick_side - 1)) / brick_side;
    const double start = time - source.step_start();
    for (const SourceSphere& sphere : source.spheres()) {
        const auto position_at = [&](double offset) {
            return Vec3(sphere.position) + Vec3(sphere.velocity) * std::min(offset, double{sphere.after});
        };
        const Capsule capsule{position_at(start > 0 ? start : -sphere.before), position_at(start + seconds),
                              std::max(double{sphere.radius}, min_source_radius_cells * sample_grid.spacing),
                              dilution(sphere.radius, sample_grid.spacing)};
        const double reach = capsule.radius + sample_grid.spacing / 2 + max_shift;
        const Bounds bounds{glm::min(capsule.from, capsule.to), glm::max(capsule.from, capsule.to)};
        sample_grid.for_each_brick_in(bounds.padded(reach), [&](const glm::ivec3& coord) {
            const Vec3 center = sample_grid.brick_center(coord);
            const double distance = glm::distance(closest_on_segment(capsule.from, capsule.to, center), center);
            if (distance >= reach + sample_grid.brick_radius()) return;
            if (overlaps_.size() == overlaps_.capacity()) require_memory(3 * overlaps_.size() * sizeof(Overlap));
            const auto slot = static_cast<uint32_t>(coord.x + counts.x * (coord.y + counts.y * coord.z));
            overlaps_.push_back({slot, static_cast<uint32_t>(capsules_.size())});
        });
        capsules_.push_back(capsule);
    }
    sort_by_brick(counts);
}

/// A counting sort, which puts the youngest first within each brick.
void SweptSpheres::sort_by_brick(const glm::ivec3& counts) {
    slot_ends_.assign(static_cast<size_t>(counts.x) * counts.y * counts.z, 0);
    for (const Overlap& overlap : overlaps_) ++slot_ends_[overlap.slot];
    coords_.clear();
    starts_.assign(1, 0);
    for (size_t slot = 0; slot < slot_ends_.size(); ++slot) {
        if (slot_ends_[slot] == 0) continue;
        coords_.emplace_back(slot % counts.x, slot / counts.x % counts.y, slot / counts.x / counts.y);
        starts_.push_back(slot_ends_[slot] += starts_.back());
    }
    sorted_.resize(overlaps_.size());
    for (const Overlap& overlap : overlaps_) sorted_[--slot_ends_[overlap.slot]] = overlap.capsule;
}

void SweptSpheres::find_maxima(const SampleGrid& sample_grid, size_t brick, std::span<const float> values,
                               Maxima& maxima) const {
    maxima.value.rows.fill(0);
    const std::span<const uint32_t> indices(&sorted_[starts_[brick]], starts_[brick + 1] - starts_[brick]);
    double radius = 0;
    for (const uint32_t index : indices) radius = std::max(radius, values[index] > 0 ? capsules_[index].radius : 0);
    if (radius == 0) return;

    static thread_local std::vector<const PosedWall*> walls;
    walls.clear();
    const double reach = sample_grid.brick_radius() + radius + 2 * sample_grid.cell_size();
    for (const PosedWall& wall : walls_) {
        if (wall.may_be_within(sample_grid.brick_center(coords_[brick]), reach)) walls.push_back(&wall);
    }
    // With particles on both sides of a wall, a cell must go to a near one, or the wall would hide it.
    const bool prefers_nearest = !std::ranges::all_of(walls, &PosedWall::is_plane);
    const Vec3 corner = sample_grid.to_world(coords_[brick] * brick_side);
    const double scale = 1 / sample_grid.spacing;
    for (const uint32_t index : indices) {
        if (values[index] <= 0) continue;
        const Capsule& capsule = capsules_[index];
        const Capsule local{(capsule.from - corner) * scale, (capsule.to - corner) * scale, capsule.radius * scale, 1};
        HWY_DYNAMIC_DISPATCH(raise_to_capsule)
        (local, index, values[index], prefers_nearest, unit_brick_points(), maxima);
    }
    sample_grid.fill_outside(coords_[brick], 0, maxima.value.rows.data());
    for (const PosedWall* wall : walls) hide_behind(*wall, sample_grid, brick, maxima);
}

void SweptSpheres::hide_behind(const PosedWall& wall, const SampleGrid& sample_grid, size_t brick,
                               Maxima& maxima) const {
    const auto is_hidden = [&](uint32_t index, const Vec3& center) {
        // A path may end on the wall, and a particle may rest on it, so the ray starts a little back and up.
        const Vec3 closest = closest_on_segment(capsules_[index].from, capsules_[index].to, center);
        const Vec3 from = glm::mix(closest, Vec3(source_->spheres()[index].position), 0.01);
        return wall.separates(from + Vec3(0, 1e-4 * sample_grid.cell_size(), 0), center);
    };
    sample_grid.for_each_cell_of(coords_[brick], [&](const CellCoord& coord) {
        std::optional<uint32_t> tested;
        bool hidden = false;
        sample_grid.for_each_point_of(coords_[brick], coord, [&](int offset) {
            if (maxima.value.rows[offset] <= 0) return;
            if (tested != maxima.capsule[offset])
                hidden = is_hidden(tested.emplace(maxima.capsule[offset]), sample_grid.cell_center(coord));
            if (hidden) maxima.value.rows[offset] = 0;
        });
    });
}

}  // namespace plume::air
#endif
