// Separable binning of one batch of the sorted splats. Each column of tiles, and then each row, has a bit for every
// splat that reaches it, and a tile's splats are the bits that its column and its row share. The memory follows from
// the number of splats alone, so nothing has to be counted or read back, and the bits are in depth order already.
#include "group.glsl"

uniform bool is_sorted;
uniform int batch_begin;
uniform int batch_end;
uniform int words_per_line;
uniform int bin_columns;
uniform int bin_rows;

layout(std430) readonly buffer Order { uint order[]; };
layout(std430) readonly buffer Boxes { uvec2 boxes[]; };  // `PixelBox`es
layout(std430) buffer Bins { uint bins[]; };

// From an index in depth order to one in the buffers of splats and boxes.
int row_at(int sorted_index) {
    return is_sorted ? int(order[sorted_index]) : sorted_index;
}

// The left, top, right and bottom.
uvec4 unpack_box(uvec2 words) {
    return uvec4(words.x & 0xffffu, words.x >> 16, words.y & 0xffffu, words.y >> 16);
}
