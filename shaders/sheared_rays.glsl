// The rays of a shear-warp sweep, as in directional_sweep.cpp. With DENSE they cross a light grid, and not bricks.
#include "extinctions.glsl"
#include "voxel_grid.glsl"

uniform int sweep_axis;
uniform ivec3 first_shift;  // of the rays in slice 0, along U and V
uniform ivec3 shift_per_slice;
uniform float step_length;

// For each cell, the optical depth that the nearest ray has crossed before it.
layout(r32ui) uniform uimageBuffer ray_depths;

// Of a cell in slice space. -1 if it is not stored.
int index_in_slices(ivec3 cell) {
    ivec3 point = from_slice_space(cell, sweep_axis);
#ifdef DENSE
    return is_inside(point, box_size) ? flat_index(point.xzy, box_size.xzy) : -1;
#else
    return cell_index(point, BRICK_SIDE);
#endif
}

// Into `ray_depths`. A light grid's shadow is read on its faces, so the rays just outside it are kept too.
int ray_index(ivec3 cell) {
#ifdef DENSE
    return flat_index(cell + 1, to_slice_space(box_size, sweep_axis) + 2);
#else
    return index_in_slices(cell);
#endif
}

ivec3 cell_in_slices(int index) {
#ifdef DENSE
    return to_slice_space(unflatten(index, box_size.xzy).xzy, sweep_axis);
#else
    return to_slice_space(cell_of_index(index, BRICK_SIDE), sweep_axis);
#endif
}

// How far the rays have moved in a slice: whole cells, and an offset of up to half of one.
ivec2 ray_shift(int slice, out vec2 offset) {
    const int one = 1 << RAY_SHIFT_BITS;
    ivec2 shift = first_shift.xy + shift_per_slice.xy * slice;
    ivec2 whole = (shift + one / 2) >> RAY_SHIFT_BITS;
    offset = vec2(shift - whole * one) / float(one);
    return whole;
}

// The quadratic B-spline's weight for a tap, from -1 to 1, when it is centred `offset` from the middle one.
float spline_weight(ivec2 tap, vec2 offset) {
    vec2 outer = 0.5 + vec2(tap) * offset;
    vec2 weights = mix(0.5 * outer * outer, 0.75 - offset * offset, equal(tap, ivec2(0)));
    return weights.x * weights.y;
}
