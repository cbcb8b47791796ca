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
std::vector<glm::vec4> hemisphere_directions(int sample_count) {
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

/// Orthographic projections. So that 16 bits are enough, casters far from the region are clamped to the ends of the
/// depth range.
std::vector<glm::mat4> directional_matrices(const std::vector<glm::vec4>& directions, const Bounds& region,
                                            const Bounds& casters) {
    const auto row = [](const Vec3& axis, const Bounds& box) {
        return glm::dvec4(axis, -glm::dot(axis, box.center())) / enclosing_radius(box);
    };
    const Bounds near_region = region.padded(4 * enclosing_radius(region));
    const Bounds depth_range = enclosing_radius(casters) < enclosing_radius(near_region) ? casters : near_region;
    std::vector<glm::mat4> views;
    for (const glm::vec4& direction : directions) {
        const Vec3 light = glm::normalize(Vec3(direction));
        const Vec3 tangent = tangent_to(light);
        views.emplace_back(glm::transpose(glm::dmat4(row(tangent, region), row(glm::cross(light, tangent), region),
                                                     row(-light, depth_range), glm::dvec4(0, 0, 0, 1))));
    }
    return views;
}

/// The part of `casters` that is within `visible`, or else the part nearest to it.
Bounds clamp_to_view(const Bounds& casters, const Bounds& visible) {
    const Vec3 center = glm::clamp(visible.center(), casters.min, casters.max);
    return {glm::max(casters.min, center - 0.5 * visible.size()), glm::min(casters.max, center + 0.5 * visible.size())};
}

/// Points that are spread evenly through a ball, in an order that has nothing to do with that of the lights' points.
glm::vec3 jitter_of(int sample) {
    const int rank = sample * 5 % world_samples;
    const double height = 2 * (rank + 0.5) / world_samples - 1;
    const Vec2 across = golden_angle_point(rank) * glm::sqrt(1 - height * height);
    return Vec3(across.x, height, across.y) * (rank % 2 == 0 ? 0.8 : 0.5);
}

}  // namespace

ShadowMaps::ShadowMaps(WorldGeometry& geometry, const Bounds& casters, const Bounds& visible, const Lights& lights,
                       ShadowMapFactory make_maps)
    : region_(clamp_to_view(casters, visible)),
      hearths_(shadowed_hearths(lights.at(0).hearths())),
      points_per_hearth_(points_per_hearth(hearths_.size(), world_samples)),
      sky_directions_(hemisphere_directions(world_samples)),
      hearth_points_(sample_hearths(hearths_, points_per_hearth_)),
      sun_{1024, directional_matrices(sun_directions(lights.sun, world_samples), region_, casters)},
      sky_{384, directional_matrices(sky_directions_, region_, casters)},
      hearth_{hearths_.size() <= 4 ? 256 : 128, cube_map_matrices(hearth_points_)},
      hearth_table_({1 + points_per_hearth_, std::max(static_cast<int>(hearths_.size()), 1)}, gl::Format::rgba32f),
      has_moving_casters_(std::ranges::any_of(
          geometry.batches(), [](const WorldGeometry::DrawBatch& batch) { return batch.casts_shadows(true); })) {
    upload_hearths();
    for (MapArray* array : {&sun_, &sky_, &hearth_}) {
        if (!array->to_clip.empty())
            geometry.set_detail(
                [&](const Prop& /*prop*/, const Sphere& bounds) { return caster_error(*array, bounds); });
        array->maps = make_maps(array->resolution, array->to_clip.size(), has_moving_casters_);
        array->maps->draw_static_casters(geometry, array->to_clip, 0);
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

/// Half a texel. A caster far outside the region may be coarser, since its shadow is that much softer when it arrives.
double ShadowMaps::caster_error(const MapArray& array, const Sphere& bounds) const {
    const auto gap_to = [&](const Vec3& center, double radius) {
        return std::max(glm::distance(bounds.center, center) - bounds.radius - radius, 0.0);
    };
    const double resolution = array.resolution;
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

void ShadowMaps::update(const WorldGeometry& geometry, const std::vector<Hearth>& hearths) {
    const std::vector<Hearth> before = std::exchange(hearths_, shadowed_hearths(hearths));
    hearth_points_ = sample_hearths(hearths_, points_per_hearth_);
    hearth_.to_clip = cube_map_matrices(hearth_points_);
    upload_hearths();
    const int layers = 6 * points_per_hearth_;
    for (int index = 0; index < std::ssize(hearths_); ++index) {
        if (hearths_[index].position != before[index].position)
            hearth_.maps->draw_static_casters(
                geometry, std::span(hearth_.to_clip).subspan(static_cast<size_t>(index) * layers, layers),
                index * layers);
    }
    if (!has_moving_casters_) return;
    for (MapArray* array : {&sun_, &sky_, &hearth_}) array->maps->draw_moving_casters(geometry, array->to_clip);
}

gl::Uniforms ShadowMaps::uniforms() const {
    const double width = 2 * enclosing_radius(region_);
    return {sun_.maps->uniform("sun_maps"),
            sky_.maps->uniform("sky_maps"),
            hearth_.maps->uniform("hearth_maps"),
            {"sun_texel_size", static_cast<float>(width / sun_.resolution)},
            {"sky_texel_size", static_cast<float>(width / sky_.resolution)},
            {"hearth_count", static_cast<int>(hearths_.size())},
            {"hearth_table", &hearth_table_}};
}

gl::Uniforms ShadowMaps::sample_uniforms(int sample) const {
    const auto share = [sample]<class Item>(const std::vector<Item>& items, ptrdiff_t count) {
        return std::vector<Item>(items.begin() + sample * count, items.begin() + (sample + 1) * count);
    };
    return {{"sample_index", static_cast<float>(sample)},
            {"sample_jitter", jitter_of(sample)},
            {"sun_matrix", sun_.to_clip[sample]},
            {"sky_matrices", share(sky_.to_clip, sky_light_samples)},
            {"sky_directions", share(sky_directions_, sky_light_samples)},
            {"hearth_points", share(hearth_points_, hearths_.size() == 1 ? hearth_light_samples : 0)}};
}

}  // namespace plume
