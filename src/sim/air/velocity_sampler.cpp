#include "sim/air/velocity_sampler.h"

#include <utility>

#include "sim/air/grid/float4.h"

#define HWY_TARGET_INCLUDE "sim/air/velocity_sampler.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// One cell of `records_`. A compiler vector extension, since Highway has no fixed-width type for all targets.
using CellRecord = float __attribute__((vector_size(8 * sizeof(float)), may_alias));

void write_records(const MacGrid& grid, const VectorField& velocity, float* floats, IndexRange range) {
    const auto [u, v, w] = velocity.const_pointers();
    const auto [unit_stride, row, slice] = grid.strides();
    const uint16_t* flags = grid.flags.data();
    auto* records = reinterpret_cast<CellRecord*>(floats);
    for (size_t i = range.begin; i < range.end; ++i) {
        const float cut = (flags[i] & flag::cut_cube) != 0 ? 1 : 0;
        const CellRecord low{u[i], v[i], w[i], cut, u[i], v[i], w[i], 0};
        const CellRecord high{u[i + 1], v[i + row], w[i + slice], cut, u[i + 1], v[i + row], w[i + slice], 0};
        records[i] = high * CellRecord{0.5F, 0.5F, 0.5F, 0.5F, 1, 1, 1, 1} +
                     low * CellRecord{0.5F, 0.5F, 0.5F, 0.5F, -1, -1, -1, -1};
    }
}

/// Interpolates two records along one axis. All lanes are linear except the difference along that axis, selected by
/// `axis_mask`, which supplies the B-spline's quadratic term: t(1 - t)/2 × (low difference - high difference).
struct AxisBlend {
    CellRecord low_weight;
    CellRecord high_weight;

    HWY_INLINE AxisBlend(const CellRecord& axis_mask, float t)
        : high_weight((1 - 1.5F * axis_mask + 0.5F * axis_mask * t) * t) {
        low_weight = 1 - axis_mask - high_weight;
    }
    HWY_INLINE CellRecord operator()(const CellRecord& low, const CellRecord& high) const {
        return low * low_weight + high * high_weight;
    }
};

/// Returns how many particles are in a cube that a wall crosses, and lists them in `cut_rows`.
size_t interpolate_velocity(const MacGrid& grid, const float* floats, const GridPositions& located, size_t count,
                            Column3& velocities, uint32_t* cut_rows) {
    const auto [unit_stride, row, slice] = grid.strides();
    const auto* records = reinterpret_cast<const CellRecord*>(floats);
    size_t cut_count = 0;
    for (size_t i = 0; i < count; ++i) {
        const CellRecord* low = records + located.base_index[i];
        const AxisBlend x(CellRecord{0, 0, 0, 0, 1, 0, 0, 0}, located.fraction[0].rows[i]);
        const AxisBlend y(CellRecord{0, 0, 0, 0, 0, 1, 0, 0}, located.fraction[1].rows[i]);
        const AxisBlend z(CellRecord{0, 0, 0, 0, 0, 0, 1, 0}, located.fraction[2].rows[i]);
        const CellRecord* high = low + slice;
        const CellRecord value =
            z(y(x(low[0], low[1]), x(low[row], low[row + 1])), y(x(high[0], high[1]), x(high[row], high[row + 1])));
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) velocities[axis].rows[i] = value[axis] + value[4 + axis];
        cut_rows[cut_count] = static_cast<uint32_t>(i);
        cut_count += static_cast<size_t>(static_cast<int>((*low)[3]));
    }
    return cut_count;
}

void fade_at_box_sides(const Bounds& box, const Bounds& unfaded, const Column3& positions, const Column& randoms,
                       size_t count, Column3& velocities) {
    const glm::vec3 low(box.min);
    const glm::vec3 high(box.max);
    const glm::vec3 low_slope(1.0 / (unfaded.min - box.min));
    const glm::vec3 high_slope(1.0 / (box.max - unfaded.max));
    for (size_t i = 0; i < count; i += lanes) {
        // Each particle's fade ends at its own random depth, mostly well inside. If all ended at the side, smoke
        // carried there would pile up in a sheet and reveal the box.
        const Floats zero_depth = hn::Sqrt(load(randoms, i)) * broadcast(0.75F);
        const Floats inverse_width = broadcast(1) / (broadcast(1) - zero_depth);
        Floats weight = broadcast(1);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            const Floats at = load(positions[axis], i);
            const Floats depth = hn::Min((at - broadcast(low[axis])) * broadcast(low_slope[axis]),
                                         (broadcast(high[axis]) - at) * broadcast(high_slope[axis]));
            const Floats t = clamp((depth - zero_depth) * inverse_width, 0, 1);
            weight = weight * t * t * polynomial(t, 3.0F, -2.0F);
        }
        store(load(velocities, i) * weight, velocities, i);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(write_records);
HWY_EXPORT(interpolate_velocity);
HWY_EXPORT(fade_at_box_sides);

constexpr size_t record_size = 8;
/// More than a cube's diagonal, so that every corner of a cut cube knows its nearest wall.
constexpr double wall_search_cells = 1.8;
/// Within this many cells of a wall a particle is pushed away, at up to this fraction of the air's speed.
constexpr float repulsion_range_cells = 0.25F;
constexpr float repulsion_fraction = 0.2F;

glm::vec3 vector_at(const float* floats) {
    return {floats[0], floats[1], floats[2]};
}

/// Transposes the first four floats of the items at a square's corners: one result per float, one lane per corner.
template <class Item>
inline std::array<Float4, 4> transpose_corners(const Item* base, size_t next, size_t row) {
    const Float4 a = load_float4(base);
    const Float4 b = load_float4(base + next);
    const Float4 c = load_float4(base + row);
    const Float4 d = load_float4(base + row + next);
    return {Float4{a[0], b[0], c[0], d[0]}, Float4{a[1], b[1], c[1], d[1]}, Float4{a[2], b[2], c[2], d[2]},
            Float4{a[3], b[3], c[3], d[3]}};
}

float horizontal_sum(Float4 lanes4) {
    return (lanes4[0] + lanes4[2]) + (lanes4[1] + lanes4[3]);
}

glm::vec3 horizontal_sum(const std::array<Float4, 3>& components) {
    return {horizontal_sum(components[0]), horizontal_sum(components[1]), horizontal_sum(components[2])};
}

}  // namespace

VelocitySampler::VelocitySampler(const MacGrid& grid, std::span<const WallTriangle> walls, const Bounds& unfaded)
    : grid_(grid), unfaded_(unfaded), static_walls_(walls.begin(), walls.end()), records_(grid, record_size) {}

void VelocitySampler::note_if_near_wall(size_t index, std::vector<NearWallCell>& cells) const {
    const auto& [normal, distance] = nearest_walls_[index];
    if (normal == glm::vec3(0.0F)) return;
    const auto gap = static_cast<float>(2 * distance / max_component(glm::abs(normal)));
    if (gap < 1) cells.push_back({index, normal, 1 - gap});
}

void VelocitySampler::measure_static_walls() {
    nearest_walls_ = wall_distances(grid_, std::exchange(static_walls_, {}), wall_search_cells);
    grid_.for_each_cell([&](const CellCoord& /*cell*/, size_t index) {
        auto& [offset, distance] = nearest_walls_[index];
        if (offset == glm::vec3(0.0F)) return;
        offset /= std::max(distance, 1e-9F);
        note_if_near_wall(index, near_static_cells_);
    });
}

void VelocitySampler::measure_moving_walls(std::span<const MovingWalls::Body> bodies) {
    for (const auto& [index, nearest_static] : moved_cells_) {
        nearest_walls_[index] = nearest_static;
        nearest_bodies_[index] = 0;
    }
    moved_cells_.clear();
    body_velocities_.clear();
    if (!bodies.empty()) nearest_bodies_.resize(grid_.size());
    for (const MovingWalls::Body& body : bodies) {
        body_velocities_.push_back(body.velocity);
        if (body.crossed.empty()) continue;
        // Only the corners of cut cubes need to know their nearest wall.
        const CellBox box = grid_.cells_in(body.crossed_bounds.padded(1));
        const std::vector<WallDistance> distances = wall_distances(grid_, body.triangles, wall_search_cells, box);
        auto next = distances.begin();
        grid_.for_each_cell(box.low, box.high, [&](const CellCoord& /*cell*/, size_t index) {
            const auto& [offset, distance] = *next++;
            if (distance >= nearest_walls_[index].distance) return;
            if (nearest_bodies_[index] == 0) moved_cells_.push_back({index, nearest_walls_[index]});
            nearest_walls_[index] = {offset / std::max(distance, 1e-9F), distance};
            nearest_bodies_[index] = static_cast<uint32_t>(body_velocities_.size());
        });
    }
    near_moving_cells_.clear();
    for (const MovedCell& cell : moved_cells_) note_if_near_wall(cell.index, near_moving_cells_);
}

glm::vec3 VelocitySampler::wind_past_wall(size_t index) const {
    if (nearest_bodies_.empty() || nearest_bodies_[index] == 0) return wind_;
    return wind_ - glm::vec3(body_velocities_[nearest_bodies_[index] - 1].at(grid_.to_world(grid_.cell_at(index))));
}

void VelocitySampler::write_sparse_records(const VectorField& velocity, const ActiveRegion& region) {
    const std::vector<uint32_t>& groups = region.groups().starts;
    auto current = groups.begin();
    for (const uint32_t start : written_groups_) {
        while (current != groups.end() && *current < start) ++current;
        if (current == groups.end() || *current != start)
            std::fill_n(&records_[start * record_size], group_size * record_size, 0.0F);
    }
    written_groups_ = groups;
    region.groups().parallel_for_ranges([&](GroupRange range) {
        for (const uint32_t start : range.starts) {
            HWY_DYNAMIC_DISPATCH(write_records)
            (grid_, velocity, records_.data(), IndexRange{0, start, start + group_size});
        }
    });
}

void VelocitySampler::update(const VectorField& velocity, const Vec3& wind, const ActiveRegion* region,
                             std::span<const MovingWalls::Body> moving_walls) {
    wind_ = wind;
    if (nearest_walls_.empty()) measure_static_walls();
    measure_moving_walls(moving_walls);
    if (region != nullptr && region->is_sparse()) {
        write_sparse_records(velocity, *region);
    } else {
        grid_.parallel_for_ranges([&](IndexRange range) {
            HWY_DYNAMIC_DISPATCH(write_records)(grid_, velocity, records_.data(), range);
        });
    }

    const auto slow_approach = [&](const NearWallCell& cell) {
        if (!(region != nullptr ? region->has(cell.index, flag::beside_wall)
                                : grid_.has(cell.index, flag::beside_wall)))
            return;
        float* record = &records_[cell.index * record_size];
        const float approach = glm::dot(vector_at(record) + wind_past_wall(cell.index), cell.normal) * cell.excess;
        for (int axis = 0; axis < 3; ++axis) record[axis] -= cell.normal[axis] * approach;
    };
    for (const NearWallCell& cell : near_static_cells_) {
        if (nearest_bodies_.empty() || nearest_bodies_[cell.index] == 0) slow_approach(cell);
    }
    for (const NearWallCell& cell : near_moving_cells_) slow_approach(cell);
}

void VelocitySampler::sample(const Column3& positions, const Column& randoms, size_t count, Column3& velocities) const {
    const GridPositions located(grid_, positions, count);
    std::array<uint32_t, block_capacity> cut_rows;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const size_t cut_count =
        HWY_DYNAMIC_DISPATCH(interpolate_velocity)(grid_, records_.data(), located, count, velocities, cut_rows.data());
    for (const uint32_t row : std::span(cut_rows).first(cut_count)) {
        velocities.set(row, sample_near_wall(located.base_index[row], located.fraction.at(row)));
    }
    for (Column& component : velocities) component.set_uniform(false);
    HWY_DYNAMIC_DISPATCH(fade_at_box_sides)(grid_.bounds(), unfaded_, positions, randoms, count, velocities);
}

glm::vec3 VelocitySampler::sample_near_wall(size_t base, const glm::vec3& fraction) const {
    const int nearest_corner = (fraction.x > 0.5F ? 1 : 0) | (fraction.y > 0.5F ? 2 : 0) | (fraction.z > 0.5F ? 4 : 0);
    const glm::vec3 wind = wind_past_wall(base + grid_.corner_offset(nearest_corner));
    // Trilinear interpolation over the visible corners. Each Z face of the cube has its four corners in the lanes.
    const Float4 from_x = fraction.x - Float4{0, 1, 0, 1};
    const Float4 from_y = fraction.y - Float4{0, 0, 1, 1};
    const Float4 area = (1 - from_x * Float4{1, -1, 1, -1}) * (1 - from_y * Float4{1, 1, -1, -1});
    std::array<Float4, 3> velocities{};
    std::array<Float4, 3> normals{};
    Float4 weights{};
    Float4 squared_speeds{};
    Float4 heights{};
    Float4 distances{};
    for (const int z : {0, 1}) {
        const size_t index = base + z * grid_.stride(2);
        const auto wall = transpose_corners(&nearest_walls_[index], 1, grid_.stride(1));
        const auto air =
            transpose_corners(records_.data() + index * record_size, record_size, grid_.stride(1) * record_size);
        const float from_z = fraction.z - static_cast<float>(z);
        // Each corner treats its nearest wall as a plane, and gets no weight if the particle is behind that plane.
        const Float4 height = wall[3] + (wall[0] * from_x + wall[1] * from_y + wall[2] * from_z);
        const Float4 weight = height > 0 ? area * (1 - std::abs(from_z)) : Float4{};
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            velocities[axis] += weight * air[axis];
            normals[axis] += weight * wall[axis];
            squared_speeds += weight * (air[axis] + wind[axis]) * (air[axis] + wind[axis]);
        }
        weights += weight;
        heights += weight * height;
        distances += weight * wall[3];
    }
    const float total = horizontal_sum(weights);
    const float height = horizontal_sum(heights);
    const float centres_height = horizontal_sum(distances);
    if (centres_height < 1e-12F) return -wind;
    const glm::vec3 velocity = horizontal_sum(velocities) * (1 / total);
    glm::vec3 away = horizontal_sum(normals);
    away *= 1 / std::max(glm::length(away), 1e-12F);
    const float speed = std::sqrt(horizontal_sum(squared_speeds) / total);
    // The speed towards a wall is proportional to the distance from it.
    const float excess = std::max(0.0F, 1 - height / centres_height);
    // A particle exactly on the wall would then never leave, and the flow along the wall would form clumps.
    const float repulsion = repulsion_fraction * speed * std::max(0.0F, 1 - height / (total * repulsion_range_cells));
    return velocity + away * (repulsion - excess * glm::dot(velocity + wind, away));
}

}  // namespace plume::air
#endif
