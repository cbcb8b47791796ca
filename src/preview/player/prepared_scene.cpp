#include "preview/player/prepared_scene.h"

#include <fmt/core.h>

#include <algorithm>

#include "scene/rewrite.h"
#include "scene/scene.h"
#include "scene/write.h"

namespace plume::preview {
namespace {

std::string simulation_key_of(Scene scene) {
    scene.description.clear();
    scene.output.size = {};
    scene.output.encoding = {};
    scene.camera = {};
    scene.retime.reset();
    // Things can be attached to a prop that has a name.
    std::erase_if(scene.world.props, [](const Prop& prop) { return prop.name.empty(); });
    for (Prop& prop : scene.world.props) prop.material = {};
    scene.world = {.props = scene.world.props};
    scene.post = {};
    if (scene.snow) scene.snow->look = {};
    for (SceneCollider& entry : scene.colliders) entry = {entry.collider};

    const bool inherits_color = std::ranges::any_of(
        scene.emitters, [](const SceneEmitter& entry) { return entry.emitter.parent && entry.emitter.parent->color; });
    std::string trail_key;
    for (auto& [emitter, look] : scene.emitters) {
        const TrailHistory history = look.history().value_or(TrailHistory{});
        trail_key += fmt::format(" {} {} {}", history.segments, history.length.value_or(0), history.follows_bounces);
        if (look.is_card()) trail_key += " card";
        look = {.color = inherits_color ? look.color : ColorValue()};
    }
    return expanded_json_of(std::move(scene)) + trail_key;
}

/// Clears the fields that affect neither the world nor the looks.
Scene appearance_only(Scene scene) {
    scene.description.clear();
    scene.seed = 0;
    scene.retime.reset();
    scene.camera = {};
    scene.output.size = {};
    scene.output.encoding = {};
    if (scene.snow) scene.snow->snow = {};
    const bool sways =
        std::ranges::any_of(scene.emitters, [](const auto& entry) { return entry.look.sway.has_value(); });
    std::erase_if(scene.forces,
                  [&](const Force& force) { return !sways || !std::holds_alternative<Wind>(force.kind); });
    return scene;
}

std::string world_key_of(Scene scene) {
    // Mesh particles are drawn with the world, even if there is nothing else in it.
    scene.description =
        std::ranges::any_of(scene.emitters, [](const SceneEmitter& entry) { return entry.look.mesh() != nullptr; })
            ? "meshes"
            : "";
    scene.forces.clear();
    scene.emitters.clear();
    scene.output.detail = 1;
    scene.post = {.exposure = scene.post.exposure};
    for (SceneCollider& entry : scene.colliders) entry.collider.response.reset();
    return expanded_json_of(std::move(scene));
}

}  // namespace

PreparedScene::PreparedScene(const Scene& scene, int assets_version)
    : setup(to_simulation_setup(scene)), render_scene(to_render_scene(scene)), frame_count(scene.frame_count()) {
    for (const Emitter& emitter : setup.emitters) {
        peak_counts.push_back(emitter.follow_detail ? peak_particles(setup, emitter, scene.end_time()) : 0);
    }
    const std::string version = std::to_string(assets_version);
    const Scene appearance = appearance_only(scene);
    simulation_key = simulation_key_of(scene) + version;
    world_key = world_key_of(appearance) + version;
    looks_key = fmt::format("{} {} {}", expanded_json_of(appearance), scene.output.authored_height.value_or(0),
                            render_scene.simulated_volumes.size());
    for (EmitterDrawInfo& draw_info : render_scene.emitters)
        positions_key += to_json_text(slot(draw_info.position, coordinate_limits));
    for (const Bounds& box : render_scene.simulated_volumes) {
        for (const Vec3& corner : {box.min, box.max})
            positions_key += fmt::format(" {} {} {}", corner.x, corner.y, corner.z);
    }
}

double coarsen_volumes(Scene& scene) {
    constexpr double quick_voxels = 300'000;
    double max_factor = 1;
    for (Force& force : scene.forces) {
        auto* air = std::get_if<Air>(&force.kind);
        if (air == nullptr || !air->volume) continue;
        const Vec3 voxels = air->size * (static_cast<double>(air->volume->subdivide) / air->cell);
        // In halves, so that dragging a side of the box seldom changes it.
        const double factor = std::clamp(
            std::round(2 * std::cbrt(voxels.x * voxels.y * voxels.z * scene.output.detail / quick_voxels)) / 2, 1.0,
            3.0);
        air->cell *= factor;
        max_factor = std::max(max_factor, factor);
    }
    return max_factor;
}

std::string camera_key_of(Camera camera) {
    return to_json_text(slot(camera));
}

}  // namespace plume::preview
