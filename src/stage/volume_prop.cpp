#include "stage/volume_prop.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/errors.h"
#include "core/parallel.h"
#include "geometry/volume/volume_sequence.h"

namespace plume {
namespace {

GridOptions grid_options(const VolumeProp& prop) {
    GridOptions options{prop.grids, prop.temperature_scale};
    if (prop.color) options.names.color = "";
    if (prop.velocity_scale == 0) options.names.velocity = "";
    return options;
}

glm::dmat4 file_to_world(const VolumeProp& prop, const Pose& pose) {
    glm::dmat3 linear = pose.rotation * euler_rotation(prop.rotation);
    for (int axis = 0; axis < 3; ++axis) linear[axis] *= prop.scale[axis];
    glm::dmat4 matrix(linear);
    matrix[3] = {pose.to_world(prop.position), 1};
    return matrix;
}

std::shared_ptr<const SparseGrid> transformed_vectors(const SparseGrid& vectors, const glm::mat3& matrix) {
    auto result = std::make_shared<SparseGrid>(vectors.with_same_bricks(3));
    parallel_for(vectors.brick_count(), [&](size_t index) {
        for (int axis = 0; axis < 3; ++axis) {
            Brick& target = result->brick(index, axis);
            for (int from = 0; from < 3; ++from) {
                const Brick& source = vectors.brick(index, from);
                const float weight = matrix[from][axis];
                for (int voxel = 0; voxel < brick_voxels; ++voxel) target[voxel] += weight * source[voxel];
            }
        }
    });
    return result;
}

}  // namespace

Fields VolumeProp::fields() {
    return {
        {"file", slot(file), "Its units are taken as metres. `%04d` or `####` in the name makes it a sequence.",
         Presence::required},
        {"position", slot(position, coordinate_limits), "Where the file's origin goes."},
        {"rotation", slot(rotation, angle_limits), "About world X, then Y, then Z. [-90, 0, 0] stands a Z-up file up."},
        {"scale", scale_slot(scale), "Along the file's own axes."},
        {"color", slot(color),
         "The albedo of the smoke. Left out, it is the file's, or soot with flames and light grey without."},
        {"density", slot(density, {0, 1e6, "", -1}), "Multiplies the density grid, to give extinction per metre."},
        {"flame_color", slot(flame_color), "The hue of the fire. Left out, it is the file's, or natural."},
        {"brightness", slot(brightness, {0, 1e6, ""}), "Multiplies the fire's light."},
        {"flame_density", slot(flame_density, Limits{0, 1e6, "1/m"}),
         "The extinction of the thickest flame. Left out, it is the file's, or follows the size of the flames."},
        {"temperature_scale", slot(temperature_scale, Limits{0, 1e6, "K"}),
         "Kelvin above the surroundings for each unit of the temperature grid. Left out, it is judged from the "
         "values."},
        {"velocity_scale", slot(velocity_scale, {0, 1e6, ""}),
         "Multiplies the velocity grid, to give m/s for motion blur."},
        {"grids", slot(grids), "The names of the grids to read, if they are not the usual ones. \"\" reads none."},
        {"first_frame", slot(first_frame, Limits{-1e9, 1e9, ""}),
         "The number of the file that is shown at time 0. Left out, it is the lowest, or 0 if Plume wrote the files."},
        {"fps", slot(fps), "Files per second. Left out, it is the scene's `fps`."},
        {"repeat", slot(repeat), "Whether a sequence starts again after its last file, which otherwise stays."}};
}

void VolumeProp::check(Diagnostics& diagnostics) const {
    if (!file.sequence) return;
    try {
        for (const std::string& warning : summary().warnings) diagnostics.warn("file", warning);
    } catch (const InputError& error) {
        return diagnostics.error("file", error.what());
    }
    const Bounds box = bounds();
    const double reach = box.empty() ? 0 : max_component(glm::max(-box.min, box.max));
    if (reach <= coordinate_limits.max) return;
    diagnostics.error("file", fmt::format("{} reaches {:.3g} m from the origin, and the limit is {:g}; lower `scale`",
                                          file.path, reach, coordinate_limits.max));
}

const VolumeSummary& VolumeProp::summary() const {
    return file.sequence->summary(grid_options(*this));
}

Bounds VolumeProp::bounds() const {
    const Bounds& local = summary().bounds;
    if (local.empty()) return {};
    const glm::dmat4 matrix = file_to_world(*this, {});
    Bounds box;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
        box.grow(Vec3(matrix * glm::dvec4(glm::mix(local.min, local.max, is_high), 1)));
    }
    return box;
}

int64_t VolumeProp::frame_number(double time) const {
    constexpr double rounding_error = 1e-6;
    const int64_t first = first_frame.value_or(summary().has_own_material ? 0 : file.sequence->first_number());
    return first +
           static_cast<int64_t>(std::floor((time - start) * fps.value_or(FrameRate()).per_second() + rounding_error));
}

Volume VolumeProp::at(double time, const Pose& pose) const {
    const int64_t first = file.sequence->first_number();
    const int64_t count = file.sequence->last_number() - first + 1;
    const int64_t index = frame_number(time) - first;
    Volume volume = file.sequence->load(
        first + (repeat ? (index % count + count) % count : std::clamp<int64_t>(index, 0, count - 1)),
        grid_options(*this));

    const glm::dmat4 matrix = file_to_world(*this, pose);
    volume.voxel_to_world = matrix * volume.voxel_to_world;
    volume.velocity_to_world = matrix * volume.velocity_to_world;
    const glm::mat3 velocity_matrix(glm::dmat3(matrix) * velocity_scale);
    if (volume.velocity && velocity_matrix != glm::mat3(1.0F))
        volume.velocity = transformed_vectors(*volume.velocity, velocity_matrix);

    volume.instance = instance;
    VolumeMaterial& material = volume.material;
    if (color) material.albedo = color->rgb;
    material.density_scale *= static_cast<float>(density);
    // Flames keep their look at any scale.
    const double mean_scale = std::cbrt(scale.x * scale.y * scale.z);
    material.sheet_density = static_cast<float>(flame_density.value_or(material.sheet_density / mean_scale));
    if (flame_color) {
        const auto own_brightness = static_cast<float>(max_component(Vec3(material.glow[0])));
        material.glow = flame_palette(flame_color) * own_brightness;
    }
    material.glow *= static_cast<float>(brightness);
    return volume;
}

}  // namespace plume
