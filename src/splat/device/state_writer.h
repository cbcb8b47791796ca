#pragma once

#include <atomic>

#include "sim/simulation.h"
#include "splat/appearance.h"
#include "splat/device/particle_state.h"

namespace plume {

/// Where a value reads its curve.
enum class CurveSite {
    particle,  ///< Once, as the particle is now.
    past,      ///< At each vertex, as the particle was there.
    along,     ///< At each vertex, with a life that runs from the tail to the head.
};

/// Fills a `ParticleState` in each frame. A `SplatGenerator` declares once what it will send.
class StateWriter {
public:
    /// The rows of one chunk. An attribute that was not declared is ignored.
    class Rows {
    public:
        Rows(StateWriter& writer, size_t first, size_t count) : writer_(writer), first_(first), count_(count) {}

        void put(ParticleAttribute attribute, const Column& values, size_t vertex = 0) const;
        void put(ParticleAttribute attribute, const Column3& vectors, size_t vertex = 0) const;
        void put_curve_inputs(CurveSite site, const ParticleBatch& batch, size_t vertex) const;

    private:
        friend class StateWriter;

        uint32_t* words_of(size_t column) const;
        void put_column(size_t column, const Column& values) const;

        StateWriter& writer_;
        size_t first_, count_;
    };

    /// `appearance`, and every value that is declared, must outlive it.
    StateWriter(ParticleState state, size_t vertex_count, const Appearance& appearance, CurveSite site);

    void declare(LookValue name, const ValueEvaluator& value, CurveSite site);
    void declare(ParticleAttribute attribute) { declared_.push_back({attribute, false}); }
    /// It is sent only in frames that have motion blur.
    void declare_for_blur(ParticleAttribute attribute) { declared_.push_back({attribute, true}); }

    void begin(const Simulation::EmitterRange& range, size_t first_splat, bool is_blurred);
    /// Writes what all particles have, and the curve inputs at `CurveSite::particle`. Many threads call it at once.
    Rows open(const Simulation::Chunk& chunk);
    const ParticleState& finish();

private:
    /// Values that read the same input share its column.
    struct CurveInputColumn {
        const ValueEvaluator* reader;
        CurveSite site;
        int column;
    };

    struct DeclaredValue {
        const ValueEvaluator* value = nullptr;
        std::optional<size_t> input;  ///< An index into `inputs_`.
    };

    void write_table();

    ParticleState state_;
    int vertex_count_;
    const Appearance& appearance_;
    std::array<DeclaredValue, static_cast<size_t>(LookValue::count)> values_;
    std::vector<CurveInputColumn> inputs_;
    int input_column_count_ = 0;
    std::vector<std::pair<ParticleAttribute, bool>> declared_;

    Simulation::EmitterRange range_;
    std::array<int, static_cast<size_t>(ParticleAttribute::count)> first_columns_{};
    RandomKey key_{0};
    std::atomic<bool> has_inherited_ = false;
};

}  // namespace plume
