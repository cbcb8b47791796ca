// Blends a batch of splats into one tile, front to back, with a thread for each pixel. The group finds the tile's
// splats in the bins, and loads them into shared memory together.
layout(local_size_x = SCREEN_GROUP_SIDE, local_size_y = SCREEN_GROUP_SIDE) in;

#include "bins.glsl"
#include "splat.glsl"
#ifdef VOLUMES
#include "tile_rays.glsl"
#endif

uniform usamplerBuffer splats;
layout(rgba32f) uniform image2D accumulation;  // premultiplied radiance, and the transmittance in alpha

shared uint bin_words[GROUP_SIZE];
shared uint splats_before[GROUP_SIZE];  // the prefix sum of those words' bit counts
shared uvec4 loaded[4][GROUP_SIZE];
shared uvec2 loaded_boxes[GROUP_SIZE];

// The tile's bits in one word of the bins, less those whose sorted index is outside `range`.
uint load_bin_word(int word, ivec2 range) {
    ivec2 bits = clamp(range - (batch_begin + 32 * word), 0, 32);
    if (bits.x >= bits.y) return 0u;
    uint within = (0xffffffffu >> (32 - (bits.y - bits.x))) << bits.x;
    return bins[int(gl_WorkGroupID.x) * words_per_line + word] &
           bins[(bin_columns + int(gl_WorkGroupID.y)) * words_per_line + word] & within;
}

// Which bit of `bin_words` is the one with `rank` others before it.
int select_bit(uint rank) {
    int word = 0;
    for (int span = GROUP_SIZE / 2; span > 0; span /= 2) word += splats_before[word + span] <= rank ? span : 0;
    uint bits = bin_words[word];
    for (uint skipped = splats_before[word]; skipped < rank; ++skipped) bits &= bits - 1u;
    return 32 * word + findLSB(bits);
}

void load_splat(int sorted_index) {
    int row = row_at(sorted_index);
    for (int part = 0; part < 4; ++part) loaded[part][gl_LocalInvocationIndex] = texelFetch(splats, 4 * row + part);
    loaded_boxes[gl_LocalInvocationIndex] = boxes[row];
}

void blend_splat(uint index, inout vec4 sum) {
    uvec4 box = unpack_box(loaded_boxes[index]);
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(lessThan(pixel, box.xy)) || any(greaterThanEqual(pixel, box.zw))) return;

    Splat splat = Splat(uintBitsToFloat(loaded[0][index]), uintBitsToFloat(loaded[1][index]),
                        uintBitsToFloat(loaded[2][index]), uintBitsToFloat(loaded[3][index].xy), loaded[3][index].zw);
    vec4 color = shade_splat(splat);
#ifdef VOLUMES
    color = behind(march_to(splat.center_depth.z), color);
#endif
    sum = vec4(sum.rgb + sum.a * color.rgb, sum.a * (1.0 - color.a));
}

void main() {
    // A thread past the frame's edge only helps to load: no box holds its pixel.
    bool is_in_frame = all(lessThan(ivec2(gl_GlobalInvocationID.xy), imageSize(accumulation)));
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), imageSize(accumulation) - 1);
    pixel_center = vec2(pixel) + 0.5;
    load_occluders();

    ivec2 range = ivec2(batch_begin, batch_end);
#ifdef VOLUMES
    int slab_end = first_splat_from(slab_depths.y);
    range = ivec2(max(range.x, first_splat_from(slab_depths.x)), min(range.y, slab_end));
    if (is_in_frame) load_ray(pixel);
#endif
    vec4 sum = is_in_frame ? imageLoad(accumulation, pixel) : vec4(0.0);

    uint thread = gl_LocalInvocationIndex;
    int end_word = range.x < range.y ? (range.y - batch_begin + 31) / 32 : 0;
    for (int first_word = (range.x - batch_begin) / 32; first_word < end_word; first_word += GROUP_SIZE) {
        uint bits = load_bin_word(first_word + int(thread), range);
        uint total;
        splats_before[thread] = exclusive_scan(uint(bitCount(bits)), total);
        bin_words[thread] = bits;
        for (uint first = 0u; first < total; first += uint(GROUP_SIZE)) {
            sync_group();  // the bits are written, and the last splats are no longer read
            if (first + thread < total) load_splat(batch_begin + 32 * first_word + select_bit(first + thread));
            sync_group();
            for (uint index = 0u; index < min(total - first, uint(GROUP_SIZE)); ++index) blend_splat(index, sum);
        }
    }

    if (!is_in_frame) return;
    imageStore(accumulation, pixel, sum);
#ifdef VOLUMES
    if (slab_end <= batch_end) march_to(SKY_DEPTH);
    store_ray(pixel);
#endif
}
