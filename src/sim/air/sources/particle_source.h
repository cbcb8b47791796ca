#pragma once

#include <vector>

#include "sim/forces/air.h"
#include "sim/particles/particle_pool.h"
#include "sim/particles/value_evaluator.h"

namespace plume {
class Stepper;
struct SimulationSetup;
}  // namespace plume

namespace plume::air {

/// One particle as a source, for one step. Its fuel, smoke, heat and expansion are already times its strength.
struct SourceSphere {
    glm::vec3 position;  ///< At the start of the step.
    glm::vec3 velocity;
    /// The seconds of straight flight before and after that start. `before` is 0 unless it has just been born.
    float before;
    float after;
    float radius;
    float strength;
    float fuel;
    float smoke;
    float heat;
    float expansion;
    glm::vec3 color;
};

/// The particles of a source that has `particles`. The air steps ahead of them, so their paths are extrapolated, up to
/// the next collider.
class ParticleSource {
public:
    /// The setup must have the emitter.
    ParticleSource(const SimulationSetup& setup, const AirSource& settings);

    size_t emitter() const { return emitter_; }
    /// Takes the emitter's particles as they are at the start of `step`.
    void collect(const Blocks& blocks, const Stepper& stepper, int64_t step);

    /// In order of birth, whatever the blocks.
    const std::vector<SourceSphere>& spheres() const { return spheres_; }
    double step_start() const { return step_start_; }

private:
    void add_spheres(const ParticleBatch& batch, const Column& before, const Column& after);

    size_t emitter_;
    Clock clock_;
    double detail_;
    ValueEvaluator radius_;
    ValueEvaluator strength_;
    ValueEvaluator fuel_;
    ValueEvaluator smoke_;
    ValueEvaluator heat_;
    ValueEvaluator expansion_;
    ValueEvaluator color_;
    double step_start_ = 0;
    std::vector<SourceSphere> spheres_;
};

}  // namespace plume::air
