#include "render/passes/world_pass.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "render/shaders.h"
#include "splat/framing.h"

namespace plume {
namespace {

using gl::Format;

/// As in shaders/camera.glsl.
constexpr float endless = 1e9F;

/// In pixels. The samples lie on a rank-1 lattice, so no two share a row or a column.
glm::vec2 jitter_of(int sample, int count) {
    return (glm::vec2(sample, sample * 3 % count) + 0.5F) / static_cast<float>(count) - 0.5F;
}

/// For points that are measured from the eye. A perspective has no far limit, and its near limit is as far off as the
/// `clearance` round the eye allows, which keeps the depths precise at any scale.
glm::mat4 to_clip(const View& view, double clearance, glm::vec2 jitter) {
    const glm::dvec4 w = view.perspective ? glm::dvec4(view.forward, 0) : glm::dvec4(0, 0, 0, 1);
    const double to_corner = glm::length(Vec3(view.size.width / 2.0, view.size.height / 2.0, view.focal_length));
    const double near = std::max(0.5 * clearance * view.focal_length / to_corner, view.near_depth());
    const double reach = 500 * std::max(clearance, view.height_at(1));
    const glm::dvec4 z = view.perspective ? glm::dvec4(view.forward, -2 * near) : glm::dvec4(view.forward / reach, -1);
    const glm::dvec4 x = glm::dvec4(view.right * view.focal_length, 0) + w * double{jitter.x};
    const glm::dvec4 y = glm::dvec4(view.down * view.focal_length, 0) + w * double{jitter.y};
    return glm::transpose(glm::dmat4(x * (2.0 / view.size.width), y * (2.0 / view.size.height), z, w));
}

gl::Uniforms light_uniforms(const World& world) {
    const Lights& lights = world.lights;
    std::vector<glm::vec4> places, colors;
    for (const PointLight& point : lights.points) {
        places.emplace_back(point.position, point.radius * point.radius);
        colors.emplace_back(point.color.rgb * point.intensity, 0);
    }
    return {
        {"towards_sun", glm::vec3(lights.sun.towards())},
        {"sun_light", glm::vec3(lights.sun.light())},
        {"sky_light", glm::vec3(lights.sky.rgb)},
        // Without a ground, undersides would be black.
        {"bounce_light", glm::vec3(world.ground ? world.ground_albedo() * lights.from_above() : 0.4 * lights.sky.rgb)},
        {"lamp_count", static_cast<int>(places.size())},
        {"lamp_places", places},
        {"lamp_lights", colors},
        {"hearth", lights.hearth ? glm::vec4(lights.hearth->position, 1 / lights.hearth->radius) : glm::vec4(0)}};
}

gl::Uniforms air_uniforms(const World& world) {
    const Sky sky = world.sky.value_or(Sky{.zenith = world.background, .horizon = world.background});
    const Hills hills = sky.hills.value_or(Hills{});
    return {{"zenith", glm::vec3(sky.zenith.rgb)},
            {"horizon", glm::vec3(sky.horizon.rgb)},
            {"clouds", static_cast<float>(sky.clouds)},
            {"cloud_color", glm::vec3(sky.cloud_color.rgb)},
            {"stars", static_cast<float>(sky.stars)},
            {"hill_height", glm::radians(static_cast<float>(hills.height))},
            {"hill_color", glm::vec3(hills.color.rgb)},
            {"tree_height", glm::radians(static_cast<float>(hills.trees))},
            {"haze_rate", world.haze ? static_cast<float>(1 / world.haze->distance) : 0.F},
            {"haze_color", glm::vec3(world.haze_color())}};
}

Switches sky_switches(const World& world) {
    if (!world.sky) return {};
    return {{"PICTURE", world.sky->file.has_value()},
            {"STARS", world.sky->stars > 0},
            {"CLOUDS", world.sky->clouds > 0},
            {"HILLS", world.sky->hills.has_value()},
            {"HAZE", world.haze.has_value()}};
}

/// Shadows are kept for a few widths of the picture round the emitters and round the solid nearest to the camera.
std::optional<ShadowMaps> shadows_of(const Geometry& geometry, const Facets& solids, const Staging& staging,
                                     int sample_count) {
    if (solids.empty()) return std::nullopt;
    const Vec3 eye = View(staging.camera, staging.size, 0).eye;
    Bounds bounds;
    Vec3 nearest = solids.front().corners[0];
    for (const Facet& facet : solids) {
        bounds.grow(facet.bounds());
        if (glm::distance(facet.corners[0], eye) < glm::distance(nearest, eye)) nearest = facet.corners[0];
    }
    std::vector<VectorValue> emitters;
    for (const Cast& cast : staging.cast) emitters.push_back(cast.position);
    Bounds seen = Framing(staging.camera, staging.size, {nearest}).region();
    if (!emitters.empty()) seen.grow(Framing(staging.camera, staging.size, emitters).region());
    return ShadowMaps(geometry.solids, bounds, staging.world.lights, seen.padded(largest(seen.size())), sample_count);
}

}  // namespace

WorldLayers::WorldLayers(Size size)
    : steady(size, Format::rgba16f),
      sunlit(size, Format::rgba16f),
      albedo(size, Format::rgba16f),
      normal(size, Format::rgba16f),
      depths(size, Format::rgba32f),
      glass(size, Format::rgba16f) {}

/// The outputs of shaders/solid.frag.
struct WorldPass::SolidSums {
    Size size;
    gl::Texture buffer{size, Format::depth};
    gl::Texture steady{size, Format::rgba16f}, sunlit{size, Format::rgba16f}, albedo{size, Format::rgba16f};
    gl::Texture normal{size, Format::rgba32f}, depth{size, Format::rgba32f};
    gl::Target depth_only{{}, &buffer};
    gl::Target target{{&steady, &sunlit, &albedo, &normal, &depth}, &buffer};
};

/// The outputs of shaders/glass.frag.
struct WorldPass::GlassSums {
    const SolidSums& solids;
    gl::Texture sheen{solids.size, Format::rgba16f}, cover{solids.size, Format::rgba32f};
    gl::Target target{{&sheen, &cover}, &solids.buffer};
};

WorldPass::WorldPass(const Staging& staging, const Facets& solids, int sample_count)
    : sample_count_(sample_count),
      geometry_(staging.world, View(staging.camera, staging.size, 0)),
      shadows_(shadows_of(geometry_, solids, staging, sample_count)),
      settings_(light_uniforms(staging.world) + air_uniforms(staging.world)),
      depth_(load_program("geometry.vert", "depth.frag")),
      sky_(load_program("screen.vert", "sky.frag", sky_switches(staging.world))),
      ground_(solid_program(staging.world, true)),
      solid_(solid_program(staging.world, false)),
      glass_(load_program("geometry.vert", "glass.frag")),
      resolve_(load_program("screen.vert", "resolve.frag", {{"GLASS", !geometry_.panes.empty()}})) {
    const World& world = staging.world;
    settings_.push_back({"gain", static_cast<float>(staging.post.gain())});
    if (world.ground) ground_height_ = world.ground->height;
    if (world.sky && world.sky->file) {
        settings_.push_back({"sky_picture", &sky_picture_.emplace(gl::Texture::picture(*world.sky->file->image))});
    }
    if (world.ground && world.ground->file) {
        settings_.push_back({"picture", &ground_picture_.emplace(gl::Texture::picture(*world.ground->file->image))});
        settings_.push_back({"tile_size", static_cast<float>(world.ground->tile_size)});
    }
}

gl::Program WorldPass::solid_program(const World& world, bool is_ground) const {
    const bool mottled_props = std::ranges::any_of(world.props, [](const Prop& prop) {
        const auto* solid = std::get_if<Solid>(&prop.material);
        return solid != nullptr && solid->mottle > 0;
    });
    return load_program("geometry.vert", "solid.frag",
                        {{"MOTTLE", is_ground ? world.ground && world.ground->surface.mottle > 0 : mottled_props},
                         {"PICTURE", is_ground && world.ground && world.ground->file},
                         {"SHADOWS", shadows_.has_value()},
                         {"HEARTH", shadows_ && world.lights.hearth}});
}

void WorldPass::add_solids(const View& view, const gl::Uniforms& uniforms, const SolidSums& sums) const {
    // The lower part of an orthographic view may start under the ground, and would see the sky through it.
    const bool extend_ground = !view.perspective && view.forward.y < 0 && view.eye.y > ground_height_;
    const auto draw_all = [&](const gl::Target& target, const gl::Program& solid, const gl::Program& ground,
                              gl::Blending blending, gl::Depth depth) {
        gl::draw({target, solid, geometry_.solids, uniforms, blending, depth});
        gl::draw({target, solid, geometry_.endless_solids, uniforms, blending, depth, 1});
        gl::draw({target, ground, geometry_.ground, uniforms, blending, depth, 2, extend_ground});
    };
    // Depths come first, so that only what is seen is shaded and summed.
    sums.depth_only.clear_depth();
    draw_all(sums.depth_only, depth_, depth_, gl::Blending::none, gl::Depth::test_and_write);
    draw_all(sums.target, solid_, ground_, gl::Blending::sum_and_max, gl::Depth::test);
}

void WorldPass::add_glass(const gl::Uniforms& uniforms, const GlassSums& all, const GlassSums& front) const {
    const gl::Mesh& panes = geometry_.panes;
    gl::draw({all.target, glass_, panes, uniforms, gl::Blending::sum_and_max, gl::Depth::test});
    gl::draw({all.solids.depth_only, depth_, panes, uniforms, gl::Blending::none, gl::Depth::test_and_write});
    gl::draw({front.target, glass_, panes, uniforms, gl::Blending::sum_and_max, gl::Depth::test});
}

void WorldPass::draw(const View& view, const WorldLayers& layers) const {
    const SolidSums sums{view.size};
    const glm::vec4 nothing(0, 0, 0, -endless);
    sums.target.clear_colors(nothing);
    std::vector<std::unique_ptr<GlassSums>> glass;
    while (!geometry_.panes.empty() && glass.size() < 2) {
        glass.emplace_back(new GlassSums{sums})->target.clear_colors(nothing);
    }

    const double clearance = geometry_.all.empty() ? 0 : geometry_.clearance(view.eye);
    for (int sample = 0; sample < sample_count_; ++sample) {
        const glm::vec2 jitter = jitter_of(sample, sample_count_);
        const gl::Uniforms uniforms =
            settings_ + camera_uniforms(view) + (shadows_ ? shadows_->uniforms(sample) : gl::Uniforms{}) +
            gl::Uniforms{{"origin", glm::vec3(view.eye)}, {"to_clip", to_clip(view, clearance, jitter)}};
        add_solids(view, uniforms, sums);
        if (!glass.empty()) add_glass(uniforms, *glass[0], *glass[1]);
    }

    const gl::Surface sky(view.size, Format::rgba16f);
    gl::draw({sky.target, sky_, screen_, settings_ + camera_uniforms(view)});
    gl::Uniforms inputs{{"sky", &sky.texture},
                        {"steady_sum", &sums.steady},
                        {"sunlit_sum", &sums.sunlit},
                        {"albedo_sum", &sums.albedo},
                        {"normal_sum", &sums.normal},
                        {"depth_sum", &sums.depth},
                        {"sample_count", static_cast<float>(sample_count_)}};
    if (!glass.empty()) {
        inputs = inputs + gl::Uniforms{{"all_sheen_sum", &glass[0]->sheen},
                                       {"all_cover_sum", &glass[0]->cover},
                                       {"front_sheen_sum", &glass[1]->sheen},
                                       {"front_cover_sum", &glass[1]->cover}};
    }
    const gl::Target target(
        {&layers.steady, &layers.sunlit, &layers.albedo, &layers.normal, &layers.depths, &layers.glass});
    gl::draw({target, resolve_, screen_, inputs});
}

}  // namespace plume
