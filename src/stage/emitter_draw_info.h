#pragma once

#include "sim/forces/wind.h"
#include "stage/look.h"

namespace plume {

struct Emitter;
struct SimulationSetup;

/// What drawing needs to know about an emitter.
struct EmitterDrawInfo {
    Look look;
    double detail = 1;
    VectorValue position;  ///< That of its root ancestor, or its own if it has no parent.
    /// The frame height at which the look's `pixels` are specified. 0 means the frame being drawn.
    int reference_height = 0;

    struct WindInfluence {
        Wind wind;
        NumberValue strength;
    };
    std::vector<WindInfluence> winds;  ///< The wind forces that affect the emitter. They drive `sway`.

    /// If the emitter makes a dense, regular sheet of soft sprites (see `SheetFilter`), its births in one lifetime.
    /// Otherwise 0.
    double sheet_particles = 0;
};

EmitterDrawInfo make_draw_info(const SimulationSetup& setup, const Emitter& emitter, const Look& look,
                               int reference_height);

}  // namespace plume
