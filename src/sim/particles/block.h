#pragma once

#include <algorithm>
#include <vector>

#include "core/simd/column.h"
#include "sim/particles/rng.h"

namespace plume {

/// Indices into `Block::inherited`: what a child particle inherits from its ancestors. `root_height` is the world Y
/// at which the oldest ancestor was born.
struct Inherited {
    enum : size_t { red, green, blue, scale, root_height, count };
};

/// Indices into `Block::residual`. x, y and z are what rounding the position to floats has left out, in metres.
/// `is_tracked` is 1 for the particles that carry it from step to step; for the others all four are 0.
struct Residual {
    enum : size_t { x, y, z, is_tracked, count };
};

/// Indices into `Block::hold`: the age until which a wipe holds a particle still, and the velocity that it then gets.
struct Hold {
    enum : size_t { age, x, y, z, count };
};

/// Up to `block_capacity` particles of one emitter, in order of birth, as a structure of arrays: a row is a particle
/// and a column is an attribute. Attributes that follow from the seed or the age (size, colour, drag) are not stored.
struct Block {
    Column3 position;
    Column3 velocity;
    Column life;          ///< Lifetime in seconds.
    Column birth_height;  ///< World Y at birth.
    /// The age is `first_age` at the start of step `first_step`. Counting from there keeps it exact in long runs.
    Column first_age;
    UintColumn first_step{};
    UintColumn ids{};
    /// The seed of each particle's random numbers: its id, or for a child a hash of its parent's seed.
    UintColumn seeds{};
    /// 1, or 0 once stuck to a collider.
    Column mobility;
    size_t count = 0;
    bool has_runaways = false;  ///< False if `exceeds_max_state` is known to be false.

    // Each of these is empty unless the emitter needs it.
    std::vector<Column> inherited;    ///< For children, and for colours from a picture. Indexed by `Inherited`.
    std::vector<Column> hold;         ///< Indexed by `Hold`.
    std::vector<Column> travel_time;  ///< One column: the age at which each particle stops moving.
    std::vector<Column> history;      ///< Trail points, laid out as `TrailHistory` describes.
    // Each of these is empty until a particle of the block needs it. Missing columns stand for zeros.
    std::vector<Column> residual;   ///< Far from the origin. Indexed by `Residual`.
    std::vector<Column> card_pose;  ///< For cards that have touched a surface, laid out as `CardPose` describes.

    std::array<std::vector<Column>*, 6> optional_columns() {
        return {&inherited, &hold, &travel_time, &history, &residual, &card_pose};
    }
    std::array<const std::vector<Column>*, 6> optional_columns() const {
        return {&inherited, &hold, &travel_time, &history, &residual, &card_pose};
    }
    /// The seconds for which a particle is both alive and moving.
    float active_life(size_t row) const {
        return travel_time.empty() ? life[row] : std::min(life[row], travel_time[0][row]);
    }

    /// The float columns that every block has. None of them is ever uniform.
    std::array<Column*, 10> columns() { return columns_of(*this); }
    std::array<const Column*, 10> columns() const { return columns_of(*this); }

    /// Copies `rows` particles of `other`, from its row `first` on, to the end of this block. An empty block takes on
    /// the optional columns of `other`; any other gains those that it lacks.
    void append(const Block& other, size_t first, size_t rows);
    /// Stream compaction: removes the particles whose `age` has reached their life, from `age` too. Keeps the order.
    void remove_dead(Column& age);

private:
    template <class Self>
    static auto columns_of(Self& self) -> std::array<decltype(&self.life), 10> {
        return {self.position.data(), &self.position[1], &self.position[2],  self.velocity.data(), &self.velocity[1],
                &self.velocity[2],    &self.life,        &self.birth_height, &self.first_age,      &self.mobility};
    }
};

/// A view of a block at one instant, with every input that a `Value` may depend on.
struct ParticleBatch {
    const Block& block;
    const Column& age;  ///< In seconds.
    double time;        ///< Scene time in seconds.
    RandomKey key;      ///< The emitter's random key.

    size_t count() const { return block.count; }
    Rng rng() const { return {key, block.seeds, block.count}; }
};

}  // namespace plume
