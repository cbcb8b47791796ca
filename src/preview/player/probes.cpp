#include "preview/player/probes.h"

#include "geometry/volume/volume.h"
#include "render/post/post_parameters.h"
#include "sim/air/air_simulation.h"
#include "sim/simulation.h"

namespace plume::preview {

namespace {

std::vector<std::pair<Vec3, Vec3>> probe_wind(const Simulation& simulation, size_t emitter, const View& view) {
    constexpr int rows = 15;
    const double spacing = view.height_at(view.target_depth) / rows;
    const int columns = std::clamp<int>(rows * view.size.width / view.size.height, 1, block_capacity / rows);
    std::vector<Vec3> positions;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Vec3 offset = (column - 0.5 * (columns - 1)) * view.right + (row - 0.5 * (rows - 1)) * view.down;
            positions.push_back(view.target() + spacing * offset);
        }
    }
    const std::vector<Vec3> velocities = simulation.air_velocity_at(emitter, positions);
    std::vector<std::pair<Vec3, Vec3>> wind;
    for (size_t index = 0; index < positions.size(); ++index) wind.emplace_back(positions[index], velocities[index]);
    return wind;
}

template <class Sample>
void fill_samples(SampledRectangle<Sample>& rectangle, const auto& sample_at) {
    for (int row = 0; row < rectangle.points.height; ++row) {
        for (int column = 0; column < rectangle.points.width; ++column)
            rectangle.samples.push_back(sample_at(column, row));
    }
}

SampledRectangle<float> slice_plane(const air::GridLayout& grid, const Vec3& forward,
                                    const std::optional<Vec3>& point) {
    constexpr int max_points = 72;
    const int axis = dominant_axis(forward);
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const Bounds box = grid.bounds();
    const glm::ivec3 points = glm::clamp(2 * grid.resolution(), 2, max_points);

    SampledRectangle<float> slice{box.min, Vec3(0.0), Vec3(0.0), {points[u], points[v]}};
    slice.corner[axis] = (point && glm::clamp(*point, box.min, box.max) == *point ? *point : box.center())[axis];
    slice.across[u] = box.size()[u];
    slice.down[v] = box.size()[v];
    return slice;
}

/// In the nearest cell.
float sample_air(const AirSimulation& air, SliceField field, const Vec3& position) {
    const air::GridLayout& grid = air.grid();
    const size_t index =
        grid.index(glm::clamp(glm::ivec3(glm::round(grid.to_grid(position))), glm::ivec3(0), grid.resolution() - 1));
    if (field == SliceField::heat) return air.heat()[index];

    Vec3 velocity = air.wind();
    for (int axis = 0; axis < 3; ++axis)
        velocity[axis] += 0.5 * (air.velocity()[axis][index] + air.velocity()[axis][index + grid.stride(axis)]);
    return static_cast<float>(glm::length(velocity));
}

void probe_slices(const ProbeRequest& request, SliceField field, const Simulation& simulation, const View& view,
                  Probes& probes) {
    constexpr size_t max_slices = 8;
    const std::vector<Volume> volumes = field != SliceField::speed ? simulation.volumes() : std::vector<Volume>();
    const bool reads_gas = field > SliceField::heat || !volumes.empty();
    const int channel = field == SliceField::smoke   ? VolumeChannel::density
                        : field == SliceField::flame ? VolumeChannel::flame
                                                     : VolumeChannel::temperature;
    probes.slice_unit =
        std::array{"m/s", reads_gas ? "K above the air" : "m/s² of lift", "per metre", ""}[static_cast<size_t>(field)];

    std::vector<glm::dmat4> to_voxels;
    for (const Volume& volume : volumes) to_voxels.push_back(glm::inverse(volume.voxel_to_world));
    const auto sample_gas = [&](const Vec3& position) {
        float sum = 0;
        for (size_t index = 0; const Volume& volume : volumes) {
            const Vec3 voxel = to_voxels[index++] * glm::dvec4(position, 1);
            if (channel < volume.voxels->channels()) sum += volume.voxels->sample(voxel, channel);
        }
        return sum;
    };

    for (const AirSimulation* air : simulation.air_boxes()) {
        if (probes.slices.size() == max_slices) return;
        SampledRectangle<float>& slice =
            probes.slices.emplace_back(slice_plane(air->grid(), view.forward, request.slice_point));
        fill_samples(slice, [&](int column, int row) {
            return reads_gas ? sample_gas(slice.position(column, row))
                             : sample_air(*air, field, slice.position(column, row));
        });
    }
}

std::optional<SampledRectangle<glm::vec3>> probe_plate(const RenderScene& scene, double time) {
    constexpr int rows = 54;
    const std::shared_ptr<const LinearImage> image = PostParameters(scene).plate_at(time);
    if (!image) return std::nullopt;

    const View view(scene.camera, scene.size, time);
    const Size size = image->size;
    const double height = view.height_at(view.target_depth);
    const Vec3 across = view.right * (height * size.width / size.height);
    const Vec3 down = view.down * height;
    SampledRectangle<glm::vec3> plate{view.target() - 0.5 * (across + down),
                                      across,
                                      down,
                                      {std::clamp(rows * size.width / size.height, 2, 4 * rows), rows}};
    fill_samples(plate, [&](int column, int row) {
        const size_t y = row * (size.height - 1) / (rows - 1);
        return glm::vec3(image->pixels[y * size.width + column * (size.width - 1) / (plate.points.width - 1)]);
    });
    return plate;
}

}  // namespace

Probes take_probes(const ProbeRequest& request, const Simulation& simulation, const RenderScene& scene,
                   const View& view, double time) {
    Probes probes;
    if (request.wind_emitter) probes.wind = probe_wind(simulation, *request.wind_emitter, view);
    if (request.slice) probe_slices(request, *request.slice, simulation, view, probes);
    if (request.plate) probes.plate = probe_plate(scene, time);
    return probes;
}

}  // namespace plume::preview
