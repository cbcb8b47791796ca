// Turns the sums of density_sums.glsl into optical depths over one cell.
#include "items.glsl"

layout(r32ui) readonly uniform uimageBuffer density_sums;
layout(r32ui) writeonly uniform uimageBuffer grid_image;

void main() {
    int index = item_index();
    if (index >= item_count) return;
    bool is_saturated = imageLoad(density_sums, 2 * index + 1).r != 0u;
    uint sum = is_saturated ? uint(DENSITY_FIXED_MAX) : imageLoad(density_sums, 2 * index).r;
    imageStore(grid_image, index, uvec4(floatBitsToUint(float(sum) / DENSITY_FIXED_ONE)));
}
