#include "sim/air/sampler.h"

#include "sim/air/quad.h"

#define HWY_TARGET_INCLUDE "sim/air/sampler.cpp"
#include "sim/air/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// One cell of `records_`. A compiler vector extension, since Highway has no fixed-width type for all targets.
using Record = float __attribute__((vector_size(8 * sizeof(float)), may_alias));

void write_records(const Grid& grid, const Layers& velocity, float* floats, Run run) {
    const auto [u, v, w] = velocity.view();
    const auto [one, row, slab] = grid.strides();
    const uint16_t* flags = grid.flags.data();
    auto* records = reinterpret_cast<Record*>(floats);
    for (size_t i = run.begin; i < run.end; ++i) {
        const float cut = (flags[i] & flag::cut_cube) != 0 ? 1 : 0;
        const Record low{u[i], v[i], w[i], cut, u[i], v[i], w[i], 0};
        const Record high{u[i + 1], v[i + row], w[i + slab], cut, u[i + 1], v[i + row], w[i + slab], 0};
        records[i] =
            high * Record{0.5F, 0.5F, 0.5F, 0.5F, 1, 1, 1, 1} + low * Record{0.5F, 0.5F, 0.5F, 0.5F, -1, -1, -1, -1};
    }
}

/// Interpolates two records along one axis. All lanes are linear except the difference along that axis, selected by
/// `axis_mask`, which supplies the B-spline's quadratic term: t(1 - t)/2 × (low difference - high difference).
struct Blend {
    Record first;
    Record second;

    HWY_INLINE Blend(const Record& own_rise, float t) : second((1 - 1.5F * own_rise + 0.5F * own_rise * t) * t) {
        first = 1 - own_rise - second;
    }
    HWY_INLINE Record operator()(const Record& low, const Record& high) const { return low * first + high * second; }
};

/// Returns how many particles are in a cube that a wall crosses, and lists them in `cut_rows`.
size_t interpolate(const Grid& grid, const float* floats, const Places& places, size_t count, Columns& velocities,
                   uint32_t* cut_rows) {
    const auto [one, row, slab] = grid.strides();
    const auto* records = reinterpret_cast<const Record*>(floats);
    size_t cut_count = 0;
    for (size_t i = 0; i < count; ++i) {
        const Record* low = records + places.lowest[i];
        const Blend x(Record{0, 0, 0, 0, 1, 0, 0, 0}, places.fraction[0].rows[i]);
        const Blend y(Record{0, 0, 0, 0, 0, 1, 0, 0}, places.fraction[1].rows[i]);
        const Blend z(Record{0, 0, 0, 0, 0, 0, 1, 0}, places.fraction[2].rows[i]);
        const Record* high = low + slab;
        const Record value =
            z(y(x(low[0], low[1]), x(low[row], low[row + 1])), y(x(high[0], high[1]), x(high[row], high[row + 1])));
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) velocities[axis].rows[i] = value[axis] + value[4 + axis];
        cut_rows[cut_count] = static_cast<uint32_t>(i);
        cut_count += static_cast<size_t>(static_cast<int>((*low)[3]));
    }
    return cut_count;
}

void fade(const Bounds& box, const Bounds& core, const Columns& positions, const Column& lots, size_t count,
          Columns& velocities) {
    const glm::vec3 low(box.low);
    const glm::vec3 high(box.high);
    const glm::vec3 low_slope(1.0 / (core.low - box.low));
    const glm::vec3 high_slope(1.0 / (box.high - core.high));
    for (size_t i = 0; i < count; i += lanes) {
        // Each particle's fade ends at its own random depth, mostly well inside. If all ended at the side, smoke
        // carried there would pile up in a sheet and reveal the box.
        const Floats last_depth = hn::Sqrt(load(lots, i)) * all(0.75F);
        const Floats stretch = all(1) / (all(1) - last_depth);
        Floats share = all(1);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            const Floats at = load(positions[axis], i);
            const Floats depth =
                hn::Min((at - all(low[axis])) * all(low_slope[axis]), (all(high[axis]) - at) * all(high_slope[axis]));
            const Floats t = clamp((depth - last_depth) * stretch, 0, 1);
            share = share * t * t * polynomial(t, 3.0F, -2.0F);
        }
        store(load(velocities, i) * share, velocities, i);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(write_records);
HWY_EXPORT(interpolate);
HWY_EXPORT(fade);

constexpr size_t record_size = 8;
/// More than a cube's diagonal, so that every corner of a cut cube knows its nearest wall.
constexpr double wall_reach = 1.8;
/// Within this many cells of a wall a particle is pushed away, at up to this fraction of the air's speed.
constexpr float lift_cells = 0.25F;
constexpr float lift_share = 0.2F;

glm::vec3 vector_at(const float* floats) {
    return {floats[0], floats[1], floats[2]};
}

/// Transposes the first four floats of the items at a square's corners: one result per float, one lane per corner.
template <class Item>
inline std::array<Quad, 4> corners_of(const Item* lowest, size_t next, size_t row) {
    const Quad a = quad_at(lowest);
    const Quad b = quad_at(lowest + next);
    const Quad c = quad_at(lowest + row);
    const Quad d = quad_at(lowest + row + next);
    return {Quad{a[0], b[0], c[0], d[0]}, Quad{a[1], b[1], c[1], d[1]}, Quad{a[2], b[2], c[2], d[2]},
            Quad{a[3], b[3], c[3], d[3]}};
}

float sum_of(Quad quad) {
    return (quad[0] + quad[2]) + (quad[1] + quad[3]);
}

glm::vec3 sum_of(const std::array<Quad, 3>& quads) {
    return {sum_of(quads[0]), sum_of(quads[1]), sum_of(quads[2])};
}

}  // namespace

Sampler::Sampler(const Grid& grid, std::span<const Triangle> walls, const Bounds& core)
    : grid_(grid), core_(core), nearest_walls_(clearances(grid, walls, wall_reach)), records_(grid, record_size) {
    for (auto& [offset, distance] : nearest_walls_) offset /= std::max(distance, 1e-9F);
    grid.for_cells([&](const Cell& /*cell*/, size_t index) {
        const auto& [normal, distance] = nearest_walls_[index];
        if (!grid.has(index, flag::beside_wall) || normal == glm::vec3(0.0F)) return;
        const auto room = static_cast<float>(2 * distance / largest(glm::abs(normal)));
        if (room < 1) tight_cells_.push_back({index, normal, 1 - room});
    });
}

void Sampler::update(const Layers& velocity, const Vec3& wind) {
    wind_ = wind;
    grid_.for_runs([&](Run run) { HWY_DYNAMIC_DISPATCH(write_records)(grid_, velocity, records_.data(), run); });
    for (const auto& [index, normal, excess] : tight_cells_) {
        float* record = &records_[index * record_size];
        const float approach = glm::dot(vector_at(record) + wind_, normal) * excess;
        for (int axis = 0; axis < 3; ++axis) record[axis] -= normal[axis] * approach;
    }
}

void Sampler::sample(const Columns& positions, const Column& lots, size_t count, Columns& velocities) const {
    const Places places(grid_, positions, count);
    std::array<uint32_t, block_capacity> cut_rows;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const size_t cut_count =
        HWY_DYNAMIC_DISPATCH(interpolate)(grid_, records_.data(), places, count, velocities, cut_rows.data());
    for (const uint32_t row : std::span(cut_rows).first(cut_count)) {
        velocities.set(row, beside_wall(places.lowest[row], places.fraction.at(row)));
    }
    for (Column& part : velocities) part.set_uniform(false);
    HWY_DYNAMIC_DISPATCH(fade)(grid_.bounds(), core_, positions, lots, count, velocities);
}

glm::vec3 Sampler::beside_wall(size_t lowest, const glm::vec3& fraction) const {
    // Trilinear interpolation over the visible corners. Each Z face of the cube has its four corners in the lanes.
    const Quad from_x = fraction.x - Quad{0, 1, 0, 1};
    const Quad from_y = fraction.y - Quad{0, 0, 1, 1};
    const Quad area = (1 - from_x * Quad{1, -1, 1, -1}) * (1 - from_y * Quad{1, 1, -1, -1});
    std::array<Quad, 3> velocities{};
    std::array<Quad, 3> normals{};
    Quad weights{};
    Quad square_speeds{};
    Quad heights{};
    Quad distances{};
    for (const int z : {0, 1}) {
        const size_t index = lowest + z * grid_.stride(2);
        const auto wall = corners_of(&nearest_walls_[index], 1, grid_.stride(1));
        const auto air = corners_of(records_.data() + index * record_size, record_size, grid_.stride(1) * record_size);
        const float from_z = fraction.z - static_cast<float>(z);
        // Each corner treats its nearest wall as a plane, and gets no weight if the particle is behind that plane.
        const Quad height = wall[3] + (wall[0] * from_x + wall[1] * from_y + wall[2] * from_z);
        const Quad weight = height > 0 ? area * (1 - std::abs(from_z)) : Quad{};
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            velocities[axis] += weight * air[axis];
            normals[axis] += weight * wall[axis];
            square_speeds += weight * (air[axis] + wind_[axis]) * (air[axis] + wind_[axis]);
        }
        weights += weight;
        heights += weight * height;
        distances += weight * wall[3];
    }
    const float total = sum_of(weights);
    const float height = sum_of(heights);
    const float centres_height = sum_of(distances);
    if (centres_height < 1e-12F) return -wind_;
    const glm::vec3 velocity = sum_of(velocities) * (1 / total);
    glm::vec3 away = sum_of(normals);
    away *= 1 / std::max(glm::length(away), 1e-12F);
    const float speed = std::sqrt(sum_of(square_speeds) / total);
    // The speed towards a wall is proportional to the distance from it.
    const float excess = std::max(0.0F, 1 - height / centres_height);
    // A particle exactly on the wall would then never leave, and the flow along the wall would form clumps.
    const float lift = lift_share * speed * std::max(0.0F, 1 - height / (total * lift_cells));
    return velocity + away * (lift - excess * glm::dot(velocity + wind_, away));
}

}  // namespace plume::air
#endif
