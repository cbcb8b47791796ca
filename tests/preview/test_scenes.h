#pragma once

#include <gtest/gtest.h>

#include "preview/player/seekable_simulation.h"
#include "scene/load.h"

namespace plume::preview {

inline Scene scene_from(const SceneSource& source, const std::vector<std::string>& assignments = {}) {
    LoadOptions options;
    for (const std::string& assignment : assignments)
        options.overrides.push_back(Override::from_assignment(assignment));
    return load_scene(source, options).scene;
}

inline Scene parse_test_scene(const std::string& text, const std::vector<std::string>& assignments = {}) {
    return scene_from({"s.json", text, {}}, assignments);
}

inline uint64_t uninterrupted_hash(const SimulationSetup& setup, double time) {
    Simulation simulation(setup);
    simulation.advance_to(time);
    return simulation.summary().state_hash;
}

inline uint64_t scrubbed_hash(SeekableSimulation& seekable, double time) {
    seekable.rewind(time);
    EXPECT_TRUE(seekable.advance_to(time, infinity));
    return seekable.simulation().summary().state_hash;
}

}  // namespace plume::preview
