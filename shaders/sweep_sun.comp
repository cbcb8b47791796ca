// Each thread sums the optical depth along one of the sun's rays, and leaves it in the nearest cells.
#include "items.glsl"

#include "sheared_rays.glsl"

uniform int sweep_sign;
uniform ivec3 first_ray;
uniform int rays_per_row;

void main() {
    int item = item_index();
    if (item >= item_count) return;
    ivec2 ray = first_ray.xy + ivec2(item % rays_per_row, item / rays_per_row);
    ivec3 size = to_slice_space(box_size, sweep_axis);

    float depth = 0.0;
    for (int taken = 0; taken < size.z; ++taken) {
        int slice = sweep_sign > 0 ? taken : size.z - 1 - taken;
        vec2 offset;
        ivec3 cell = ivec3(ray + ray_shift(slice, offset), slice);
        if (!is_inside(cell + ivec3(1, 1, 0), size + 2)) continue;

        int index = ray_index(cell);
        if (index >= 0) imageStore(ray_depths, index, to_texel(depth));
        for (int neighbor = 0; neighbor < 9; ++neighbor) {
            ivec2 tap = ivec2(neighbor % 3, neighbor / 3) - 1;
            depth += spline_weight(tap, offset) * step_length * extinction_at(index_in_slices(cell + ivec3(tap, 0)));
        }
    }
}
