#pragma once

#include "core/fields/fields.h"
#include "sim/forces/force_field.h"

namespace plume {

/// The turbulence's strength and steady wind at one height.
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

/// A random subset of the particles that feels weaker turbulence, and so stays near the middle of a plume.
struct TurbulenceCore {
    double fraction = 1.0 / 3;
    double factor = 0.5;
    std::vector<TurbulenceKey> keys;

    Fields fields() {
        return {{"fraction", slot(fraction, fraction_limits), "The fraction of the particles that form the core."},
                {"factor", slot(factor, {0, 100, ""}), "Multiplies `level` for the core, which feels all of the wind."},
                {"keys", list_slot(keys, 0, max_keys), "Separate keys for the core, in place of `factor`."}};
    }
};

struct Turbulence {
    static constexpr std::string_view type = "turbulence";
    static constexpr std::string_view about =
        "Curl noise: a swirling wind that varies in space and time, keyed by height. Particles feel it through their "
        "`drag`.";
    std::vector<TurbulenceKey> keys{TurbulenceKey{}};
    TurbulenceCore core;
    double eddy_size = 1;
    int64_t octaves = 3;
    double roughness = 0.7;
    double churn = 1;
    std::optional<Vec3> drift;

    Fields fields() {
        return {{"keys", list_slot(keys, 1, max_keys),
                 "The level and the steady wind by height, joined by a Catmull-Rom spline."},
                {"core", slot(core),
                 "A random subset of the particles that feels weaker turbulence, and so keeps a plume dense in the "
                 "middle. A `fraction` of 0 turns it off."},
                {"eddy_size", slot(eddy_size, {1e-4, 1e5, "m"}), "The width of the largest swirls."},
                {"octaves", slot(octaves, {1, 6, ""}), "How many sizes of swirl, each half the last."},
                {"roughness", slot(roughness, {0.05, 2, ""}), "The speed of each octave relative to the one before."},
                {"churn", slot(churn, {0, 100, ""}),
                 "How fast the swirls change. At 1 a swirl lasts about as long as it takes to turn."},
                {"drift", slot(drift, velocity_limits),
                 "The velocity at which the swirls travel. Left out, they go with the steady wind; for buoyant smoke, "
                 "give its speed of rise."}};
    }
    void check(Diagnostics& diagnostics) const;
    std::unique_ptr<ForceField> create_field(const ForceContext& context) const;
};

}  // namespace plume
