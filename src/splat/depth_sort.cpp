#include "splat/depth_sort.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.h"

namespace plume {

void list_visible(std::span<const PixelBox> boxes, std::vector<uint32_t>& order) {
    std::vector<size_t> offsets(chunk_count(boxes.size(), 16384) + 1);
    parallel_chunks(boxes.size(), offsets.size() - 1, [&](size_t chunk, size_t begin, size_t end) {
        offsets[chunk + 1] =
            end - begin -
            std::ranges::count_if(boxes.subspan(begin, end - begin), [](const PixelBox& box) { return box.empty(); });
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    order.resize(offsets.back());
    parallel_chunks(boxes.size(), offsets.size() - 1, [&](size_t chunk, size_t row, size_t /*end*/) {
        for (size_t index = offsets[chunk]; index < offsets[chunk + 1]; ++row) {
            order[index] = static_cast<uint32_t>(row);
            index += boxes[row].empty() ? 0 : 1;
        }
    });
}

/// One stable counting sort on the digit at `shift`. `read(index, emit)` passes an entry to `emit`, or drops it by not
/// calling. Returns the number of entries written.
template <class Read, class Write>
size_t DepthSort::radix_pass(size_t count, int shift, const Read& read, const Write& write) {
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
        Histogram& offsets = histograms_[chunk];
        for (size_t index = begin; index < end; ++index) {
            read(index, [&](uint64_t entry) { write(offsets[digit(entry)]++, entry); });
        }
    });
    return total;
}

void DepthSort::sort(std::span<const uint32_t> keys, std::span<const PixelBox> boxes, std::vector<uint32_t>& order) {
    for (LargeArray<uint64_t>& entries : entries_) grow_discarding(entries, keys.size());
    const auto reader = [](const LargeArray<uint64_t>& entries) {
        return [data = entries.data()](size_t index, const auto& emit) { emit(data[index]); };
    };
    const auto writer = [](LargeArray<uint64_t>& entries) {
        return [data = entries.data()](size_t destination, uint64_t entry) { data[destination] = entry; };
    };
    const auto visible_rows_reversed = [keys, boxes](size_t index, const auto& emit) {
        const size_t row = keys.size() - 1 - index;
        if (!boxes[row].empty()) emit(uint64_t{keys[row]} << 32 | row);
    };
    const size_t count = radix_pass(keys.size(), 0, visible_rows_reversed, writer(entries_[0]));
    radix_pass(count, digit_bits, reader(entries_[0]), writer(entries_[1]));
    order.resize(count);
    radix_pass(count, 2 * digit_bits, reader(entries_[1]), [rows = order.data()](size_t destination, uint64_t entry) {
        rows[destination] = static_cast<uint32_t>(entry);
    });
}

}  // namespace plume
