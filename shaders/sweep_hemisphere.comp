// Each thread takes one ray of a `Hemisphere` from cell to cell, as ambient_sweep.cpp does, and adds its share to each.
// It carries the optical depth from outside, or with GLOW the fire's radiance at half resolution.
#include "items.glsl"

#include "extinctions.glsl"
#include "voxel_grid.glsl"

layout(r32ui) uniform uimageBuffer sums;

uniform int sweep_axis;
uniform int sweep_sign;
uniform vec4 rays[HEMISPHERE_RAYS];  // the step along U and V, its length in metres, and the direction's weight
uniform float mean_length;

#ifdef GLOW
const int side = BRICK_SIDE / 2;
uniform int first_glow_extinction_word;
uniform int first_glow_source_word;
uniform float cool_density_scale;
uniform float fade_per_slice;
uniform float peak_radiance;

// Returns the light that reaches the cell, from 0 to 1.
float cross_cell(int index, float step_length, inout float radiance) {
    float depth = intBitsToFloat(brick_word(first_glow_extinction_word + index)) * mean_length;
    float source = intBitsToFloat(brick_word(first_glow_source_word + index)) / max(peak_radiance, 1e-30);
    float before = radiance;
    radiance = max(before * exp(-depth * cool_density_scale), mix(source, before, exp(-depth)));
    return 0.5 * before;  // of two hemispheres
}
#else
const int side = BRICK_SIDE;
uniform vec2 falloff;

float cross_cell(int index, float step_length, inout float optical_depth) {
    float extinction = extinction_at(index);
    float depth = optical_depth + self_shadow(extinction * mean_length);
    optical_depth += extinction * step_length;
    return 1.0 / (1.0 + depth * (falloff.x + depth * falloff.y));
}
#endif

// The steps in `direction` that take a cell out of its brick.
int steps_in_brick(ivec3 cell, ivec3 direction) {
    ivec3 within = cell & (side - 1);
    ivec3 steps = side - max(direction, 0) * within - max(-direction, 0) * (side - 1 - within);
    return min(steps.x, min(steps.y, steps.z));
}

void main() {
    int item = item_index();
    if (item >= item_count) return;
    ivec3 cells = box_size / BRICK_SIDE * side;
    ivec3 size = to_slice_space(cells, sweep_axis);

    // Rays start on the plane of the first slice, far enough to one side that they cross every cell.
    ivec3 number = unflatten(item, ivec3(size.xy + size.z, HEMISPHERE_RAYS));
    vec4 ray = rays[number.z];
    ivec3 start = ivec3(number.xy - max(ivec2(ray.xy), 0) * size.z, sweep_sign > 0 ? 0 : size.z - 1);
    ivec3 direction = from_slice_space(ivec3(ray.xy, sweep_sign), sweep_axis);
    ivec3 cell = from_slice_space(start, sweep_axis);
    ivec3 to_entry = max(direction, 0) * -cell + max(-direction, 0) * (cell - cells + 1);
    cell += direction * max(to_entry.x, max(to_entry.y, to_entry.z));

    float carried = 0.0;
    while (is_inside(cell, cells)) {
        int index = cell_index(cell, side);
        int steps = index < 0 ? steps_in_brick(cell, direction) : 1;
        if (index >= 0) imageAtomicAdd(sums, index, uint(cross_cell(index, ray.z, carried) * ray.w * fixed_one));
        cell += direction * steps;
#ifdef GLOW
        carried *= pow(fade_per_slice, float(steps));
#endif
    }
}
