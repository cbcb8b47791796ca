#pragma once

/// The scene module turns a scene file into a validated `Scene`, and back. Start at load.h. read.h and write.h
/// serialize any struct that has `fields()`; link.h resolves names; override.h applies `--set`; rewrite.h saves edits
/// into the user's text. effects/ expands used scenes, json/ is the parser, check/ has the rules that span a scene, and
/// docgen/ makes the schema and the reference.

#include "core/image/frame.h"
#include "geometry/model/model_instance.h"
#include "media/output/encoding_settings.h"
#include "scene/effects/effect.h"
#include "scene/retime.h"
#include "sim/loop.h"
#include "stage/pass.h"
#include "stage/render_scene.h"

namespace plume {

inline constexpr int64_t scene_version = 1;

/// The scene's `output` object: what frames are made and how they are encoded.
struct OutputSettings {
    Size size{1280, 720};
    FrameRate fps;
    double detail = 1;
    bool transparent = false;
    AlphaMode alpha = AlphaMode::straight;
    Matte matte;
    bool loop = false;
    std::optional<Size> flipbook;  ///< Columns and rows.
    std::vector<Pass> passes;
    EncodingSettings encoding;
    int64_t start_number = 0;
    /// The frame height before overrides; sizes in pixels are relative to it. Not a field of the file.
    std::optional<int> authored_height;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

/// A collider, and how it is drawn.
struct SceneCollider {
    Collider collider;
    bool visible = true;
    Material material;

    Fields fields();
    void check(Diagnostics& diagnostics) const { collider.check(diagnostics); }
};

/// An emitter, and how its particles appear.
struct SceneEmitter {
    Emitter emitter;
    Look look;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

/// The snow cover, and how it appears.
struct SceneSnow {
    Snow snow;
    SnowMaterial look;

    Fields fields() { return snow.fields() + look.fields(); }
    void check(Diagnostics& diagnostics) const { snow.check(diagnostics); }
};

/// The contents of a scene file, as plain settings.
struct Scene {
    std::string schema;
    int64_t version = scene_version;
    std::string description;
    int64_t seed = 0;
    double duration = 5;
    double warmup = 0;
    double steps_per_second = 60;
    std::optional<NumberValue> retime;
    JsonValue parameters;
    double scale = 1;
    OutputSettings output;
    std::vector<ModelInstance> models;
    Camera camera;
    World world;
    PostSettings post;
    std::vector<Force> forces;
    std::vector<SceneCollider> colliders;
    std::vector<SceneEmitter> emitters;
    std::optional<SceneSnow> snow;
    /// Loading appends their parts to the lists above, and keeps these entries only as a record.
    std::vector<Effect> effects;
    std::vector<Parameter> controls;  ///< Not a field: `parameters`, with the values that they were given.

    std::optional<LoopPlan> loop;  ///< Not a field of the file: loading computes it if `output.loop` is set.

    Fields fields();
    int64_t frame_count() const { return output.fps.frames_in(duration); }
    /// The scene's time that a frame shows.
    double time_of(int64_t frame) const { return Retime(retime).scene_time(output.fps.time_of(frame)); }
    /// The latest that the frames up to this one show.
    double latest_time_by(int64_t frame) const { return Retime(retime).range_until(output.fps.time_of(frame)).y; }
    /// The latest that the clip shows.
    double end_time() const { return Retime(retime).range_until(duration).y; }
};

/// The part of a scene that the simulation needs.
SimulationSetup to_simulation_setup(const Scene& scene);
/// The part of a scene that the renderer needs. Visible colliders become props.
RenderScene to_render_scene(const Scene& scene);

}  // namespace plume
