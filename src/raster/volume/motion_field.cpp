#include "raster/volume/motion_field.h"

#include <algorithm>

#include "core/parallel.h"
#include "raster/volume/volume_frame.h"

namespace plume {
namespace {

/// A flame's front burns against the flow and outlasts the gas that passes through it, so it is blurred over no more
/// than this many voxels. That keeps its wrinkles.
constexpr double max_flame_blur_voxels = 1.5;
/// The longest blur, as a fraction of the image's height.
constexpr double max_blur_fraction = 0.1;
/// Shorter blurs than this many pixels are not drawn.
constexpr float min_blur_length = 0.25F;

/// The nearest voxel of a volume.
struct GasSample {
    double extinction = 0;
    bool is_flame = false;
};

GasSample sample_gas(const ViewVolume& volume, const glm::dvec4& point) {
    const SparseGrid& grid = *volume.source->voxels;
    const Vec3 at = Vec3(volume.view_to_voxel * point) - 0.5;  // packed coordinates are greater by 1
    const Vec3 limit(grid.brick_resolution() * brick_side);
    if (!(at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < limit.x && at.y < limit.y && at.z < limit.z)) return {};
    const glm::ivec3 voxel(at);
    const int32_t brick = grid.find(voxel >> 3);
    if (brick == SparseGrid::no_brick) return {};
    const auto value = [&](int channel) { return grid.brick(brick, channel)[Brick::offset_of(voxel)]; };

    GasSample sample;
    const double extinction = value(VolumeChannel::density) * volume.material.density_scale;
    if (extinction * volume.step > min_packed_depth)
        sample.extinction = std::min(extinction, max_half_float / volume.step);
    sample.is_flame = volume.source->has_fire() && value(VolumeChannel::flame) > min_packed_flame;
    // The sheet is too thin for these samples to find, so it is spread over all of the flame.
    if (sample.is_flame) sample.extinction += volume.material.sheet_width * volume.material.sheet_density;
    return sample;
}

/// How far the gas at a point of view space moves in half of the exposure, in world space.
Vec3 half_displacement(const ViewVolume& volume, const glm::dvec4& point, bool is_flame, double half_shutter) {
    if (!volume.source->velocity) return Vec3(0.0);
    const Vec3 at =
        glm::clamp(Vec3(volume.view_to_velocity * point), Vec3(0.0), Vec3(volume.source->velocity->resolution() - 1));
    const glm::ivec3 voxel(at + 0.5);
    const int32_t brick = volume.source->velocity->find(voxel >> 3);
    if (brick == SparseGrid::no_brick) return Vec3(0.0);
    Vec3 displacement;
    for (int axis = 0; axis < 3; ++axis)
        displacement[axis] = half_shutter * volume.source->velocity->brick(brick, axis)[Brick::offset_of(voxel)];
    const double length = glm::length(displacement);
    if (!std::isfinite(length)) return Vec3(0.0);
    const double limit = 0.5 * max_flame_blur_voxels * volume.step / march_step_voxels;
    return is_flame && length > limit ? displacement * (limit / length) : displacement;
}

/// Marches one coarse ray, and returns a value of the field, premultiplied by the opacity.
glm::vec4 measure_ray(const VolumeFrame& frame, glm::ivec2 pixel) {
    constexpr int stride = 2;
    constexpr double min_transmittance = 0.05;
    const ViewConstants& constants = frame.constants();
    const View& view = constants.view;
    const size_t tile = pixel.y / tile_height * frame.tile_columns() + pixel.x / tile_width;
    const Vec2 lateral = (Vec2(pixel) - 0.5 * Vec2(view.size.width, view.size.height)) / view.focal_length;
    const auto point_at = [&](double depth) { return glm::dvec4(lateral * (view.perspective ? depth : 1), depth, 1); };
    double opacity = 0;
    double depth_sum = 0;
    Vec3 displacement_sum(0.0);
    const SliceRange range = frame.slices_of_tile(tile);
    if (range.empty()) return glm::vec4(0);
    for (int index = range.begin / stride * stride; index < range.end && opacity < 1 - min_transmittance;
         index += stride) {
        const Slice& slice = frame.slices()[index];
        if (slice.middle() <= 0) continue;
        const glm::dvec4 point = point_at(slice.middle());
        for (const ViewVolume& volume : frame.volumes()) {
            const GasSample gas = sample_gas(volume, point);
            if (gas.extinction == 0) continue;
            const double depth = gas.extinction * stride * slice.thickness;
            const double weight = (1 - opacity) * depth / (1 + depth);
            opacity += weight;
            depth_sum += weight * point.z;
            displacement_sum += weight * half_displacement(volume, point, gas.is_flame, constants.half_shutter);
        }
    }
    if (opacity == 0) return glm::vec4(0);
    const glm::dvec4 seen = point_at(depth_sum / opacity);
    const Vec3 position = view.eye + view.right * seen.x + view.down * seen.y + view.forward * seen.z;
    const Vec3 displacement = displacement_sum / opacity;
    const auto& shutter = constants.shutter_views;
    Vec2 motion = (shutter ? shutter->close : view).project(position + displacement) -
                  (shutter ? shutter->open : view).project(position - displacement);
    motion /= std::max(glm::length(motion) / (max_blur_fraction * view.size.height), 1.0);
    return glm::dvec4(motion, seen.z, 1) * opacity;
}

/// A binomial filter over 3 × 3 cells. With `only_empty` it spreads values into empty cells and leaves the others.
void smooth(glm::ivec2 cells, bool only_empty, std::vector<glm::vec4>& values) {
    const std::vector<glm::vec4> source = values;
    parallel_for(cells.y, [&](size_t row) {
        const auto y = static_cast<int>(row);
        const auto row_at = [&](int other) {
            return &source[static_cast<size_t>(std::clamp(other, 0, cells.y - 1)) * cells.x];
        };
        const std::array rows{row_at(y - 1), row_at(y), row_at(y + 1)};
        for (int x = 0; x < cells.x; ++x) {
            if (only_empty && rows[1][x].w > 0) continue;
            const int left = std::max(x - 1, 0);
            const int right = std::min(x + 1, cells.x - 1);
            const auto across = [&](const glm::vec4* line) { return line[left] + 2.F * line[x] + line[right]; };
            // A spread value keeps its weight, so that it does not underflow.
            values[row * cells.x + x] =
                (across(rows[0]) + 2.F * across(rows[1]) + across(rows[2])) * (only_empty ? 1 : 1.F / 16);
        }
    });
}

PixelBox grow_within(glm::ivec2 low, glm::ivec2 high, int margin, Size size) {
    const glm::u16vec2 first(glm::max(low - margin, 0));
    const glm::u16vec2 end(glm::min(high + margin, glm::ivec2(size.width, size.height)));
    return {first.x, first.y, end.x, end.y};
}

}  // namespace

void MotionField::measure(const VolumeFrame& frame) {
    constexpr float tolerance_steps = 8;
    blurred = read = {};
    const ViewConstants& constants = frame.constants();
    const auto has_velocity = [](const ViewVolume& volume) { return volume.source->velocity != nullptr; };
    if (frame.empty()) return;
    const bool moves =
        constants.half_shutter > 0 && (constants.shutter_views || std::ranges::any_of(frame.volumes(), has_velocity));
    if (!moves && constants.view.aperture <= 0) return;
    const auto defocus_at = [&](float depth) {
        return static_cast<float>(
            std::min(constants.view.defocus_radius(depth), 0.5 * max_blur_fraction * constants.view.size.height));
    };

    const Size size = constants.view.size;
    const glm::ivec2 last_pixel(size.width - 1, size.height - 1);
    cells = last_pixel / motion_cell_size + 1;
    values.resize(static_cast<size_t>(cells.x) * cells.y);
    parallel_for(cells.y, [&](size_t row) {
        for (int column = 0; column < cells.x; ++column) {
            const glm::ivec2 center = glm::ivec2(column, row) * motion_cell_size + motion_cell_size / 2;
            values[row * cells.x + column] = measure_ray(frame, glm::min(center, last_pixel));
        }
    });
    smooth(cells, false, values);
    float longest = 0;
    for (const glm::vec4& value : values) {
        if (value.w > 0)
            longest = std::max(longest, glm::length(glm::vec2(value) / value.w) + 2 * defocus_at(value.z / value.w));
    }
    if (longest < min_blur_length) return;
    // Blur reaches past the volumes' outline, so the pixels there need its motion too.
    const int reach = static_cast<int>(0.5F * longest) + 2;
    for (int spread = 0; spread < reach + motion_cell_size; spread += motion_cell_size) smooth(cells, true, values);

    glm::ivec2 low = cells;
    glm::ivec2 high(0);
    for (size_t index = 0; index < values.size(); ++index) {
        glm::vec4& value = values[index];
        if (value.w == 0) continue;
        value = {glm::vec3(value) / value.w, defocus_at(value.z / value.w)};
        const glm::ivec2 cell(index % cells.x, index / cells.x);
        low = glm::min(low, cell);
        high = glm::max(high, cell + 1);
    }
    blurred = grow_within(low * motion_cell_size, high * motion_cell_size, motion_cell_size / 2, size);
    read = grow_within(low * motion_cell_size, high * motion_cell_size, motion_cell_size / 2 + reach, size);
    depth_tolerance =
        tolerance_steps * static_cast<float>(std::ranges::max_element(frame.volumes(), {}, &ViewVolume::step)->step);
}

}  // namespace plume
