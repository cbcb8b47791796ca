#include "sim/air/shelter.h"

#include "sim/air/quad.h"
#include "sim/air/setting.h"
#include "sim/air/walls.h"
#include "sim/setup.h"

#define HWY_TARGET_INCLUDE "sim/air/shelter.cpp"
#include "sim/air/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

static_assert(sizeof(Clearance) == sizeof(Quad));

HWY_INLINE Quad blend(Quad from, Quad to, float fraction) {
    return from + (to - from) * fraction;
}

HWY_INLINE Quad along_x(const Clearance* low, float fraction) {
    return blend(quad_at(low), quad_at(low + 1), fraction);
}

/// Trilinear interpolation. Returns the minimum distance.
float interpolate_clearances(const Lattice& lattice, const Clearance* nearest, const Places& places, size_t count,
                             Column& distance, Columns& offset) {
    const size_t row = lattice.stride(1);
    const size_t slab = lattice.stride(2);
    float least = std::numeric_limits<float>::max();
    for (size_t i = 0; i < count; ++i) {
        const Clearance* low = nearest + places.lowest[i];
        const float x = places.fraction[0].rows[i];
        const float y = places.fraction[1].rows[i];
        const Quad front = blend(along_x(low, x), along_x(low + row, x), y);
        const Quad back = blend(along_x(low + slab, x), along_x(low + slab + row, x), y);
        const Quad value = blend(front, back, places.fraction[2].rows[i]);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) offset[axis].rows[i] = value[axis];
        distance.rows[i] = value[3];
        least = std::min(least, distance.rows[i]);
    }
    return least;
}

/// Turns distances into Bridson's quintic ramp and offsets into its gradient, in place. `width` is in cells.
void shape_ramp(float reach, float cell, size_t count, Column& ramp, Columns& gradient) {
    for (size_t i = 0; i < count; i += lanes) {
        // The offset interpolates correctly through a thin wall, where the distance has a crease and never reaches
        // zero. Midway between two walls the offset fails instead. So use it within one cell, and the distance beyond.
        const Floats near = length(load(gradient, i));
        const Floats far = load(ramp, i);
        const Floats distance = mix(near, far, clamp(far * all(2) - all(1.75F), 0, 1));
        const Floats r = hn::Min(distance * all(1 / reach), all(1));
        const Floats square = r * r;
        store(r * polynomial(square, 1.875F, -1.25F, 0.375F), ramp, i);
        const Floats slope = (all(1) - square) * (all(1) - square) * all(1.875F / (reach * cell));
        store(load(gradient, i) * (slope / hn::Max(distance, all(1e-6F))), gradient, i);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(interpolate_clearances);
HWY_EXPORT(shape_ramp);

constexpr double most_cells = 1e6;
constexpr double most_cells_in_reach = 10;
/// Beyond the ramp, so that all eight cell centres around a point within it know their nearest wall.
constexpr double spare_cells = 2;

/// Reads the ramp from a precomputed distance field.
class LatticeShelter final : public Shelter {
public:
    LatticeShelter(const Lattice& lattice, std::span<const Triangle> walls, double reach)
        : lattice_(lattice),
          reach_(static_cast<float>(reach / lattice.cell())),
          nearest_(clearances(lattice, walls, reach_ + spare_cells)) {}

    void sample(const Columns& positions, size_t count, Column& ramp, Columns& gradient) const override {
        const Places places(lattice_, positions, count);
        const float least =
            HWY_DYNAMIC_DISPATCH(interpolate_clearances)(lattice_, nearest_.data(), places, count, ramp, gradient);
        if (least > reach_ + 1.5F) {
            ramp.fill(1);
            gradient.fill(Vec3(0.0));
            return;
        }
        ramp.set_uniform(false);
        for (Column& part : gradient) part.set_uniform(false);
        HWY_DYNAMIC_DISPATCH(shape_ramp)(reach_, static_cast<float>(lattice_.cell()), count, ramp, gradient);
    }

private:
    Lattice lattice_;
    float reach_;  ///< In cells.
    std::vector<Clearance> nearest_;
};

/// A grid around the parts of the walls that are in `region`, coarsened until it fits `max_ramp_cells`.
Lattice lattice_round(std::span<const Triangle> walls, const Bounds& region, double reach, double air_cell) {
    Bounds core;
    for (const Triangle& triangle : walls) {
        for (const Vec3& corner : triangle) core.grow(glm::clamp(corner, region.low, region.high));
    }
    for (double cell = std::max(air_cell, reach / most_cells_in_reach);; cell *= 1.1) {
        const Bounds box = core.padded(reach + (spare_cells + 1) * cell);
        const Vec3 counts = Lattice::counts_for(box.size(), cell);
        if (counts.x * counts.y * counts.z <= most_cells) return {box, cell};
    }
}

}  // namespace
}  // namespace plume::air

std::unique_ptr<plume::Shelter> plume::Shelter::of(const Setup& setup, double reach) {
    Bounds region;
    double cell = infinity;
    std::vector<const Collider*> colliders;
    for (const Force& force : setup.forces) {
        const Air* air = air::air_in(force);
        if (air == nullptr) continue;
        // Well past the box, so that the ramp does not end where the air does.
        region.grow(air::box_of(*air).padded(0.25 * largest(air->size)));
        cell = std::min(cell, air->cell);
        for (const Collider* wall : air::walls_of(setup, *air)) {
            if (std::ranges::find(colliders, wall) == colliders.end()) colliders.push_back(wall);
        }
    }
    const auto walls = air::wall_triangles(colliders, region.padded(reach));
    if (walls.empty()) return nullptr;
    return std::make_unique<air::LatticeShelter>(air::lattice_round(walls, region, reach, cell), walls, reach);
}
#endif
