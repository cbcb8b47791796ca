// Moves one block's keys and rows to their sorted positions.
#include "sort.glsl"

layout(std430) readonly buffer Rows { uint rows[]; };  // not read in the first pass
layout(std430) writeonly buffer SortedKeys { uint sorted_keys[]; };
layout(std430) writeonly buffer SortedRows { uint sorted_rows[]; };

const int words = GROUP_SIZE / 32;
shared uint offsets[GROUP_SIZE];             // for each digit, where its next key goes
shared uint digit_masks[words][GROUP_SIZE];  // for each digit, a bit for each thread that has it

void main() {
    int thread = int(gl_LocalInvocationIndex);
    int block = int(gl_WorkGroupID.x);
    uint total;
    offsets[thread] = exclusive_scan(totals[thread], total) + counts[thread * block_count + block];

    int end = min((block + 1) * SORT_BLOCK_SIZE, key_count);
    for (int first = block * SORT_BLOCK_SIZE; first < end; first += GROUP_SIZE) {
        for (int word = 0; word < words; ++word) digit_masks[word][thread] = 0u;
        sync_group();
        bool has_key = first + thread < end;
        int source = source_of(min(first + thread, end - 1));
        uint key = keys[source];
        uint digit = digit_of(key);
        if (has_key) atomicOr(digit_masks[thread / 32][digit], 1u << thread % 32);
        sync_group();

        int rank = bitCount(digit_masks[thread / 32][digit] & ((1u << thread % 32) - 1u));
        int count_of_own_digit = 0;
        for (int word = 0; word < words; ++word) {
            rank += word < thread / 32 ? bitCount(digit_masks[word][digit]) : 0;
            count_of_own_digit += bitCount(digit_masks[word][thread]);
        }
        if (has_key) {
            uint destination = offsets[digit] + uint(rank);
            sorted_keys[destination] = key;
            sorted_rows[destination] = shift == 0 ? uint(source) : rows[source];
        }
        sync_group();
        offsets[thread] += uint(count_of_own_digit);
    }
}
