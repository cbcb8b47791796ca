#pragma once

#include <cstdint>
#include <utility>

#include "core/scratch_array.h"

namespace plume {

/// Sorts the indices from 0 up to `count` into bins, on all threads. `bins_of(index)` gives an index's first bin and
/// the one after its last. Each bin lists its indices in ascending order.
template <class BinsOf>
std::vector<ScratchArray<uint32_t>> parallel_bin(size_t count, size_t bin_count, const BinsOf& bins_of) {
    struct Part {
        std::vector<uint32_t> indices;
        size_t offset = 0;
    };
    std::vector<std::vector<Part>> chunks(chunk_count(count, 1024), std::vector<Part>(bin_count));
    parallel_chunks(count, chunks.size(), [&](size_t chunk, size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) {
            const std::pair<size_t, size_t> range = bins_of(index);
            for (size_t bin = range.first; bin < range.second; ++bin)
                chunks[chunk][bin].indices.push_back(static_cast<uint32_t>(index));
        }
    });

    std::vector<ScratchArray<uint32_t>> bins(bin_count);
    for (size_t bin = 0; bin < bin_count; ++bin) {
        size_t size = 0;
        for (std::vector<Part>& parts : chunks)
            parts[bin].offset = std::exchange(size, size + parts[bin].indices.size());
        bins[bin].resize(size);
    }
    parallel_for(chunks.size(), [&](size_t chunk) {
        for (size_t bin = 0; const Part& part : chunks[chunk])
            std::ranges::copy(part.indices, bins[bin++].data() + part.offset);
    });
    return bins;
}

}  // namespace plume
