#pragma once

#include "core/fields/instance_info.h"
#include "geometry/shapes/plane.h"
#include "sim/forces/wind.h"
#include "stage/look.h"

namespace plume {

struct Emitter;
struct SimulationSetup;

/// What drawing needs to know about an emitter.
struct EmitterDrawInfo {
    Look look;  ///< Size, colour, opacity and how the particles are drawn.
    /// The factor on the particle count (`--detail`). Each particle is drawn smaller and thinner to make up for it.
    double detail = 1;
    /// Where shadow maps and fire lights are fitted: the emitter's position, or for a sub-emitter its root ancestor's.
    VectorValue position;
    /// The image height, in pixels, at which the look's sizes in pixels are given. 0 means the output's height.
    int reference_height = 0;

    struct WindInfluence {
        Wind wind;
        NumberValue strength;
    };
    std::vector<WindInfluence> winds;  ///< The wind forces that affect the emitter. They bend the look's `sway`.

    /// If the emitter makes a dense, regular sheet of soft sprites (see `SheetFilter`), about how many are in a piece
    /// of it that is as long as it is wide. Otherwise 0.
    double sheet_particles = 0;
    std::string name;
    InstanceInfo instance;
    std::vector<Plane> floors;  ///< For meshes: the still, infinite planes that they collide with.
};

EmitterDrawInfo make_draw_info(const SimulationSetup& setup, const Emitter& emitter, const Look& look,
                               int reference_height);

}  // namespace plume
