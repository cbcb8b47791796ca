#pragma once

#include <algorithm>
#include <bit>

#include "sim/particles/block.h"

namespace plume {

/// A bit set over the rows of a block.
class RowSet {
public:
    /// Bit i of `mask` is row `first` + i. The rows must not straddle a multiple of 64, which no SIMD vector does.
    void add(size_t first, uint32_t mask) { words_[first / 64] |= uint64_t{mask} << first % 64; }
    void remove(size_t first, uint32_t mask) { words_[first / 64] &= ~(uint64_t{mask} << first % 64); }
    /// The mask of the `count` rows from `first`.
    uint32_t bits(size_t first, size_t count) const { return words_[first / 64] >> first % 64 & ((1U << count) - 1); }

    RowSet& operator|=(const RowSet& other) {
        for (size_t word = 0; word < words_.size(); ++word) words_[word] |= other.words_[word];
        return *this;
    }

    bool empty() const {
        return std::ranges::all_of(words_, [](uint64_t word) { return word == 0; });
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (size_t word = 0; word < words_.size(); ++word) {
            for (uint64_t remaining = words_[word]; remaining != 0; remaining &= remaining - 1)
                visit(64 * word + std::countr_zero(remaining));
        }
    }

private:
    std::array<uint64_t, block_capacity / 64> words_{};
};

}  // namespace plume
