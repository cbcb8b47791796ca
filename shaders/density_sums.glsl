// Sums optical depth on a light grid, in integers. resolve_density.comp reads the result.
#include "light_grid.glsl"

// Two words for each point: its sum in fixed point, and whether that has saturated. Neither depends on the order.
layout(r32ui) uniform uimageBuffer density_sums;

// `rounding` is added to each share before it is truncated.
void deposit_trilinear(Grid grid, vec3 position, float optical_depth, float rounding) {
    GridCell cell = cell_at(grid, position);
    float amount = cell.is_inside ? clamp(optical_depth * DENSITY_FIXED_ONE, 0.0, float(DENSITY_FIXED_MAX)) : 0.0;
    for (int corner = 0; corner < 8; ++corner) {
        int index;
        uint added = uint(amount * corner_of(grid, cell, corner, index) + rounding);
        if (imageAtomicAdd(density_sums, 2 * index, added) + added >= uint(DENSITY_FIXED_MAX))
            imageAtomicOr(density_sums, 2 * index + 1, 1u);
    }
}
