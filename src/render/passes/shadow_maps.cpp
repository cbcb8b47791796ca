#include "render/passes/shadow_maps.h"

#include <algorithm>

#include "core/portable_math.h"
#include "render/shaders.h"

namespace plume {
namespace {

/// Light samples for each sample of the world. shaders/shadows.glsl must agree.
constexpr int sky_beams = 4;
constexpr int hearth_sparks = 2;

/// Points a golden angle apart, which cover the unit circle evenly however many are taken.
Vec2 golden_turn(int index) {
    const double turns = 0.3819660113 * index;
    return {portable::cos_turns(turns), portable::sin_turns(turns)};
}

std::vector<glm::vec4> sun_directions(const Sun& sun, int count) {
    const Vec3 middle = sun.towards();
    const Vec3 across = tangent_to(middle);
    std::vector<glm::vec4> directions;
    for (int index = 0; index < count; ++index) {
        const Vec2 offset =
            golden_turn(index) * glm::sqrt((index + 0.5) / count) * portable::sin_turns(sun.softness / 720);
        directions.emplace_back(glm::normalize(middle + offset.x * across + offset.y * glm::cross(middle, across)), 0);
    }
    return directions;
}

/// Uniform over the upper hemisphere, and stratified so that each world sample gets directions from low to high.
std::vector<glm::vec4> sky_directions(int sample_count) {
    std::vector<glm::vec4> directions;
    for (int index = 0; index < sample_count * sky_beams; ++index) {
        const int rank = index % sky_beams * sample_count + index / sky_beams;
        const double height = (rank + 0.5) / (sample_count * sky_beams);
        const Vec2 level = golden_turn(rank) * glm::sqrt(1 - height * height);
        directions.emplace_back(level.x, height, level.y, 0);
    }
    return directions;
}

/// Points on an upright ellipsoid, like a flame. w is the near plane of each point's cube map.
std::vector<glm::vec4> sparks_of(const std::optional<Hearth>& hearth, int count) {
    std::vector<glm::vec4> sparks;
    for (int index = 0; hearth && index < count; ++index) {
        const double height = 2 * (index + 0.5) / count - 1;
        const Vec2 level = 0.6 * golden_turn(index) * glm::sqrt(1 - height * height);
        sparks.emplace_back(hearth->position + hearth->radius * Vec3(level.x, height, level.y), 0.25 * hearth->radius);
    }
    return sparks;
}

glm::mat4 cube_face(const glm::vec4& spark, int face) {
    const int axis = face / 2;
    glm::mat4 to_clip(0);
    to_clip[(axis + 1) % 3].x = 1;
    to_clip[(axis + 2) % 3].y = 1;
    to_clip[axis].z = to_clip[axis].w = face % 2 == 0 ? 1 : -1;
    to_clip[3] = to_clip * glm::vec4(-glm::vec3(spark), 0) - glm::vec4(0, 0, 2 * spark.w, 0);
    return to_clip;
}

std::vector<glm::mat4> cube_views(const std::vector<glm::vec4>& sparks) {
    std::vector<glm::mat4> views;
    for (const glm::vec4& spark : sparks) {
        for (int face = 0; face < 6; ++face) views.push_back(cube_face(spark, face));
    }
    return views;
}

double enclosing_radius(const Bounds& box) {
    return 0.51 * glm::length(box.size());
}

/// Orthographic projections. `sky_shadow_test` in shaders/shadows.glsl derives the same ones.
std::vector<glm::mat4> beam_views(const std::vector<glm::vec4>& directions, const Bounds& region,
                                  const Bounds& solids) {
    const auto row = [](const Vec3& axis, const Bounds& box) {
        return glm::dvec4(axis, -glm::dot(axis, box.center())) / enclosing_radius(box);
    };
    std::vector<glm::mat4> views;
    for (const glm::vec4& direction : directions) {
        const Vec3 light = glm::normalize(Vec3(direction));
        const Vec3 across = tangent_to(light);
        views.emplace_back(glm::transpose(glm::dmat4(row(across, region), row(glm::cross(light, across), region),
                                                     row(-light, solids), glm::dvec4(0, 0, 0, 1))));
    }
    return views;
}

gl::Texture depth_array(int side, size_t layers) {
    return gl::Texture::array({side, side}, std::max(1, static_cast<int>(layers)), gl::Format::depth,
                              gl::Sampling::shadow);
}

/// The part of `casters` that is within `visible`, or else the part nearest to it.
Bounds part_within(const Bounds& solids, const Bounds& seen) {
    const Vec3 center = glm::clamp(seen.center(), solids.low, solids.high);
    return {glm::max(solids.low, center - 0.5 * seen.size()), glm::min(solids.high, center + 0.5 * seen.size())};
}

}  // namespace

ShadowMaps::Stack::Stack(int side, std::vector<glm::mat4> views)
    : to_clip(std::move(views)), maps(depth_array(side, to_clip.size())) {}

ShadowMaps::ShadowMaps(const Geometry& geometry, const Bounds& solids, const Bounds& seen, const Lights& lights,
                       int sample_count)
    : solids_(solids),
      region_(part_within(solids, seen)),
      sky_directions_(sky_directions(sample_count)),
      sparks_(sparks_of(lights.hearth, sample_count * hearth_sparks)),
      program_(load_program("geometry.vert", "depth.frag")),
      sun_(1024, beam_views(sun_directions(lights.sun, sample_count), region_, solids)),
      sky_(384, beam_views(sky_directions_, region_, solids)),
      hearth_(256, cube_views(sparks_)) {
    const bool any_moves = std::ranges::any_of(geometry.pieces(), [](const Geometry::Piece& piece) {
        return piece.role == Geometry::Role::solid && piece.course;
    });
    for (Stack* stack : {&sun_, &sky_, &hearth_}) {
        if (any_moves) stack->of_still_solids = depth_array(stack->maps.size().width, stack->to_clip.size());
        for (int layer = 0; layer < static_cast<int>(stack->to_clip.size()); ++layer) {
            const gl::Target target(any_moves ? *stack->of_still_solids : stack->maps, layer);
            target.clear_depth();
            draw_casters(geometry, false, target, stack->to_clip[layer]);
        }
    }
}

void ShadowMaps::draw_casters(const Geometry& geometry, bool moving, const gl::Target& target,
                              const glm::mat4& to_clip) const {
    for (const Geometry::Piece& piece : geometry.pieces()) {
        if (piece.role != Geometry::Role::solid || piece.course.has_value() != moving) continue;
        const gl::Uniforms uniforms = piece.uniforms() + gl::Uniforms{{"origin", glm::vec3(0)}, {"to_clip", to_clip}};
        gl::draw({target, program_, piece.mesh, uniforms, gl::Blending::none, gl::Depth::test_and_write, 1});
    }
}

void ShadowMaps::follow(const Geometry& geometry) const {
    for (const Stack* stack : {&sun_, &sky_, &hearth_}) {
        for (int layer = 0; stack->of_still_solids && layer < static_cast<int>(stack->to_clip.size()); ++layer) {
            const gl::Target target(stack->maps, layer);
            target.copy_depth(gl::Target(*stack->of_still_solids, layer));
            draw_casters(geometry, true, target, stack->to_clip[layer]);
        }
    }
}

gl::Uniforms ShadowMaps::uniforms(const glm::ivec4& samples) const {
    const auto columns = [&](const std::vector<glm::vec4>& items, int count) {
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
            {"caster_sphere", glm::vec4(solids_.center(), 1 / enclosing_radius(solids_))},
            {"sun_maps", &sun_.maps},
            {"sun_matrices", std::vector{sun[samples[0]], sun[samples[1]], sun[samples[2]], sun[samples[3]]}},
            {"sun_texel_size", static_cast<float>(2 * radius / sun_.maps.size().width)},
            {"sky_maps", &sky_.maps},
            {"sky_directions", columns(sky_directions_, sky_beams)},
            {"sky_texel_size", static_cast<float>(2 * radius / sky_.maps.size().width)},
            {"hearth_maps", &hearth_.maps},
            {"hearth_points", columns(sparks_, hearth_sparks)}};
}

}  // namespace plume
