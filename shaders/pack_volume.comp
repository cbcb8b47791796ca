// Writes one volume's packed bricks into the `VolumeAtlas`, as `pack_volume` fills them. A thread writes one texel.
#include "items.glsl"

#include "frame_data.glsl"
#include "voxel_grid.glsl"
#include "voxels.glsl"

uniform usamplerBuffer scattered_red;
uniform usamplerBuffer scattered_green;
uniform usamplerBuffer scattered_blue;
uniform float gain;
uniform float depth_scale;

// A texel for each packed brick: its coordinates, and whether it holds fire. Any places after those are cleared.
uniform int first_packed_texel;
uniform int packed_count;

layout(rgba16f) writeonly uniform image3D atlas_image;
uniform ivec3 atlas_grid;
uniform int first_place;

const int packed_side = BRICK_SIDE + 1;

// A voxel that is not stored takes the light of the nearest one under its packed brick.
vec3 extended_light(ivec3 coord, ivec3 within) {
    const int flips[8] = int[8](0, 1, 2, 4, 3, 5, 6, 7);
    for (int tried = 0; tried < 8; ++tried) {
        ivec3 is_lower = ivec3(equal(within, ivec3(0))) ^ unflatten(flips[tried], ivec3(2));
        int index = cell_index(coord * BRICK_SIDE + max(within - 1, 0) * (1 - is_lower) - is_lower, BRICK_SIDE);
        if (index < 0) continue;
        return uintBitsToFloat(uvec3(texelFetch(scattered_red, index).r, texelFetch(scattered_green, index).r,
                                     texelFetch(scattered_blue, index).r));
    }
    return vec3(0.0);
}

// NaN gives 0 too.
vec4 above_floor(vec4 values, vec4 floors) {
    return mix(vec4(0.0), min(values, MAX_HALF_FLOAT), greaterThan(values, floors));
}

vec4 packed_voxel(ivec4 record, ivec3 within) {
    int index = cell_index(record.xyz * BRICK_SIDE + within - 1, BRICK_SIDE);
    if (record.w != 0) {
        vec4 fire = vec4(voxel_value(index, CHANNEL_TEMPERATURE), voxel_value(index, CHANNEL_FLAME), 0.0, 0.0);
        return above_floor(fire, vec4(MIN_PACKED_TEMPERATURE, MIN_PACKED_FLAME, 0.0, 0.0));
    }
    vec4 smoke = vec4(voxel_value(index, CHANNEL_DENSITY) * depth_scale, extended_light(record.xyz, within) * gain);
    return above_floor(smoke, vec4(MIN_PACKED_DEPTH, 0.0, 0.0, 0.0));
}

void main() {
    int item = item_index();
    if (item >= item_count) return;
    const int texels = packed_side * packed_side * packed_side;
    int brick = item / texels;
    ivec3 within = unflatten(item % texels, ivec3(packed_side));
    vec4 value = vec4(0.0);
    if (brick < packed_count) value = packed_voxel(ivec4(texelFetch(frame_data, first_packed_texel + brick)), within);
    imageStore(atlas_image, unflatten(first_place + brick, atlas_grid) * packed_side + within, value);
}
