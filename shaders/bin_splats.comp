// Fills the words of every column and row of tiles for one group of splats.
layout(local_size_x = GROUP_SIZE) in;

#include "bins.glsl"

const int words = GROUP_SIZE / 32;
shared uvec2 ranges[GROUP_SIZE];  // of each splat's columns and rows: the first, and above it one past the last

void main() {
    int thread = int(gl_LocalInvocationIndex);
    int sorted_index = batch_begin + int(gl_GlobalInvocationID.x);
    uvec4 box = sorted_index < batch_end ? unpack_box(boxes[row_at(sorted_index)]) : uvec4(0u);
    uint side = uint(SCREEN_GROUP_SIDE);
    ranges[thread] = box.xy / side | (box.zw + side - 1u) / side << 16;
    sync_group();

    int word = thread % words;
    for (int line = thread / words; line < bin_columns + bin_rows; line += GROUP_SIZE / words) {
        bool is_column = line < bin_columns;
        uint tile = uint(is_column ? line : line - bin_columns);
        uint bits = 0u;
        for (int bit = 0; bit < 32; ++bit) {
            uint range = is_column ? ranges[32 * word + bit].x : ranges[32 * word + bit].y;
            bits |= uint(tile >= (range & 0xffffu) && tile < range >> 16) << bit;
        }
        bins[line * words_per_line + int(gl_WorkGroupID.x) * words + word] = bits;
    }
}
