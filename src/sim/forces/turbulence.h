#pragma once

#include "core/fields.h"
#include "sim/forces/actor.h"

namespace plume {

struct TurbulenceKey {
    double height = 0;
    double level = 1;
    Vec3 wind{0.0};

    Fields fields() {
        return {{"height", slot(height, coordinate_limits), "World Y. Heights rise strictly from key to key."},
                {"level", slot(level, {0, 1e4, "m/s"}), "The typical (RMS) speed of the swirling."},
                {"wind", slot(wind, velocity_limits), "A steady wind at this height."}};
    }
};

struct TurbulenceCore {
    double fraction = 1.0 / 3;
    double factor = 0.5;
    std::vector<TurbulenceKey> keys;

    Fields fields() {
        return {{"fraction", slot(fraction, share_limits), "The share of the particles that form the core."},
                {"factor", slot(factor, {0, 100, ""}), "They take this much of the level, and all of the wind."},
                {"keys", list_slot(keys, 0, most_keys), "A spline of their own, in place of `factor`."}};
    }
};

struct Turbulence {
    static constexpr std::string_view type = "turbulence";
    static constexpr std::string_view about =
        "A swirling wind that changes with place and time, keyed by height. Particles feel it through their `drag`.";
    std::vector<TurbulenceKey> keys{TurbulenceKey{}};
    TurbulenceCore core;
    double eddy_size = 1;
    int64_t octaves = 3;
    double roughness = 0.7;
    double churn = 1;
    std::optional<Vec3> drift;

    Fields fields() {
        return {{"keys", list_slot(keys, 1, most_keys),
                 "The level and the steady wind by height, joined by a Catmull-Rom spline."},
                {"core", slot(core), "The particles that keep the plume dense in the middle."},
                {"eddy_size", slot(eddy_size, {1e-4, 1e5, "m"}), "The width of the largest swirls."},
                {"octaves", slot(octaves, {1, 6, ""}), "How many sizes of swirl, each half the last."},
                {"roughness", slot(roughness, {0.05, 2, ""}), "The speed of each octave against the one before."},
                {"churn", slot(churn, {0, 100, ""}),
                 "How fast the swirls change. At 1 a swirl lasts about as long as it takes to turn."},
                {"drift", slot(drift, velocity_limits),
                 "The velocity at which the swirls travel. Left out, they go with the steady wind; for buoyant smoke, "
                 "give its speed of rise."}};
    }
    void check(Findings& findings) const;
    std::unique_ptr<Actor> start(const Surroundings& surroundings) const;
};

}  // namespace plume
