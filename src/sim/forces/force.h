#pragma once

#include "core/fields/instance_info.h"
#include "geometry/attachment.h"
#include "sim/emitter_filter.h"
#include "sim/forces/air.h"
#include "sim/forces/attractor.h"
#include "sim/forces/diffusion.h"
#include "sim/forces/goal.h"
#include "sim/forces/gravity.h"
#include "sim/forces/path.h"
#include "sim/forces/pull.h"
#include "sim/forces/region.h"
#include "sim/forces/turbulence.h"
#include "sim/forces/vortex.h"
#include "sim/forces/wind.h"

namespace plume {

/// One entry of a scene's `forces`: the settings of its kind, and those that all kinds share. See force_field.h.
struct Force {
    std::variant<Gravity, Wind, Turbulence, Diffusion, Pull, Air, Vortex, Attractor, Goal, Path> kind;
    std::string name;
    NumberValue strength = 1;
    EmitterFilter affects;
    std::optional<Region> region;
    Attachment attach;
    InstanceInfo instance;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
    /// Nothing for an attached force, whose field applies the region in its own frame.
    std::optional<Region> world_region() const { return attach.frame ? std::nullopt : region; }
};

}  // namespace plume
