#include "splat/depth_sort.h"

#include <utility>

#include "core/parallel.h"

namespace plume {

/// One stable counting sort on the digit at `shift`. `read(index, emit)` passes an entry to `emit`, or drops it by not
/// calling. Returns the number of entries written.
template <class Read, class Write>
size_t DepthSort::pass(size_t count, int shift, const Read& read, const Write& write) {
    const size_t chunks = chunk_count(count, 16384);
    histograms_.resize(chunks);
    const auto digit = [shift](uint64_t entry) { return entry >> (32 + shift) & ((1 << digit_bits) - 1); };
    parallel_chunks(count, chunks, [&](size_t chunk, size_t begin, size_t end) {
        Histogram& counts = histograms_[chunk];
        counts.fill(0);
        for (size_t index = begin; index < end; ++index) read(index, [&](uint64_t entry) { ++counts[digit(entry)]; });
    });
    uint32_t total = 0;
    for (size_t value = 0; value < Histogram().size(); ++value) {
        for (Histogram& counts : histograms_) total += std::exchange(counts[value], total);
    }
    parallel_chunks(count, chunks, [&](size_t chunk, size_t begin, size_t end) {
        Histogram& places = histograms_[chunk];
        for (size_t index = begin; index < end; ++index) {
            read(index, [&](uint64_t entry) { write(places[digit(entry)]++, entry); });
        }
    });
    return total;
}

void DepthSort::sort(std::span<const uint32_t> keys, std::span<const PixelBox> boxes, std::vector<uint32_t>& order) {
    for (LargeArray<uint64_t>& entries : entries_) make_room(entries, keys.size());
    const auto from = [](const LargeArray<uint64_t>& entries) {
        return [data = entries.data()](size_t index, const auto& take) { take(data[index]); };
    };
    const auto into = [](LargeArray<uint64_t>& entries) {
        return [data = entries.data()](size_t place, uint64_t entry) { data[place] = entry; };
    };
    const auto seen_rows_backwards = [keys, boxes](size_t index, const auto& take) {
        const size_t row = keys.size() - 1 - index;
        if (!boxes[row].empty()) take(uint64_t{keys[row]} << 32 | row);
    };
    const size_t count = pass(keys.size(), 0, seen_rows_backwards, into(entries_[0]));
    pass(count, digit_bits, from(entries_[0]), into(entries_[1]));
    order.resize(count);
    pass(count, 2 * digit_bits, from(entries_[1]),
         [rows = order.data()](size_t place, uint64_t entry) { rows[place] = static_cast<uint32_t>(entry); });
}

}  // namespace plume
