#include "preview/take.h"

#include <fmt/core.h>

#include <algorithm>

#include "scene/rewrite.h"
#include "scene/scene.h"
#include "scene/write.h"

namespace plume::preview {
namespace {

std::string key_of_setup(Scene scene) {
    scene.description.clear();
    scene.output.size = {};
    scene.output.encoding = {};
    scene.camera = {};
    scene.world = {};
    scene.post = {};
    if (scene.snow) scene.snow->look = {};
    for (SceneCollider& entry : scene.colliders) entry = {entry.collider};

    const bool lends_color = std::ranges::any_of(
        scene.emitters, [](const SceneEmitter& entry) { return entry.emitter.parent && entry.emitter.parent->color; });
    std::string trails;
    for (auto& [emitter, look] : scene.emitters) {
        const History history = look.history().value_or(History{});
        trails += fmt::format(" {} {}", history.segments, history.length.value_or(0));
        look = {.color = lends_color ? look.color : ColorValue()};
    }
    return full_text(std::move(scene)) + trails;
}

/// Clears the fields that affect neither the world nor the looks.
Scene without_motion(Scene scene) {
    scene.description.clear();
    scene.seed = 0;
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

std::string key_of_world(Scene scene) {
    scene.forces.clear();
    scene.emitters.clear();
    scene.output.detail = 1;
    scene.post = {.exposure = scene.post.exposure};
    for (SceneCollider& entry : scene.colliders) entry.collider.response.reset();
    return full_text(std::move(scene));
}

}  // namespace

Take::Take(const Scene& scene, int assets_edition)
    : setup(setup_of(scene)), staging(staging_of(scene)), frame_count(scene.frame_count()) {
    for (const Emitter& emitter : setup.emitters) {
        crowds.push_back(emitter.follow_detail ? peak_particles(setup, emitter, scene.duration) : 0);
    }
    const std::string edition = std::to_string(assets_edition);
    const Scene still = without_motion(scene);
    setup_key = key_of_setup(scene) + edition;
    world_key = key_of_world(still) + edition;
    looks_key = fmt::format("{} {}", full_text(still), scene.output.own_height.value_or(0));
    for (Cast& cast : staging.cast) places_key += to_text(slot(cast.position, coordinate_limits));
}

std::string key_of(Camera camera) {
    return to_text(slot(camera));
}

}  // namespace plume::preview
