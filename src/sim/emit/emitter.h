#pragma once

#include "core/fields/instance_info.h"
#include "geometry/attachment.h"
#include "sim/collide/response.h"
#include "sim/emit/flicker.h"
#include "sim/emit/parent_link.h"
#include "sim/emit/shapes/shape.h"
#include "sim/emit/wipe.h"
#include "sim/step/wrap.h"

namespace plume {

/// A number of particles born at one instant, optionally repeated.
struct Burst {
    double time = 0;
    int64_t count = 0;
    std::optional<double> every;
    std::optional<int64_t> times;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

/// Initial velocities in random directions within a cone. Angles are in degrees.
struct VelocityCone {
    Vec3 direction{0, 1, 0};
    double spread = 0;
    NumberValue speed = 1;
    double hollow = 0;
    bool along_normal = false;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

/// The settings for how particles are born and move. How they appear is a `Look`. At run time, `BirthSchedule` says
/// when particles are born, `Spawner` gives them their initial state, and `SubEmitter` finds the births of children.
struct Emitter {
    std::string name;
    VectorValue position;
    VectorValue rotation;
    Shape shape;
    NumberValue rate = 0;
    std::vector<Burst> bursts;
    std::optional<int64_t> population;
    double fill_time = 0;
    std::optional<ParentLink> parent;
    std::optional<double> start;
    std::optional<double> stop;
    NumberValue life = 2;
    std::optional<NumberValue> travel;
    std::optional<Flicker> flicker;
    std::variant<VectorValue, VelocityCone> velocity;
    double inherit = 0;
    NumberValue drag = 0;
    Response response;
    std::optional<Wrap> wrap;
    bool follow_detail = true;
    std::optional<std::string> in_flame;
    Attachment attach;
    std::optional<Wipe> wipe;
    InstanceInfo instance;

    /// Not a scene key: the loop plan sets it. It emits only in the warm-up, and is dead or at rest by time 0.
    bool is_warmup_only = false;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
    /// Roughly where particles are born in the world: `position`, moved by `attach` or by a model's surface.
    VectorValue world_path() const;
    double effective_detail(double scene_detail) const { return follow_detail ? scene_detail : 1; }
    /// The population scaled by the detail, or 0 if the emitter has none.
    int64_t population_at(double scene_detail) const {
        return std::llround(static_cast<double>(population.value_or(0)) * effective_detail(scene_detail));
    }
};

}  // namespace plume
