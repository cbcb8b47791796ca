#include "render/world/world_scene.h"

#include "render/shaders.h"
#include "render/world/light_table.h"
#include "render/world/world_uniforms.h"
#include "splat/light/lighting_environment.h"
#include "stage/framing.h"
#include "stage/prop_geometry.h"

namespace plume {

namespace {

using SurfaceKind = WorldGeometry::SurfaceKind;

/// How far a level of detail may move a surface in the image. A simplified mesh gets its normals from its own
/// triangles, and highlights show their error before the outline does.
double max_lod_error_pixels(const Prop& prop) {
    const auto* solid = std::get_if<SolidMaterial>(&prop.material);
    const bool has_highlights = solid == nullptr || solid->gloss > 0;
    return has_highlights && std::holds_alternative<Mesh>(prop.geometry) ? 0.0625 : 0.25;
}

/// A lone sphere seen from outside, such as a planet, needs no shadow maps: its far side already faces away.
bool is_lone_sphere(const World& world, const Vec3& eye) {
    if (world.ground || world.snow || world.props.size() != 1) return false;
    const auto* sphere = std::get_if<Sphere>(&world.props[0].geometry);
    return sphere != nullptr &&
           glm::distance(AnimatedTransform(world.props[0].motion).at(0).to_local(eye), sphere->center) > sphere->radius;
}

/// The maps cover a few frame widths around the emitters and volumes, and around the solid nearest to the camera.
std::optional<ShadowMaps> make_shadow_maps(WorldGeometry& geometry, const RenderScene& scene,
                                           ShadowMapFactory make_maps) {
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
    return ShadowMaps(geometry, bounds, visible.padded(max_component(visible.size())), scene.world.lights, make_maps);
}

World visible_world(const RenderScene& scene) {
    World world = scene.world;
    if (scene.matte && scene.matte->ground == Visibility::hidden) {
        world.ground.reset();
        world.snow.reset();
    }
    return world;
}

}  // namespace

WorldScene::WorldScene(const RenderScene& scene, ShadowMapFactory make_maps)
    : world_(visible_world(scene)),
      matte_(scene.matte),
      geometry_(world_),
      shadows_(make_shadow_maps(geometry_, scene, make_maps)),
      scene_uniforms_(world_uniforms(scene)) {
    if (world_.snow) snow_.emplace(world_.snow->dusting);
    const auto add_texture = [this](const char* name, const LinearImage& image) {
        scene_uniforms_.push_back({name, &textures_.emplace_back(gl::Texture::from_image(image))});
    };
    const Sky* sky = world_.sky && !matte_ ? &*world_.sky : nullptr;
    if (sky != nullptr && sky->file) add_texture("panorama", *sky->file->image);
    if (const PanoramaLight* panorama = world_.panorama_light()) add_texture("reflections", panorama->reflections);
    if (world_.ground && world_.ground->file) {
        add_texture("albedo_texture", *world_.ground->file->image);
        scene_uniforms_.push_back({"tile_size", static_cast<float>(world_.ground->tile_size)});
    }
    features_ = {{"has_shadows", shadows_.has_value()},
                 {"has_snow", snow_.has_value()},
                 {"has_glass", has_glass()},
                 {"has_matte", matte_.has_value()},
                 {"catches_solids", matte_ && matte_->solids == Visibility::drawn},
                 {"has_panorama_light", world_.panorama_light() != nullptr},
                 {"has_panorama", sky != nullptr && sky->file},
                 {"has_sky_gradient", world_.sky && !world_.sky->file},
                 {"has_hills", sky != nullptr && sky->hills},
                 {"has_horizon", sky != nullptr && (world_.ground || sky->hills)},
                 {"has_horizon_haze", sky != nullptr && world_.haze && !sky->hills}};
}

gl::Uniforms WorldScene::features_of(const WorldGeometry::DrawBatch& batch) const {
    const bool is_ground = batch.kind == SurfaceKind::ground || batch.kind == SurfaceKind::snow;
    const Visibility visibility = !matte_ ? Visibility::drawn : is_ground ? matte_->ground : matte_->solids;
    return {{"is_model", !batch.material.empty()},
            {"is_textured", batch.kind == SurfaceKind::ground && world_.ground->file},
            {"is_snow_mesh", batch.kind == SurfaceKind::snow},
            {"is_holdout", visibility == Visibility::holdout},
            {"is_catcher", visibility == Visibility::catcher}};
}

void WorldScene::set_snow(const SnowCover* cover) {
    if (snow_ && snow_->update(cover)) has_new_snow_ = true;
}

bool WorldScene::has_motion_blur(const WorldFrame& frame) const {
    return frame.constants.half_shutter > 0 &&
           (frame.constants.shutter_views || std::ranges::any_of(world_.props, &Prop::moves));
}

bool WorldScene::pose(const View& view, double time) {
    if (!world_.moves()) time = 0;
    const bool is_new_time = std::exchange(time_, time) != time || !view_;
    const bool is_new_view = std::exchange(view_, view) != view;
    if (!std::exchange(has_new_snow_, false) && !is_new_time && !is_new_view) return false;

    geometry_.update(view, time);
    geometry_.set_detail([&](const Prop& prop, const Sphere& bounds) {
        const double distance = std::max(glm::distance(bounds.center, view.eye) - bounds.radius, 0.0);
        const double error = max_lod_error_pixels(prop) * view.height_at(distance) / view.size.height;
        // A surface that is coarser than its shadow caster would lie inside it, and so in its shadow.
        return shadows_ ? std::min(error, shadows_->finest_caster_error(bounds)) : error;
    });
    const Lights lights = world_.lights.at(time);
    if (shadows_ && is_new_time) shadows_->update(geometry_, lights.hearths());

    clearance_ = std::max(geometry_.distance_lower_bound(view.eye) - (snow_ ? snow_->max_depth() : 0), 0.0);
    lamps_ = light_table(LightingEnvironment{lights}.point_lights());
    uniforms_ = scene_uniforms_ + gl::Uniforms{{"point_lights", &*lamps_}} + lamp_uniforms(lights) +
                camera_uniforms(view) + (snow_ ? snow_->uniforms() : gl::Uniforms{}) +
                (shadows_ ? shadows_->uniforms() : gl::Uniforms{});
    return true;
}

std::vector<SurfaceDraw> WorldScene::draws() const {
    std::vector<SurfaceDraw> ordered;
    const auto add = [&](SurfaceKind kind, gl::DepthBias depth_bias, bool depth_clamp) {
        for (const WorldGeometry::DrawBatch& batch : geometry_.batches()) {
            if (batch.kind == kind) ordered.push_back({batch, depth_bias, depth_clamp});
        }
    };
    // Even after `View` has backed off, a nearly level orthographic view starts partly under the ground.
    const bool extend_ground =
        world_.ground && !view_->perspective && view_->forward.y < 0 && view_->eye.y > world_.ground->height;
    if (snow_) ordered.push_back({snow_->caps()});
    add(SurfaceKind::solid, {}, false);
    if (snow_) ordered.push_back({snow_->blanket(), {0.25F, 4}, extend_ground});
    add(SurfaceKind::infinite_solid, {0.125F, 2}, false);
    add(SurfaceKind::ground, {0.25F, 4}, extend_ground);
    add(SurfaceKind::glass, {}, false);
    return ordered;
}

}  // namespace plume
