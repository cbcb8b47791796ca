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
