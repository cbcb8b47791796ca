#pragma once

#include "sim/forces/wind.h"
#include "splat/look.h"

namespace plume {

struct Emitter;
struct Setup;

/// What drawing needs to know about an emitter.
struct Cast {
    Look look;
    double detail = 1;
    VectorValue position;  ///< That of its root ancestor, or its own if it has no parent.
    /// The frame height at which the look's `pixels` are specified. 0 means the frame being drawn.
    int own_height = 0;

    struct Breeze {
        Wind wind;
        NumberValue strength;
    };
    std::vector<Breeze> breezes;  ///< The wind forces that affect the emitter. They drive `sway`.
};

Cast cast_of(const Setup& setup, const Emitter& emitter, const Look& look, int own_height);

/// The emitter plus what the simulation needs from its look: the colour that children inherit, and trail history.
Emitter dressed(Emitter emitter, const Look& look);

}  // namespace plume
