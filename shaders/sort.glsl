// One pass of a stable radix sort, on a digit of 8 bits: sort_count.comp, sort_scan.comp and then sort_scatter.comp.
layout(local_size_x = GROUP_SIZE) in;

#include "group.glsl"

uniform int key_count;
uniform int block_count;
uniform int shift;

layout(std430) readonly buffer Keys { uint keys[]; };
// For each digit, a number for each block: first of its keys there, and after the scan of those in earlier blocks.
layout(std430) buffer Counts { uint counts[]; };
layout(std430) buffer Totals { uint totals[]; };  // for each digit

// The first pass reads backwards, so that among equal keys the later row comes first.
int source_of(int index) {
    return shift == 0 ? key_count - 1 - index : index;
}

uint digit_of(uint key) {
    return key >> shift & 255u;
}
