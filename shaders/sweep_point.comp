// One slice of each of the six pyramids round each light, by short characteristics, as in point_sweep.cpp.
#include "items.glsl"

#include "extinctions.glsl"
#include "voxel_grid.glsl"

uniform vec4 apexes[MAX_SWEPT_LAMPS + 1];  // in voxels, and 1 / the light's radius in metres
uniform float shadow_density;
uniform int sweep_step;

// The optical depth behind each pyramid's slice, for odd and for even steps. It starts as zeros.
layout(r32ui) uniform uimageBuffer slices;
uniform int slice_cells;

layout(r32ui) writeonly uniform uimageBuffer results;  // light after light
uniform int voxel_count;

// Interpolated where the ray to a cell crossed the slice before.
float depth_before(int first_word, ivec3 cell, ivec3 size, vec2 slope) {
    float depth = 0.0;
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 side = ivec2(corner & 1, corner >> 1);
        ivec3 tap = ivec3(cell.xy - side * ivec2(sign(slope)), 0);
        if (!is_inside(tap, size)) continue;
        vec2 weights = mix(1.0 - abs(slope), abs(slope), vec2(side));
        depth += weights.x * weights.y * uintBitsToFloat(imageLoad(slices, first_word + flat_index(tap, size)).r);
    }
    return depth;
}

void main() {
    int item = item_index();
    if (item >= item_count) return;
    int pyramid = item / slice_cells;
    int light = pyramid / 6;
    int axis = pyramid % 3;
    ivec3 size = to_slice_space(box_size, axis);
    ivec3 cell = unflatten(item % slice_cells, size);
    if (cell.z > 0) return;  // this axis has smaller slices

    vec3 apex = apexes[light].xyz;
    int slice_before = int(floor(clamp(apex[axis], -1.0, float(size.z) - 0.5)));
    cell.z = pyramid % 6 < 3 ? slice_before - sweep_step : slice_before + 1 + sweep_step;
    ivec3 voxel = from_slice_space(cell, axis);
    vec3 offset = vec3(voxel) - apex;
    vec3 cells = abs(offset);
    float steps = max(cells.x, max(cells.y, cells.z));
    if (!is_inside(cell, size) || steps > cells[axis] + 3.0) return;  // with a margin for the next slice's taps

    ivec3 axes = to_slice_space(ivec3(0, 1, 2), axis);
    vec2 slope = clamp(vec2(offset[axes.x], offset[axes.y]) / max(cells[axis], 1e-6), -1.0, 1.0);
    float before = depth_before((1 - sweep_step % 2) * item_count + pyramid * slice_cells, cell, size, slope);

    int index = cell_index(voxel, BRICK_SIDE);
    float metres = length(mat3(voxel_to_world) * offset);
    float outside_light = clamp((metres * apexes[light].w - 1.1) * 2.0, 0.0, 1.0);
    float own = extinction_at(index) * outside_light * shadow_density * metres / max(steps, 1e-6);
    imageStore(slices, sweep_step % 2 * item_count + item, to_texel(before + own));

    // Where pyramids meet, only one may write.
    int owner = cells.z == steps ? 2 : cells.y == steps ? 1 : 0;
    if (index >= 0 && axis == owner)
        imageStore(results, light * voxel_count + index, to_texel(before + self_shadow(own)));
}
