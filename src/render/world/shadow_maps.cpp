#include "render/world/shadow_maps.h"

#include <algorithm>

#include "core/math/portable_math.h"
#include "render/shader_constants.h"
#include "render/shaders.h"

namespace plume {
namespace {

/// Points a golden angle apart, which cover the unit circle evenly however many are taken.
Vec2 golden_angle_point(int index) {
    const double turns = 0.3819660113 * index;
    return {portable::cos_turns(turns), portable::sin_turns(turns)};
}

std::vector<glm::vec4> sun_directions(const Sun& sun, int count) {
    const Vec3 center = sun.unit_direction();
    const Vec3 tangent = tangent_to(center);
    std::vector<glm::vec4> directions;
    for (int index = 0; index < count; ++index) {
        const Vec2 offset =
            golden_angle_point(index) * glm::sqrt((index + 0.5) / count) * portable::sin_turns(sun.softness / 720);
        directions.emplace_back(glm::normalize(center + offset.x * tangent + offset.y * glm::cross(center, tangent)),
                                0);
    }
    return directions;
}

/// Uniform over the upper hemisphere, and stratified so that each world sample gets directions from low to high.
std::vector<glm::vec4> sky_directions(int sample_count) {
    std::vector<glm::vec4> directions;
    for (int index = 0; index < sample_count * sky_light_samples; ++index) {
        const int rank = index % sky_light_samples * sample_count + index / sky_light_samples;
        const double height = (rank + 0.5) / (sample_count * sky_light_samples);
        const Vec2 horizontal = golden_angle_point(rank) * glm::sqrt(1 - height * height);
        directions.emplace_back(horizontal.x, height, horizontal.y, 0);
    }
    return directions;
}

/// Points on an upright ellipsoid, like a flame. w is the near plane of each point's cube map.
std::vector<glm::vec4> sample_hearths(std::span<const Hearth> hearths, int count) {
    std::vector<glm::vec4> hearth_points;
    for (const Hearth& hearth : hearths) {
        for (int index = 0; index < count; ++index) {
            const double height = 2 * (index + 0.5) / count - 1;
            const Vec2 horizontal = (count > 1 ? 0.6 : 0) * golden_angle_point(index) * glm::sqrt(1 - height * height);
            hearth_points.emplace_back(hearth.position + hearth.radius * Vec3(horizontal.x, height, horizontal.y),
                                       0.25 * hearth.radius);
        }
    }
    return hearth_points;
}

std::vector<Hearth> shadowed_hearths(std::vector<Hearth> hearths) {
    hearths.resize(std::min(hearths.size(), ShadowMaps::max_hearths));
    return hearths;
}

/// A lone hearth is the subject of its scene, and gets the softest shadows.
int points_per_hearth(size_t hearths, int sample_count) {
    if (hearths <= 1) return sample_count * hearth_light_samples;
    return std::min(sample_count, static_cast<int>(ShadowMaps::max_hearths / hearths));
}

glm::mat4 cube_face_matrix(const glm::vec4& light_point, int face) {
    const int axis = face / 2;
    glm::mat4 to_clip(0);
    to_clip[(axis + 1) % 3].x = 1;
    to_clip[(axis + 2) % 3].y = 1;
    to_clip[axis].z = to_clip[axis].w = face % 2 == 0 ? 1 : -1;
    to_clip[3] = to_clip * glm::vec4(-glm::vec3(light_point), 0) - glm::vec4(0, 0, 2 * light_point.w, 0);
    return to_clip;
}

std::vector<glm::mat4> cube_map_matrices(const std::vector<glm::vec4>& hearth_points) {
    std::vector<glm::mat4> views;
    for (const glm::vec4& light_point : hearth_points) {
        for (int face = 0; face < 6; ++face) views.push_back(cube_face_matrix(light_point, face));
    }
    return views;
}

double enclosing_radius(const Bounds& box) {
    return 0.51 * glm::length(box.size());
}

/// Orthographic projections. `sky_shadow_test` in shaders/shadows.glsl derives the same ones.
std::vector<glm::mat4> directional_matrices(const std::vector<glm::vec4>& directions, const Bounds& region,
                                            const Bounds& casters) {
    const auto row = [](const Vec3& axis, const Bounds& box) {
        return glm::dvec4(axis, -glm::dot(axis, box.center())) / enclosing_radius(box);
    };
    std::vector<glm::mat4> views;
    for (const glm::vec4& direction : directions) {
        const Vec3 light = glm::normalize(Vec3(direction));
        const Vec3 tangent = tangent_to(light);
        views.emplace_back(glm::transpose(glm::dmat4(row(tangent, region), row(glm::cross(light, tangent), region),
                                                     row(-light, casters), glm::dvec4(0, 0, 0, 1))));
    }
    return views;
}

gl::Texture make_depth_array(int resolution, size_t layers) {
    return gl::Texture::array({resolution, resolution}, std::max(1, static_cast<int>(layers)), gl::Format::depth32f,
                              gl::SamplerMode::shadow);
}

/// The part of `casters` that is within `visible`, or else the part nearest to it.
Bounds clamp_to_view(const Bounds& casters, const Bounds& visible) {
    const Vec3 center = glm::clamp(visible.center(), casters.min, casters.max);
    return {glm::max(casters.min, center - 0.5 * visible.size()), glm::min(casters.max, center + 0.5 * visible.size())};
}

}  // namespace

ShadowMaps::MapArray::MapArray(int resolution, std::vector<glm::mat4> views)
    : to_clip(std::move(views)), maps(make_depth_array(resolution, to_clip.size())) {}

ShadowMaps::ShadowMaps(WorldGeometry& geometry, const Bounds& casters, const Bounds& visible, const Lights& lights,
                       int sample_count)
    : casters_(casters),
      region_(clamp_to_view(casters, visible)),
      hearths_(shadowed_hearths(lights.hearths())),
      points_per_hearth_(points_per_hearth(hearths_.size(), sample_count)),
      sky_directions_(sky_directions(sample_count)),
      hearth_points_(sample_hearths(hearths_, points_per_hearth_)),
      sun_(1024, directional_matrices(sun_directions(lights.sun, sample_count), region_, casters)),
      sky_(384, directional_matrices(sky_directions_, region_, casters)),
      hearth_(hearths_.size() <= 4 ? 256 : 128, cube_map_matrices(hearth_points_)),
      hearth_table_({1 + points_per_hearth_, std::max(static_cast<int>(hearths_.size()), 1)}, gl::Format::rgba32f) {
    upload_hearths();
    const bool has_moving_casters = std::ranges::any_of(geometry.batches(), [](const WorldGeometry::DrawBatch& batch) {
        return batch.kind == WorldGeometry::SurfaceKind::solid && batch.animation;
    });
    for (MapArray* array : {&sun_, &sky_, &hearth_}) {
        if (!array->to_clip.empty())
            geometry.set_detail(
                [&](const Prop& /*prop*/, const Sphere& bounds) { return caster_error(*array, bounds); });
        if (has_moving_casters) array->static_maps = make_depth_array(array->maps.size().width, array->to_clip.size());
        draw_static_casters(geometry, *array);
    }
}

void ShadowMaps::upload_hearths() {
    std::vector<glm::vec4> texels;
    auto point = hearth_points_.begin();
    for (const Hearth& hearth : hearths_) {
        texels.emplace_back(hearth.position, 1 / hearth.radius);
        texels.insert(texels.end(), point, point + points_per_hearth_);
        point += points_per_hearth_;
    }
    if (!texels.empty()) hearth_table_.upload(texels);
}

void ShadowMaps::draw_static_casters(const WorldGeometry& geometry, const MapArray& array, int first_layer,
                                     int end_layer) {
    for (int layer = first_layer; layer < std::min(end_layer, static_cast<int>(array.to_clip.size())); ++layer) {
        const gl::Framebuffer target(array.static_maps ? *array.static_maps : array.maps, layer);
        target.clear_depth();
        draw_casters(geometry, false, target, array.to_clip[layer]);
    }
}

/// Half a texel. A caster far outside the region may be coarser, since its shadow is that much softer when it arrives.
double ShadowMaps::caster_error(const MapArray& array, const Sphere& bounds) const {
    const auto gap_to = [&](const Vec3& center, double radius) {
        return std::max(glm::distance(bounds.center, center) - bounds.radius - radius, 0.0);
    };
    const double resolution = array.maps.size().width;
    if (&array == &hearth_) {
        double nearest = infinity;
        for (const Hearth& hearth : hearths_)
            nearest = std::min(nearest, std::max(gap_to(hearth.position, 0), hearth.radius));
        return nearest / resolution;
    }
    const double radius = enclosing_radius(region_);
    return (radius + 4 * gap_to(region_.center(), radius)) / resolution;
}

double ShadowMaps::finest_caster_error(const Sphere& bounds) const {
    return std::min(caster_error(sun_, bounds), caster_error(hearth_, bounds));
}

void ShadowMaps::draw_casters(const WorldGeometry& geometry, bool moving, const gl::Framebuffer& target,
                              const glm::mat4& to_clip) {
    for (const WorldGeometry::DrawBatch& batch : geometry.batches()) {
        if (batch.kind != WorldGeometry::SurfaceKind::solid || batch.animation.has_value() != moving) continue;
        const gl::Uniforms uniforms = batch.uniforms() + gl::Uniforms{{"origin", glm::vec3(0)}, {"to_clip", to_clip}};
        gl::draw({target, geometry.depth_program(batch), batch.mesh, uniforms, gl::BlendMode::none,
                  gl::DepthMode::test_and_write, 1});
    }
}

void ShadowMaps::update(const WorldGeometry& geometry, const std::vector<Hearth>& hearths) {
    const std::vector<Hearth> before = std::exchange(hearths_, shadowed_hearths(hearths));
    hearth_points_ = sample_hearths(hearths_, points_per_hearth_);
    hearth_.to_clip = cube_map_matrices(hearth_points_);
    upload_hearths();
    const int layers = 6 * points_per_hearth_;
    for (int index = 0; index < std::ssize(hearths_); ++index) {
        if (hearths_[index].position != before[index].position)
            draw_static_casters(geometry, hearth_, index * layers, (index + 1) * layers);
    }
    for (const MapArray* array : {&sun_, &sky_, &hearth_}) {
        for (int layer = 0; array->static_maps && layer < static_cast<int>(array->to_clip.size()); ++layer) {
            const gl::Framebuffer target(array->maps, layer);
            target.copy_depth(gl::Framebuffer(*array->static_maps, layer));
            draw_casters(geometry, true, target, array->to_clip[layer]);
        }
    }
}

gl::Uniforms ShadowMaps::uniforms(const glm::ivec4& samples) const {
    const auto pack_columns = [&](const std::vector<glm::vec4>& items, int count) {
        std::vector<glm::mat4> matrices(items.empty() ? 0 : count);
        for (int index = 0; index < static_cast<int>(matrices.size()); ++index) {
            for (int column = 0; column < 4; ++column) matrices[index][column] = items[samples[column] * count + index];
        }
        return matrices;
    };
    const std::vector<glm::mat4>& sun = sun_.to_clip;
    const double radius = enclosing_radius(region_);
    return {{"sample_indices", glm::vec4(samples)},
            {"receiver_sphere", glm::vec4(region_.center(), 1 / radius)},
            {"caster_sphere", glm::vec4(casters_.center(), 1 / enclosing_radius(casters_))},
            {"sun_maps", &sun_.maps},
            {"sun_matrices", std::vector{sun[samples[0]], sun[samples[1]], sun[samples[2]], sun[samples[3]]}},
            {"sun_texel_size", static_cast<float>(2 * radius / sun_.maps.size().width)},
            {"sky_maps", &sky_.maps},
            {"sky_directions", pack_columns(sky_directions_, sky_light_samples)},
            {"sky_texel_size", static_cast<float>(2 * radius / sky_.maps.size().width)},
            {"hearth_maps", &hearth_.maps},
            {"hearth_table", &hearth_table_},
            {"hearth_points",
             pack_columns(hearths_.size() == 1 ? hearth_points_ : std::vector<glm::vec4>(), hearth_light_samples)}};
}

}  // namespace plume
