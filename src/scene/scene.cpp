#include "scene/scene.h"

#include "sim/air/environment.h"

#include <algorithm>

namespace plume {
namespace {

/// 2^53 - 1, the largest integer that every JSON reader holds exactly.
constexpr double max_seed = 9007199254740991;

Prop collider_to_prop(const SceneCollider& entry) {
    return std::visit(
        [&](const auto& geometry) {
            return Prop{geometry, entry.material, entry.collider.motion};
        },
        entry.collider.geometry);
}

/// Whether a prop already shows the same node in the same place.
bool is_drawn_as_prop(const Collider& collider, const World& world) {
    const auto* model = std::get_if<ModelSurface>(&collider.geometry);
    return model != nullptr && std::ranges::any_of(world.props, [&](const Prop& prop) {
               const auto* other = std::get_if<ModelSurface>(&prop.geometry);
               return other != nullptr && prop.motion == collider.motion &&
                      (other->node == model->node || model->node.starts_with(other->node + "/"));
           });
}

/// A plate shows wherever a transparent frame would be clear.
void apply_matte(const OutputSettings& output, RenderScene& render_scene) {
    World& world = render_scene.world;
    if (output.transparent) world.plate.reset();
    if (!output.transparent && !world.plate) return;
    Matte& matte = render_scene.matte.emplace(output.matte);
    if (world.plate && matte.ground == Visibility::hidden) matte.ground = Visibility::drawn;
    // Glass occludes nothing, so as a holdout it is left out.
    std::erase_if(world.props, [solids = matte.solids](const Prop& prop) {
        return solids == Visibility::hidden ||
               (solids != Visibility::drawn && std::holds_alternative<GlassMaterial>(prop.material));
    });
}

void separate_volumes(World& world, const FrameRate& scene_fps) {
    for (Prop& prop : world.props) {
        auto* volume = std::get_if<VolumeProp>(&prop.geometry);
        if (volume == nullptr) continue;
        volume->fps = volume->fps.value_or(scene_fps);
        world.volumes.push_back(prop);
    }
    std::erase_if(world.props, [](const Prop& prop) { return prop.volume() != nullptr; });
}

}  // namespace

Fields OutputSettings::fields() {
    return Fields{
               {"size", slot(size, {1, 16384, "pixels"}), "The width and height of a frame."},
               {"fps", slot(fps), "Frames per second. 23.976, 29.97 and 59.94 mean the /1001 rates."},
               {"detail", slot(detail, {0.001, 1000, ""}),
                "Multiplies the particle count. Each gets fainter and smaller, so opacity and light are kept. It "
                "multiplies the number of cells of an air with a `volume` too."},
               {"transparent", slot(transparent),
                "Leaves out the background, the plate, the sky and the ground, and writes alpha."},
               {"alpha", slot(alpha, alpha_mode_names),
                "With `transparent`: `straight` for blending in linear light, `straight-srgb` for blending sRGB "
                "values, "
                "or `premultiplied`."},
               {"solids", slot(matte.solids, visibility_names),
                "With `transparent` or a plate: colliders and props. A `holdout` is clear, and hides what is behind "
                "it. A `catcher` also keeps the effect's shadow and firelight."},
               {"ground", slot(matte.ground, visibility_names),
                "With `transparent` or a plate: the ground and the snow cover."},
               {"loop", slot(loop), "Makes the clip repeat without a seam."},
               {"flipbook", slot(flipbook, Limits{1, 256, "cells"}),
                "The columns and rows of a sprite sheet, whose cells are spread evenly over the duration."},
               {"passes", list_slot(passes, 0, pass_names.size(), pass_names),
                "More layers in each EXR frame; or with `flipbook`, extra sheets for a game engine's shaders."},
               {"start_number", slot(start_number, {0, 1e9, ""}), "Added to the numbers in a sequence's file names."}} +
           encoding.fields();
}

void OutputSettings::check(Diagnostics& diagnostics) const {
    encoding.check(diagnostics);
    for (const Pass pass : passes) {
        if (flipbook ? is_flipbook_pass(pass) : is_frame_pass(pass)) continue;
        diagnostics.error("passes", fmt::format("has {}, which is {}", pass_names[static_cast<size_t>(pass)],
                                                flipbook ? "a layer of EXR frames; leave out --flipbook"
                                                         : "a sheet beside a flipbook; add --flipbook CxR"));
    }
}

Fields SceneCollider::fields() {
    return collider.fields() + Fields{{"visible", slot(visible), "Whether it is drawn."},
                                      {"material", slot(material, Presence::optional), "How its surface is shaded."}};
}

Fields SceneEmitter::fields() {
    return emitter.fields() + look.fields();
}

void SceneEmitter::check(Diagnostics& diagnostics) const {
    check_if_defined(emitter, diagnostics);
    check_if_defined(look, diagnostics);
}

Fields Scene::fields() {
    return {
        {"$schema", slot(schema), "For an editor: where the output of `plume schema` is saved."},
        {"version", slot(version, {1, scene_version, ""}), "The version of the scene format."},
        {"description", slot(description), "One line, which `plume list` shows."},
        {"seed", slot(seed, {-max_seed, max_seed, ""}), "Seeds the random numbers."},
        {"duration", slot(duration, {0.001, max_duration, "s"}), "A clip has round(`duration` × `fps`) frames."},
        {"warmup", slot(warmup, {0, max_duration, "s"}), "The clock starts this long before frame 0."},
        {"steps_per_second", slot(steps_per_second, {1, 1e6, "1/s"}), "The fixed timestep, whatever the `fps`."},
        {"retime", slot(retime, Limits{-max_duration, max_duration, "s"}, Variability::over_time),
         "The scene's time at each time of the clip, for slow motion, freezes and reverse."},
        {"parameters", slot(parameters),
         R"([Controls](../guides/parts.md#parameters), as `{"height": {"default": 1, "min": 0.1, "max": 9}}`. A value may then be `"=2 * height"`.)"},
        {"scale", slot(scale, {1e-4, 1e4, ""}),
         "Multiplies every length, speed and acceleration in the file, the camera's too."},
        {"output", slot(output), "The size, rate and encoding of the frames. Flags override it."},
        {"models", list_slot(models, 0, max_list_items),
         "Animated glTF files. One does nothing until something names it."},
        {"camera", slot(camera), "Where the scene is seen from."},
        {"world", slot(world), "All that is drawn besides particles and colliders, and the lights."},
        {"post", slot(post), "Post-processing, from linear light to output pixels."},
        {"forces", list_slot(forces, 0, max_list_items), "What moves the particles."},
        {"colliders", list_slot(colliders, 0, max_list_items), "Two-sided surfaces that no particle crosses."},
        {"emitters", list_slot(emitters, 0, max_list_items), "Where particles come from, and how they look."},
        {"effects", list_slot(effects, 0, max_list_items), "Other scenes, placed in this one."},
        {"snow", slot(snow), "A snow cover that grows where particles stick to a collider or die on it."}};
}

SimulationSetup to_simulation_setup(const Scene& scene) {
    SimulationSetup settings{.seed = scene.seed,
                             .warmup = scene.warmup,
                             .steps_per_second = scene.steps_per_second,
                             .detail = scene.output.detail,
                             .forces = scene.forces};
    for (Force& force : settings.forces) {
        if (auto* air = std::get_if<Air>(&force.kind)) std::ranges::for_each(air->sources, &AirSource::simplify_model);
        // The number of voxels follows the detail, as the number of particles does.
        if (air::has_volume(force)) std::get<Air>(force.kind).cell /= portable::pow(settings.detail, 1.0 / 3);
    }
    for (const SceneCollider& entry : scene.colliders) settings.colliders.emplace_back(entry.collider).simplify_model();
    for (const auto& [emitter, look] : scene.emitters) {
        settings.emitters.push_back(emitter);
        settings.look_inputs[emitter.name] = {look.color, look.history(), look.is_card()};
    }
    if (scene.snow) settings.snow = scene.snow->snow;
    return scene.loop ? apply_loop(std::move(settings), *scene.loop) : settings;
}

RenderScene to_render_scene(const Scene& scene) {
    RenderScene render_scene{.size = scene.output.size,
                             .fps = scene.output.fps,
                             .camera = scene.camera,
                             .world = scene.world,
                             .post = scene.post,
                             .alpha = scene.output.alpha,
                             .loop_frames = scene.output.loop ? scene.frame_count() : 0};
    separate_volumes(render_scene.world, scene.output.fps);
    for (const SceneCollider& entry : scene.colliders) {
        if (entry.visible && !is_drawn_as_prop(entry.collider, scene.world))
            render_scene.world.props.push_back(collider_to_prop(entry));
    }
    apply_matte(scene.output, render_scene);
    render_scene.world.gather_lights();
    if (!scene.output.flipbook) render_scene.passes = scene.output.passes;

    const SimulationSetup settings = to_simulation_setup(scene);
    for (const auto& [emitter, look] : scene.emitters) {
        render_scene.emitters.push_back(
            make_draw_info(settings, emitter, look, scene.output.authored_height.value_or(render_scene.size.height)));
    }
    for (const Force& force : scene.forces) {
        const auto* air = std::get_if<Air>(&force.kind);
        if (air == nullptr || !air->volume) continue;
        render_scene.simulated_volumes.push_back({air->center - 0.5 * air->size, air->center + 0.5 * air->size});
    }
    for (const Effect& effect : scene.effects) render_scene.effect_names.push_back(effect.name);
    if (scene.snow) render_scene.world.snow = scene.snow->look;
    return render_scene;
}

}  // namespace plume
