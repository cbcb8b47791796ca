#pragma once

#include "sim/column.h"
#include "sim/random.h"

namespace plume {

/// Up to `block_capacity` particles of one emitter, in order of birth. All that can be worked out from
/// the id or the age (size, colour, drag) is left out.
struct Block {
    Columns position;
    Columns velocity;
    Column life;
    Column birth_height;
    /// The age is `first_age` at the start of step `first_step`. Counting from there keeps it exact in long runs.
    Column first_age;
    WordColumn first_step{};
    WordColumn ids{};
    /// 1, or 0 once stuck to a collider.
    Column mobility;
    size_t count = 0;

    /// None is ever uniform.
    std::array<Column*, 10> columns() { return columns_of(*this); }
    std::array<const Column*, 10> columns() const { return columns_of(*this); }

    /// Copies `rows` particles of `other`, from its row `first` on, to the end of this block.
    void append(const Block& other, size_t first, size_t rows);
    /// Closes the gaps left by those whose `age` has reached their life, in `age` too.
    void remove_dead(Column& age);

private:
    template <class Self>
    static auto columns_of(Self& self) -> std::array<decltype(&self.life), 10> {
        return {self.position.data(), &self.position[1], &self.position[2],  self.velocity.data(), &self.velocity[1],
                &self.velocity[2],    &self.life,        &self.birth_height, &self.first_age,      &self.mobility};
    }
};

/// A block at an instant: all that a value may depend on.
struct Batch {
    const Block& block;
    const Column& age;
    double time;
    RandomKey key;  ///< The emitter's.

    size_t count() const { return block.count; }
    Dice dice() const { return {key, block.ids, block.count}; }
};

}  // namespace plume
