#include "render/passes/world_pass.h"

#include <algorithm>

#include "render/shaders.h"
#include "render/world_uniforms.h"
#include "splat/framing.h"

namespace plume {
namespace {

using Role = Geometry::Role;

/// At this size the samples take 1 GiB in one texture, which is as much as drivers can be relied on to allocate.
constexpr size_t most_multisampled_pixels = 1 << 24;

/// The shadows of a sun at least this wide are blurred enough to be averaged over a 2 × 2 quad of pixels.
constexpr double soft_sun = 8;

/// In pixels. The samples lie on a rank-1 lattice, so no two share a row or a column.
glm::vec2 jitter_of(int sample, int count) {
    return (glm::vec2(sample, sample * 3 % count) + 0.5F) / static_cast<float>(count) - 0.5F;
}

/// For positions relative to the eye. A perspective has an infinite far plane, and a near plane as distant as the
/// empty `clearance` around the eye allows, which keeps the depths precise at any scale.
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

/// A lone sphere seen from outside, such as a planet, needs no shadow maps: its far side already faces away.
bool is_lone_sphere(const World& world, const Vec3& eye) {
    if (world.ground || world.snow || world.props.size() != 1) return false;
    const auto* sphere = std::get_if<Sphere>(&world.props[0].geometry);
    return sphere != nullptr &&
           glm::distance(Course(world.props[0].motion).at(0).to_local(eye), sphere->center) > sphere->radius;
}

/// The maps cover a few frame widths around the emitters and around the solid nearest to the camera.
std::optional<ShadowMaps> shadows_of(const Geometry& geometry, const Staging& staging, int sample_count) {
    const Vec3 eye = View(staging.camera, staging.size, 0).eye;
    if (!geometry.has(Role::solid) || is_lone_sphere(staging.world, eye)) return std::nullopt;
    Bounds bounds = moving_solids_reach(staging.world);
    Vec3 nearest(infinity);
    for (const Geometry::Piece& piece : geometry.pieces()) {
        if (piece.role != Role::solid) continue;
        for (const Facet& facet : piece.facets) {
            if (!piece.course) bounds.grow(facet.bounds());
            const Vec3 corner = piece.pose.to_world(facet.corners[0]);
            if (glm::distance(corner, eye) < glm::distance(nearest, eye)) nearest = corner;
        }
    }
    std::vector<VectorValue> emitters;
    for (const Cast& cast : staging.cast) emitters.push_back(cast.position);
    Bounds seen = Framing(staging.camera, staging.size, {nearest}).region();
    if (!emitters.empty()) seen.grow(Framing(staging.camera, staging.size, emitters).region());
    return ShadowMaps(geometry, bounds, seen.padded(largest(seen.size())), staging.world.lights, sample_count);
}

World shown_world(const Staging& staging) {
    World world = staging.world;
    if (staging.matte && staging.matte->ground == Showing::hidden) {
        world.ground.reset();
        world.snow.reset();
    }
    return world;
}

Switches surface_switches(std::span<const Solid> surfaces) {
    return {{"MOTTLE", std::ranges::any_of(surfaces, [](const Solid& solid) { return solid.mottle > 0; })},
            {"GLOSS", std::ranges::any_of(surfaces, [](const Solid& solid) { return solid.gloss > 0; })}};
}

}  // namespace

/// The shader variants for one config.
struct WorldPass::Programs {
    WorldRecipe recipe;
    std::optional<gl::Program> solid, ground, blanket;
    gl::Program resolve;
};

WorldPass::WorldPass(const Staging& staging)
    : world_(shown_world(staging)),
      matte_(staging.matte),
      light_samples_(staging.camera.is_still() && world_.is_still() ? fine_samples : quick_samples),
      geometry_(world_),
      shadows_(shadows_of(geometry_, staging, light_samples_)),
      settings_(world_uniforms(staging)),
      depth_(load_program("geometry.vert", "depth.frag")),
      layers_(staging.size) {
    if (!matte_) sky_.emplace(staging);
    if (geometry_.has(Role::pane)) glass_ = load_program("geometry.vert", "glass.frag", {}, settings_);
    if (world_.snow) snow_.emplace(world_.snow->dusting);
    if (world_.ground && world_.ground->file) {
        settings_.push_back({"albedo_texture", &ground_picture_.emplace(gl::Texture::picture(*world_.ground->file->image))});
        settings_.push_back({"tile_size", static_cast<float>(world_.ground->tile_size)});
    }
}

WorldPass::~WorldPass() = default;

void WorldPass::set_snow(const SnowCover* cover) {
    if (snow_ && snow_->set(cover)) drawn_.reset();
}

WorldRecipe WorldPass::recipe_for(WorldQuality best, const WorldLight& light) const {
    // A supersampled G-buffer is drawn once for all frames, so it has every channel that a frame may need.
    const bool has_glass = glass_.has_value();
    if (best == WorldQuality::fine && light_samples_ == fine_samples) return {best, true, true, has_glass};
    const bool is_draft = best == WorldQuality::draft || gl::Texture::most_samples() < quick_samples ||
                          light.view.size.area() > most_multisampled_pixels;
    return {is_draft ? WorldQuality::draft : WorldQuality::quick, light.shadow.has_value(), !light.fires.empty(),
            has_glass};
}

/// For a world that is shaded once per pixel: each pixel of a 2 × 2 quad takes a different shadow sample.
gl::Uniforms WorldPass::shared_shadows() const {
    if (!shadows_) return {};
    return shadows_->uniforms(light_samples_ == fine_samples ? glm::ivec4(0, 2, 5, 7) : glm::ivec4(0, 1, 2, 3));
}

const WorldPass::Programs& WorldPass::programs_for(const WorldRecipe& recipe) {
    const auto known = std::ranges::find(programs_, recipe, &Programs::recipe);
    if (known != programs_.end()) return *known;

    const Switches common{
        {"ACCUMULATE", recipe.quality == WorldQuality::fine}, {"SMOKE", recipe.smoke}, {"FIRE", recipe.fire}};
    // A supersampled world is drawn once, so hitting the driver's shader cache gains more than inlined constants.
    const gl::Uniforms constants = recipe.quality == WorldQuality::fine ? gl::Uniforms{} : settings_ + shared_shadows();
    const auto solid_program = [&](Showing Matte::*part, const Switches& own) {
        const Switches light{{"SHADOWS", shadows_.has_value()},
                             {"SOFT_SUN", world_.lights.sun.softness >= soft_sun},
                             {"HEARTH", shadows_ && world_.lights.hearth},
                             {"SNOW", snow_.has_value()},
                             {"HOLDOUT", matte_ && (*matte_).*part == Showing::holdout}};
        return load_program("geometry.vert", "solid.frag", common + light + own, constants);
    };
    const Switches resolving{
        {"MULTISAMPLE", recipe.quality == WorldQuality::quick}, {"GLASS", recipe.glass}, {"MATTE", matte_.has_value()}};
    Programs programs{.recipe = recipe, .resolve = load_program("fullscreen.vert", "resolve.frag", common + resolving)};
    std::vector<Solid> solids;
    for (const Prop& prop : world_.props) {
        if (const auto* solid = std::get_if<Solid>(&prop.material)) solids.push_back(*solid);
    }
    if (!solids.empty()) programs.solid = solid_program(&Matte::solids, surface_switches(solids));
    if (const std::optional<Ground>& ground = world_.ground) {
        programs.ground = solid_program(
            &Matte::ground, surface_switches({&ground->surface, 1}) + Switches{{"TEXTURED", ground->file.has_value()}});
    }
    if (snow_) programs.blanket = solid_program(&Matte::ground, {{"SNOW_MESH", true}});
    return programs_.emplace_back(std::move(programs));
}

/// Depth only if `programs` is null. What is likely to be nearest comes first, to reduce overdraw.
void WorldPass::draw_solids(const Stroke& stroke, const View& view, const Programs* programs) const {
    const auto draw_pieces = [&](Role role, const std::optional<gl::Program> Programs::*program, int setback,
                                 bool unclipped) {
        for (const Geometry::Piece& piece : geometry_.pieces()) {
            if (piece.role != role) continue;
            gl::draw({stroke.target, programs != nullptr ? *(programs->*program) : depth_, piece.mesh,
                      stroke.uniforms + piece.uniforms(), stroke.blending, stroke.depth, setback, unclipped,
                      view.perspective && piece.shows_only_fronts(view.eye)});
        }
    };
    const auto draw_snow = [&](const gl::Mesh& mesh, int setback, bool unclipped) {
        gl::draw({stroke.target, programs != nullptr ? *programs->blanket : depth_, mesh,
                  stroke.uniforms + gl::Uniforms{{"model", glm::mat4(1)}}, stroke.blending, stroke.depth, setback,
                  unclipped});
    };
    // The lower part of an orthographic view may start under the ground, and would see the sky through it.
    const bool extend_ground =
        world_.ground && !view.perspective && view.forward.y < 0 && view.eye.y > world_.ground->height;
    if (snow_) draw_snow(snow_->caps(), 0, false);
    draw_pieces(Role::solid, &Programs::solid, 0, false);
    if (snow_) draw_snow(snow_->blanket(), 2, extend_ground);
    draw_pieces(Role::endless_solid, &Programs::solid, 1, false);
    draw_pieces(Role::ground, &Programs::ground, 2, extend_ground);
}

void WorldPass::draw_panes(const Stroke& stroke, const gl::Program& program) const {
    for (const Geometry::Piece& piece : geometry_.pieces()) {
        if (piece.role != Role::pane) continue;
        gl::draw(
            {stroke.target, program, piece.mesh, stroke.uniforms + piece.uniforms(), stroke.blending, stroke.depth});
    }
}

void WorldPass::add_samples(const View& view, const Programs& programs, const gl::Uniforms& uniforms) const {
    using gl::Blending;
    using gl::Depth;
    const WorldSamples& samples = *samples_;
    const Stroke depths{samples.depth_only(), uniforms, Blending::none, Depth::test_and_write};
    samples.depth_only().clear_depth();
    if (programs.recipe.quality == WorldQuality::fine) {
        // A depth pre-pass, so that only visible surfaces are accumulated.
        draw_solids(depths, view, nullptr);
        draw_solids({samples.solids(), uniforms, Blending::sum_and_max, Depth::test}, view, &programs);
    } else {
        draw_solids({samples.solids(), uniforms, Blending::none, Depth::test_and_write}, view, &programs);
    }
    if (!glass_) return;
    draw_panes({samples.all_panes(), uniforms, Blending::sum_and_max, Depth::test}, *glass_);
    draw_panes(depths, depth_);
    draw_panes({samples.front_panes(), uniforms, Blending::sum_and_max, Depth::test}, *glass_);
}

void WorldPass::draw_layers(const View& view, const WorldRecipe& recipe) {
    const Programs& programs = programs_for(recipe);
    if (!samples_ || samples_->recipe() != recipe) samples_.emplace(view.size, recipe);
    samples_->clear();

    double clearance = geometry_.clearance(view.eye);
    if (snow_) clearance = std::max(clearance - snow_->deepest(), 0.0);
    const gl::Uniforms common = settings_ + camera_uniforms(view) + (snow_ ? snow_->uniforms() : gl::Uniforms{});
    const auto add = [&](const gl::Uniforms& shadows, glm::vec2 jitter) {
        const gl::Uniforms own{{"origin", glm::vec3(view.eye)}, {"to_clip", to_clip(view, clearance, jitter)}};
        add_samples(view, programs, common + own + shadows);
    };
    if (recipe.quality == WorldQuality::fine) {
        for (int sample = 0; sample < fine_samples; ++sample) {
            add(shadows_ ? shadows_->uniforms(glm::ivec4(sample)) : gl::Uniforms{}, jitter_of(sample, fine_samples));
        }
    } else {
        add(shared_shadows(), glm::vec2(0));
    }

    gl::Uniforms sky;
    if (sky_) sky.push_back({"sky", &sky_->draw(view, recipe.quality == WorldQuality::fine)});
    layers_.recipe = recipe;
    gl::draw({layers_.target(), programs.resolve, screen_, samples_->uniforms() + sky});
    if (recipe.quality == WorldQuality::fine) samples_.reset();  // they are large, and seldom needed again
}

bool WorldPass::draw(const WorldLight& light, double time, WorldQuality best) {
    const bool props_move =
        std::ranges::any_of(geometry_.pieces(), [](const auto& piece) { return bool(piece.course); });
    const Picture wanted{light.view, props_move ? time : 0, recipe_for(best, light)};
    if (drawn_ == wanted) return false;
    geometry_.arrange(wanted.view, wanted.time);
    if (shadows_ && shadows_time_ != wanted.time) shadows_->follow(geometry_);
    shadows_time_ = wanted.time;
    draw_layers(wanted.view, wanted.recipe);
    drawn_ = wanted;
    return true;
}

}  // namespace plume
