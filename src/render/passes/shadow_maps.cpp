#include "render/passes/shadow_maps.h"

#include "core/portable_math.h"
#include "render/shaders.h"

namespace plume {
namespace {

/// For each sample, as in shaders/shadows.glsl.
constexpr int sky_beams = 4;
constexpr int hearth_sparks = 2;

/// Points that cover the unit circle evenly, however many are taken.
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

/// Even over the upper hemisphere, and so that each sample's beams run from low to high.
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

/// Points of an upright spindle, like a flame.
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

/// The part of `solids` that is within `seen`, or else the part nearest to it.
Bounds part_within(const Bounds& solids, const Bounds& seen) {
    const Vec3 center = glm::clamp(seen.center(), solids.low, solids.high);
    return {glm::max(solids.low, center - 0.5 * seen.size()), glm::min(solids.high, center + 0.5 * seen.size())};
}

}  // namespace

ShadowMaps::Beams::Beams(std::vector<glm::vec4> towards_light, int side, const Bounds& region, const Bounds& solids)
    : directions(std::move(towards_light)),
      maps(gl::Texture::array({side, side}, static_cast<int>(directions.size()), gl::Format::depth,
                              gl::Sampling::shadow)) {
    const double radius = 0.51 * glm::length(region.size());
    const double depth = 0.51 * glm::length(solids.size());
    texel = static_cast<float>(2 * radius / side);
    for (const glm::vec4& direction : directions) {
        const Vec3 light = glm::normalize(Vec3(direction));
        const auto row = [](const Vec3& axis, const Vec3& zero) { return glm::dvec4(axis, -glm::dot(axis, zero)); };
        to_clip.emplace_back(
            glm::transpose(glm::dmat4(row(tangent_to(light) / radius, region.center()),
                                      row(glm::cross(light, tangent_to(light)) / radius, region.center()),
                                      row(-light / depth, solids.center()), glm::dvec4(0, 0, 0, 1))));
    }
}

ShadowMaps::ShadowMaps(const gl::Mesh& solids, Bounds bounds, const Lights& lights, const Bounds& seen,
                       int sample_count)
    : region_(part_within(bounds, seen)),
      sun_(sun_directions(lights.sun, sample_count), 1024, region_, bounds),
      sky_(sky_directions(sample_count), 384, region_, bounds),
      sparks_(sparks_of(lights.hearth, sample_count * hearth_sparks)),
      hearth_maps_(gl::Texture::array({256, 256}, std::max(1, 6 * static_cast<int>(sparks_.size())), gl::Format::depth,
                                      gl::Sampling::shadow)) {
    const gl::Program program = load_program("geometry.vert", "depth.frag");
    const auto draw_map = [&](const gl::Texture& maps, int layer, const glm::mat4& to_clip) {
        const gl::Target target(maps, layer);
        target.clear_depth();
        gl::draw({target,
                  program,
                  solids,
                  {{"origin", glm::vec3(0)}, {"to_clip", to_clip}},
                  gl::Blending::none,
                  gl::Depth::test_and_write,
                  1});
    };
    for (const Beams* beams : {&sun_, &sky_}) {
        for (size_t layer = 0; layer < beams->to_clip.size(); ++layer) {
            draw_map(beams->maps, static_cast<int>(layer), beams->to_clip[layer]);
        }
    }
    for (int layer = 0; layer < 6 * static_cast<int>(sparks_.size()); ++layer) {
        draw_map(hearth_maps_, layer, cube_face(sparks_[layer / 6], layer % 6));
    }
}

gl::Uniforms ShadowMaps::uniforms(int sample) const {
    const auto part = [sample](const auto& items, ptrdiff_t count) {
        return items.empty() ? items
                             : std::vector(items.begin() + sample * count, items.begin() + (sample + 1) * count);
    };
    return {{"sample_index", sample},
            {"sun_maps", &sun_.maps},
            {"sun_beam", sun_.to_clip[sample]},
            {"sun_texel", sun_.texel},
            {"sky_maps", &sky_.maps},
            {"sky_beam", part(sky_.to_clip, sky_beams)},
            {"sky_direction", part(sky_.directions, sky_beams)},
            {"sky_texel", sky_.texel},
            {"hearth_maps", &hearth_maps_},
            {"hearth_spark", part(sparks_, hearth_sparks)}};
}

}  // namespace plume
