#include "render/world/world_pass.h"

#include <algorithm>

#include "raster/frame_passes.h"
#include "render/shaders.h"
#include "render/world/light_table.h"
#include "render/world/world_uniforms.h"
#include "splat/light/lighting_environment.h"
#include "stage/framing.h"
#include "stage/prop_geometry.h"

namespace plume {
namespace {

using SurfaceKind = WorldGeometry::SurfaceKind;

/// At this size the samples take 1 GiB in one texture, which is as much as drivers can be relied on to allocate.
constexpr size_t max_multisampled_pixels = 1 << 24;

/// The shadows of a sun at least this wide are blurred enough to be averaged over a 2 × 2 quad of pixels.
constexpr double soft_sun_degrees = 8;

/// How far a level of detail may move a surface in the image. A simplified mesh gets its normals from its own
/// triangles, and highlights show their error before the outline does.
double max_lod_error_pixels(const Prop& prop) {
    const auto* solid = std::get_if<SolidMaterial>(&prop.material);
    const bool has_highlights = solid == nullptr || solid->gloss > 0;
    return has_highlights && std::holds_alternative<Mesh>(prop.geometry) ? 0.0625 : 0.25;
}

/// In pixels. The samples lie on a rank-1 lattice, so no two share a row or a column.
glm::vec2 sample_jitter(int sample, int count) {
    return (glm::vec2(sample, sample * 3 % count) + 0.5F) / static_cast<float>(count) - 0.5F;
}

/// A lone sphere seen from outside, such as a planet, needs no shadow maps: its far side already faces away.
bool is_lone_sphere(const World& world, const Vec3& eye) {
    if (world.ground || world.snow || world.props.size() != 1) return false;
    const auto* sphere = std::get_if<Sphere>(&world.props[0].geometry);
    return sphere != nullptr &&
           glm::distance(AnimatedTransform(world.props[0].motion).at(0).to_local(eye), sphere->center) > sphere->radius;
}

/// The maps cover a few frame widths around the emitters and volumes, and around the solid nearest to the camera.
std::optional<ShadowMaps> make_shadow_maps(WorldGeometry& geometry, const RenderScene& scene, int sample_count) {
    const Vec3 eye = View(scene.camera, scene.size, 0).eye;
    if (!geometry.has(SurfaceKind::solid) || is_lone_sphere(scene.world, eye)) return std::nullopt;
    Bounds bounds = moving_caster_bounds(scene.world);
    Vec3 nearest(infinity);
    for (const WorldGeometry::DrawBatch& batch : geometry.batches()) {
        if (batch.kind != SurfaceKind::solid) continue;
        for (const WorldGeometry::Part& part : batch.parts) {
            if (!batch.animation) bounds.grow(part.bounds);
            for (size_t first = 0; first < part.triangles.indices.size(); first += 3) {
                const Vec3 corner =
                    batch.pose.to_world(part.triangles.vertices[part.triangles.indices[first]].position);
                if (glm::distance(corner, eye) < glm::distance(nearest, eye)) nearest = corner;
            }
        }
    }
    std::vector<VectorValue> emitters;
    for (const EmitterDrawInfo& emitter : scene.emitters) emitters.push_back(emitter.position);
    for (const Bounds& box : scene.simulated_volumes) emitters.emplace_back(box.center());
    for (const Prop& prop : scene.world.volumes) {
        const Bounds box = prop.volume()->bounds();
        if (!box.empty()) emitters.emplace_back(AnimatedTransform(prop.motion).at(0).to_world(box.center()));
    }
    Bounds visible = Framing(scene.camera, scene.size, {nearest}).region();
    if (!emitters.empty()) visible.grow(Framing(scene.camera, scene.size, emitters).region());
    return ShadowMaps(geometry, bounds, visible.padded(max_component(visible.size())), scene.world.lights.at(0),
                      sample_count);
}

World visible_world(const RenderScene& scene) {
    World world = scene.world;
    if (scene.matte && scene.matte->ground == Visibility::hidden) {
        world.ground.reset();
        world.snow.reset();
    }
    return world;
}

ShaderDefines material_defines(std::span<const SolidMaterial> materials) {
    return {{"MOTTLE", std::ranges::any_of(materials, [](const SolidMaterial& solid) { return solid.mottle > 0; })},
            {"GLOSS", std::ranges::any_of(materials, [](const SolidMaterial& solid) { return solid.gloss > 0; })}};
}

}  // namespace

/// The shader variants for one config.
struct WorldPass::Programs {
    GBufferConfig config;
    std::optional<gl::Program> solid, model, ground, blanket;
    gl::Program resolve;
};

WorldPass::WorldPass(const RenderScene& scene)
    : world_(visible_world(scene)),
      matte_(scene.matte),
      light_samples_(scene.camera.is_static() && world_.is_static() ? ssaa_samples : msaa_samples),
      geometry_(world_),
      shadows_(make_shadow_maps(geometry_, scene, light_samples_)),
      scene_uniforms_(world_uniforms(scene)),
      gbuffer_(scene.size) {
    if (!matte_) sky_.emplace(scene);
    if (scene.has_mesh_particles()) meshes_.emplace(scene);
    if (const PanoramaLight* panorama = world_.panorama_light())
        scene_uniforms_.push_back(
            {"reflections", &reflections_.emplace(gl::Texture::from_image(panorama->reflections))});
    if (geometry_.has(SurfaceKind::glass))
        glass_program_ =
            load_program("geometry.vert", "glass.frag", {{"PANORAMA", reflections_.has_value()}}, scene_uniforms_);
    if (world_.snow) snow_.emplace(world_.snow->dusting);
    if (world_.ground && world_.ground->file) {
        scene_uniforms_.push_back(
            {"albedo_texture", &ground_texture_.emplace(gl::Texture::from_image(*world_.ground->file->image))});
        scene_uniforms_.push_back({"tile_size", static_cast<float>(world_.ground->tile_size)});
    }
}

WorldPass::~WorldPass() = default;

void WorldPass::set_snow(const SnowCover* cover) {
    if (snow_ && snow_->update(cover)) cached_for_.reset();
}

GBufferConfig WorldPass::choose_config(WorldQuality max_quality, const DynamicLighting& light) const {
    // A supersampled G-buffer is drawn once for all frames, so it has every channel that a frame may need.
    const bool has_glass = glass_program_.has_value();
    if (max_quality == WorldQuality::supersampled && light_samples_ == ssaa_samples)
        return {max_quality, true, true, has_glass};
    const bool is_aliased = max_quality == WorldQuality::aliased || gl::Texture::max_samples() < msaa_samples ||
                            light.view.size.area() > max_multisampled_pixels;
    return {is_aliased ? WorldQuality::aliased : WorldQuality::multisampled, light.shadow || meshes_,
            !light.fires.empty(), has_glass};
}

/// For a world that is shaded once per pixel: each pixel of a 2 × 2 quad takes a different shadow sample.
gl::Uniforms WorldPass::quad_shadow_uniforms() const {
    if (!shadows_) return {};
    return shadows_->uniforms(light_samples_ == ssaa_samples ? glm::ivec4(0, 2, 5, 7) : glm::ivec4(0, 1, 2, 3));
}

const WorldPass::Programs& WorldPass::get_programs(const GBufferConfig& config) {
    const auto cached = std::ranges::find(programs_, config, &Programs::config);
    if (cached != programs_.end()) return *cached;

    const ShaderDefines common{{"ACCUMULATE", config.quality == WorldQuality::supersampled},
                               {"SMOKE", config.has_smoke},
                               {"FIRE", config.has_fire}};
    // A supersampled world is drawn once, so hitting the driver's shader cache gains more than inlined constants.
    gl::Uniforms constants =
        config.quality == WorldQuality::supersampled ? gl::Uniforms{} : scene_uniforms_ + quad_shadow_uniforms();
    if (world_.lights.moves())
        std::erase_if(constants,
                      [](const gl::Uniform& uniform) { return std::string_view(uniform.name) == "hearth_points"; });
    const auto solid_program = [&](Visibility Matte::*part, const ShaderDefines& extra,
                                   const char* shader = "solid.frag") {
        const ShaderDefines light_defines{{"SHADOWS", shadows_.has_value()},
                                          {"SOFT_SUN", world_.lights.sun.softness >= soft_sun_degrees},
                                          {"HEARTH", shadows_ && !world_.lights.hearths().empty()},
                                          {"MANY_HEARTHS", shadows_ && world_.lights.hearths().size() > 1},
                                          {"SNOW", snow_.has_value()},
                                          {"HOLDOUT", matte_ && (*matte_).*part == Visibility::holdout},
                                          {"CATCHER", matte_ && (*matte_).*part == Visibility::catcher},
                                          {"CATCHES_SOLIDS", matte_ && matte_->solids == Visibility::drawn},
                                          {"PANORAMA", reflections_.has_value()}};
        return load_program("geometry.vert", shader, common + light_defines + extra, constants);
    };
    const ShaderDefines resolve_defines{{"MULTISAMPLE", config.quality == WorldQuality::multisampled},
                                        {"GLASS", config.has_glass},
                                        {"MATTE", matte_.has_value()}};
    Programs programs{.config = config,
                      .resolve = load_program("fullscreen.vert", "resolve.frag", common + resolve_defines)};
    std::vector<SolidMaterial> solids;
    for (const Prop& prop : world_.props) {
        const auto* solid = std::get_if<SolidMaterial>(&prop.material);
        if (solid != nullptr && !prop.has_own_materials()) solids.push_back(*solid);
    }
    if (std::ranges::any_of(world_.props, &Prop::has_own_materials))
        programs.model = solid_program(&Matte::solids, geometry_.materials().defines(), "model.frag");
    if (!solids.empty()) programs.solid = solid_program(&Matte::solids, material_defines(solids));
    if (const std::optional<Ground>& ground = world_.ground) {
        programs.ground = solid_program(&Matte::ground, material_defines({&ground->surface, 1}) +
                                                            ShaderDefines{{"TEXTURED", ground->file.has_value()}});
    }
    if (snow_) programs.blanket = solid_program(&Matte::ground, {{"SNOW_MESH", true}});
    return programs_.emplace_back(std::move(programs));
}

/// Depth only if `programs` is null. What is likely to be nearest comes first, to reduce overdraw.
void WorldPass::draw_solids(const DrawState& state, const View& view, const Programs* programs) const {
    const auto draw_batches = [&](SurfaceKind kind, const std::optional<gl::Program> Programs::*program, int depth_bias,
                                  bool depth_clamp) {
        for (const WorldGeometry::DrawBatch& batch : geometry_.batches()) {
            if (batch.kind != kind) continue;
            const auto shading = batch.material.empty() ? program : &Programs::model;
            gl::draw({state.target, programs != nullptr ? *(programs->*shading) : geometry_.depth_program(batch),
                      batch.mesh, state.uniforms + batch.uniforms(), state.blend, state.depth, depth_bias, depth_clamp,
                      view.perspective && batch.can_cull_back_faces(view.eye)});
        }
    };
    const auto draw_snow = [&](const gl::Mesh& mesh, int depth_bias, bool depth_clamp) {
        gl::draw({state.target, programs != nullptr ? *programs->blanket : geometry_.depth_program(), mesh,
                  state.uniforms + gl::Uniforms{{"model", glm::mat4(1)}}, state.blend, state.depth, depth_bias,
                  depth_clamp});
    };
    // Even after `View` has backed off, a nearly level orthographic view starts partly under the ground.
    const bool extend_ground =
        world_.ground && !view.perspective && view.forward.y < 0 && view.eye.y > world_.ground->height;
    if (snow_) draw_snow(snow_->caps(), 0, false);
    draw_batches(SurfaceKind::solid, &Programs::solid, 0, false);
    if (snow_) draw_snow(snow_->blanket(), 2, extend_ground);
    draw_batches(SurfaceKind::infinite_solid, &Programs::solid, 1, false);
    draw_batches(SurfaceKind::ground, &Programs::ground, 2, extend_ground);
}

void WorldPass::draw_glass(const DrawState& state, const gl::Program& program) const {
    for (const WorldGeometry::DrawBatch& batch : geometry_.batches()) {
        if (batch.kind != SurfaceKind::glass) continue;
        gl::draw({state.target, program, batch.mesh, state.uniforms + batch.uniforms(), state.blend, state.depth});
    }
}

void WorldPass::draw_samples(const View& view, const Programs& programs, const gl::Uniforms& uniforms) const {
    using gl::BlendMode;
    using gl::DepthMode;
    const SampleBuffers& samples = *samples_;
    const DrawState depth_pass{samples.depth_only(), uniforms, BlendMode::none, DepthMode::test_and_write};
    samples.depth_only().clear_depth();
    if (programs.config.quality == WorldQuality::supersampled) {
        // A depth pre-pass, so that only visible surfaces are accumulated.
        draw_solids(depth_pass, view, nullptr);
        draw_solids({samples.solids(), uniforms, BlendMode::sum_and_max, DepthMode::test}, view, &programs);
    } else {
        draw_solids({samples.solids(), uniforms, BlendMode::none, DepthMode::test_and_write}, view, &programs);
    }
    if (!glass_program_) return;
    draw_glass({samples.all_glass(), uniforms, BlendMode::sum_and_max, DepthMode::test}, *glass_program_);
    draw_glass(depth_pass, geometry_.depth_program());
    draw_glass({samples.front_glass(), uniforms, BlendMode::sum_and_max, DepthMode::test}, *glass_program_);
}

void WorldPass::draw_gbuffer(const View& view, const GBufferConfig& config, const Lights& lights) {
    const Programs& programs = get_programs(config);
    if (!samples_ || samples_->config() != config) samples_.emplace(view.size, config);
    samples_->clear();

    double clearance = geometry_.distance_lower_bound(view.eye);
    if (snow_) clearance = std::max(clearance - snow_->max_depth(), 0.0);
    const gl::Texture lamps = light_table(LightingEnvironment{lights}.point_lights());
    const gl::Uniforms common = scene_uniforms_ + gl::Uniforms{{"point_lights", &lamps}} + lamp_uniforms(lights) +
                                camera_uniforms(view) + (snow_ ? snow_->uniforms() : gl::Uniforms{});
    const auto draw_jittered = [&](const gl::Uniforms& shadows, glm::vec2 jitter) {
        const gl::Uniforms extra{{"origin", glm::vec3(view.eye)},
                                 {"to_clip", view_projection(view, clearance, jitter)}};
        draw_samples(view, programs, common + extra + shadows);
    };
    if (config.quality == WorldQuality::supersampled) {
        for (int sample = 0; sample < ssaa_samples; ++sample) {
            draw_jittered(shadows_ ? shadows_->uniforms(glm::ivec4(sample)) : gl::Uniforms{},
                          sample_jitter(sample, ssaa_samples));
        }
    } else {
        draw_jittered(quad_shadow_uniforms(), glm::vec2(0));
    }

    gl::Uniforms sky;
    if (sky_) sky.push_back({"sky", &sky_->draw(view, config.quality == WorldQuality::supersampled)});
    gbuffer_.config = config;
    gl::draw({gbuffer_.framebuffer(), programs.resolve, fullscreen_, samples_->uniforms() + sky});
    if (config.quality == WorldQuality::supersampled) samples_.reset();  // they are large, and seldom needed again
}

bool WorldPass::draw_sharp(const WorldFrame& frame) {
    const CacheKey key{frame.lighting.view, world_.moves() ? frame.time : 0,
                       choose_config(frame.max_quality, frame.lighting)};
    if (cached_for_ == key) return false;
    geometry_.update(key.view, key.time);
    geometry_.set_detail([&](const Prop& prop, const Sphere& bounds) {
        const double distance = std::max(glm::distance(bounds.center, key.view.eye) - bounds.radius, 0.0);
        const double error = max_lod_error_pixels(prop) * key.view.height_at(distance) / key.view.size.height;
        // A surface that is coarser than its shadow caster would lie inside it, and so in its shadow.
        return shadows_ ? std::min(error, shadows_->finest_caster_error(bounds)) : error;
    });
    const Lights lights = world_.lights.at(key.time);
    if (shadows_ && shadows_time_ != key.time) shadows_->update(geometry_, lights.hearths());
    shadows_time_ = key.time;
    draw_gbuffer(key.view, key.config, lights);
    cached_for_ = key;
    return true;
}

WorldBlur& WorldPass::blur() {
    return blur_ ? *blur_ : blur_.emplace(gbuffer_.depths.size());
}

void WorldPass::draw_meshes(const WorldFrame& frame, bool is_world_new) {
    if (is_world_new) gbuffer_.download(meshes_->world);
    meshes_->merged = meshes_->world;
    meshes_->layer.draw(frame.meshes, frame.lighting.view, frame.time, meshes_->merged);
    meshes_->textures.config = gbuffer_.config;
    meshes_->textures.upload(meshes_->merged);
}

const CpuGBuffer& WorldPass::read_gbuffer() {
    if (meshes_ && !is_blurred_) return meshes_->merged;
    gbuffer().download(downloaded_);
    return downloaded_;
}

bool WorldPass::draw(const WorldFrame& frame) {
    const bool was_redrawn = draw_sharp(frame);
    if (meshes_) draw_meshes(frame, was_redrawn);
    const bool props_move = std::ranges::any_of(world_.props, &Prop::moves);
    const bool has_motion = frame.constants.half_shutter > 0 && (props_move || frame.constants.shutter_views);
    const bool was_blurred = std::exchange(
        is_blurred_, frame.max_quality != WorldQuality::aliased && (has_motion || frame.lighting.view.aperture > 0));
    if (is_blurred_) blur().draw(sharp(), geometry_, frame, has_motion);
    return was_redrawn || meshes_ || was_blurred || is_blurred_;
}

SolidLayers WorldPass::read_solids(const WorldFrame& frame, const SolidQuery& query) {
    const Size size = frame.lighting.view.size;
    SolidLayers layers;
    layers.depths.resize(CpuGBuffer::padded_pixel_count(size));
    gbuffer().depths.download(layers.depths);
    if (query.needs_gbuffer) sharp().download(layers.gbuffer);
    if (query.next_frame) {
        layers.motion.resize(size.area());
        const MotionEnd now{frame.lighting.view, frame.time};
        blur().measure(sharp(), geometry_, now, now, *query.next_frame, max_half_float).download(layers.motion);
    }
    return layers;
}

std::unique_ptr<WorldPass> make_world_pass(const RenderScene& scene) {
    return scene.has_world() ? std::make_unique<WorldPass>(scene) : nullptr;
}

}  // namespace plume
