#pragma once

#include <vector>

#include "sim/simulation.h"
#include "splat/appearance.h"

namespace plume {

/// The most that a sprite of a sheet is widened, which limits the fill cost.
inline constexpr float max_sheet_scale = 4;

/// Removes the moiré from a sheet of soft sprites, such as a flame that rises from a `ring`.
///
/// The particles of a sheet form a golden-ratio lattice (`Rng::low_discrepancy`), in which the neighbours of a particle
/// are those whose ids differ by Fibonacci numbers. Where the flow stretches the lattice until its rows are further
/// apart than the sprites can cover, it shows as stripes. Jitter would only turn those into grain. So this measures the
/// spacing of the rows at each particle, and widens the sprite to match.
class SheetFilter {
public:
    /// `square_particles` is as `EmitterDrawInfo::sheet_particles`.
    explicit SheetFilter(double square_particles) : square_particles_(square_particles) {}

    /// Starts a frame.
    void begin(const Simulation::EmitterRange& range);
    /// Records where a block's particles are. Called from many threads at once.
    void add(const Block& block);
    /// After all blocks were added: widens and fades the sprites that need it. Area × alpha is conserved.
    void widen(const Block& block, Appearance::Attributes& attributes) const;

    /// For each particle, the least size at which the sprites cover their lattice.
    void measure(const Block& block, Column& min_size) const;

    /// The positions of the sheet's particles, by id.
    struct Lattice {
        std::array<int32_t, 2> id_steps{};  ///< Two consecutive Fibonacci numbers, which are a basis of the lattice.
        uint32_t first_id = 0;              ///< Of row 0, modulo 2^32. There are spare rows at both ends.
        std::array<std::vector<float>, 3> positions;  ///< Empty if too few particles are alive to be a sheet.
    };

private:
    double square_particles_;
    Lattice lattice_;
};

}  // namespace plume
