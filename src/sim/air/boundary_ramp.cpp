#include "sim/air/boundary_ramp.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "sim/air/environment.h"
#include "sim/air/grid/float4.h"
#include "sim/air/grid/walls.h"
#include "sim/simulation_setup.h"

#define HWY_TARGET_INCLUDE "sim/air/boundary_ramp.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

static_assert(sizeof(WallDistance) == sizeof(Float4));

HWY_INLINE Float4 lerp4(Float4 from, Float4 to, float fraction) {
    return from + (to - from) * fraction;
}

HWY_INLINE Float4 lerp_along_x(const WallDistance* low, float fraction) {
    return lerp4(load_float4(low), load_float4(low + 1), fraction);
}

/// Trilinear interpolation. Returns the minimum distance.
float interpolate_wall_distances(const GridLayout& layout, const WallDistance* nearest, const GridPositions& located,
                                 size_t count, Column& distance, Column3& offset) {
    const size_t row = layout.stride(1);
    const size_t slice = layout.stride(2);
    float min_distance = std::numeric_limits<float>::max();
    for (size_t i = 0; i < count; ++i) {
        const WallDistance* low = nearest + located.base_index[i];
        const float x = located.fraction[0].rows[i];
        const float y = located.fraction[1].rows[i];
        const Float4 front = lerp4(lerp_along_x(low, x), lerp_along_x(low + row, x), y);
        const Float4 back = lerp4(lerp_along_x(low + slice, x), lerp_along_x(low + slice + row, x), y);
        const Float4 value = lerp4(front, back, located.fraction[2].rows[i]);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) offset[axis].rows[i] = value[axis];
        distance.rows[i] = value[3];
        min_distance = std::min(min_distance, distance.rows[i]);
    }
    return min_distance;
}

/// Turns distances into Bridson's quintic ramp and offsets into its gradient, in place. `width` is in cells.
void evaluate_ramp(float width, float cell, size_t count, Column& ramp, Column3& gradient) {
    for (size_t i = 0; i < count; i += lanes) {
        // The offset interpolates correctly through a thin wall, where the distance has a crease and never reaches
        // zero. Midway between two walls the offset fails instead. So use it within one cell, and the distance beyond.
        const Floats offset_length = length(load(gradient, i));
        const Floats scalar_distance = load(ramp, i);
        const Floats distance =
            mix(offset_length, scalar_distance, clamp(scalar_distance * broadcast(2) - broadcast(1.75F), 0, 1));
        const Floats r = hn::Min(distance * broadcast(1 / width), broadcast(1));
        const Floats r_squared = r * r;
        store(r * polynomial(r_squared, 1.875F, -1.25F, 0.375F), ramp, i);
        const Floats slope =
            (broadcast(1) - r_squared) * (broadcast(1) - r_squared) * broadcast(1.875F / (width * cell));
        store(load(gradient, i) * (slope / hn::Max(distance, broadcast(1e-6F))), gradient, i);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(interpolate_wall_distances);
HWY_EXPORT(evaluate_ramp);

constexpr double max_ramp_cells = 1e6;
constexpr double max_cells_across_ramp = 10;
/// Beyond the ramp, so that all eight cell centres around a point within it know their nearest wall.
constexpr double margin_cells = 2;

/// Reads the ramp from a precomputed distance field.
class GridBoundaryRamp final : public BoundaryRamp {
public:
    GridBoundaryRamp(const GridLayout& layout, std::span<const WallTriangle> walls, double width)
        : layout_(layout),
          width_(static_cast<float>(width / layout.cell_size())),
          nearest_(wall_distances(layout, walls, width_ + margin_cells)) {}

    void sample(const Column3& positions, size_t count, Column& ramp, Column3& gradient) const override {
        const GridPositions located(layout_, positions, count);
        const float min_distance =
            HWY_DYNAMIC_DISPATCH(interpolate_wall_distances)(layout_, nearest_.data(), located, count, ramp, gradient);
        if (min_distance > width_ + 1.5F) {
            ramp.fill(1);
            gradient.fill(Vec3(0.0));
            return;
        }
        ramp.set_uniform(false);
        for (Column& component : gradient) component.set_uniform(false);
        HWY_DYNAMIC_DISPATCH(evaluate_ramp)(width_, static_cast<float>(layout_.cell_size()), count, ramp, gradient);
    }

private:
    GridLayout layout_;
    float width_;  ///< In cells.
    std::vector<WallDistance> nearest_;
};

/// A grid around the parts of the walls that are in `region`, coarsened until it fits `max_ramp_cells`.
GridLayout layout_around(std::span<const WallTriangle> walls, const Bounds& region, double width, double air_cell) {
    Bounds wall_bounds;
    for (const WallTriangle& triangle : walls) {
        for (const Vec3& corner : triangle) wall_bounds.grow(glm::clamp(corner, region.min, region.max));
    }
    for (double cell = std::max(air_cell, width / max_cells_across_ramp);; cell *= 1.1) {
        const Bounds box = wall_bounds.padded(width + (margin_cells + 1) * cell);
        const Vec3 resolution = GridLayout::resolution_for(box.size(), cell);
        if (resolution.x * resolution.y * resolution.z <= max_ramp_cells) return {box, cell};
    }
}

/// What a ramp is made from.
struct RampInputs {
    std::vector<const Air*> boxes;
    std::vector<const Collider*> colliders;

    bool operator<(const RampInputs& other) const {
        return std::tie(boxes, colliders) < std::tie(other.boxes, other.colliders);
    }
};

std::shared_ptr<const BoundaryRamp> make_ramp(const RampInputs& inputs, double width) {
    if (inputs.colliders.empty()) return nullptr;
    Bounds region;
    double cell = infinity;
    for (const Air* air : inputs.boxes) {
        // Well past the box, so that the ramp does not end where the air does.
        region.grow(box_of(*air).padded(0.25 * max_component(air->size)));
        cell = std::min(cell, air->cell);
    }
    const auto walls = wall_triangles(inputs.colliders, region.padded(width));
    if (walls.empty()) return nullptr;
    return std::make_shared<GridBoundaryRamp>(layout_around(walls, region, width, cell), walls, width);
}

RampInputs ramp_inputs(const SimulationSetup& setup, const Emitter& emitter) {
    RampInputs inputs;
    for (const Force& force : setup.forces) {
        const Bounds strength = force.strength.bounds();
        if (strength.min.x == 0 && strength.max.x == 0) continue;
        if (as_air(force) != nullptr && force.affects.includes(emitter.name)) inputs.boxes.push_back(as_air(force));
    }
    if (inputs.boxes.empty()) return inputs;
    for (const Collider& collider : setup.colliders) {
        if (!collider.moves() && collider.affects.includes(emitter.name)) inputs.colliders.push_back(&collider);
    }
    return inputs;
}

RampInputs ramp_inputs(const SimulationSetup& setup, const Force& force) {
    if (!has_volume(force)) return {};
    return {{as_air(force)}, walls_of(setup, *as_air(force))};
}

}  // namespace
}  // namespace plume::air

namespace plume {

std::vector<std::shared_ptr<const BoundaryRamp>> BoundaryRamp::for_emitters(const SimulationSetup& setup,
                                                                            const EmitterFilter& affects,
                                                                            double width) {
    std::vector<std::shared_ptr<const BoundaryRamp>> ramps;
    std::map<air::RampInputs, std::shared_ptr<const BoundaryRamp>> distinct;
    const auto add = [&](const auto& receiver) {
        const auto [entry, is_new] = distinct.try_emplace(
            affects.includes(receiver.name) ? air::ramp_inputs(setup, receiver) : air::RampInputs{});
        if (is_new) entry->second = air::make_ramp(entry->first, width);
        ramps.push_back(entry->second);
    };
    std::ranges::for_each(setup.emitters, add);
    std::ranges::for_each(setup.forces, add);
    return ramps;
}

}  // namespace plume
#endif
