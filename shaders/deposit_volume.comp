// Adds each cell of 2 × 2 × 2 voxels to the grid of the volume's `CastShadow`.
#include "items.glsl"

#include "density_sums.glsl"
#include "extinctions.glsl"
#include "voxel_grid.glsl"

uniform vec4 grid_placement;
uniform vec4 grid_extent;
uniform float deposit_scale;

void main() {
    int index = item_index();
    if (index >= item_count) return;
    ivec3 first_voxel = 2 * cell_of_index(index, BRICK_SIDE / 2);
    int first = cell_index(first_voxel, BRICK_SIDE);
    float sum = 0.0;
    for (int corner = 0; corner < 8; ++corner)
        sum += extinction_at(first + flat_index(unflatten(corner, ivec3(2)), ivec3(BRICK_SIDE)));
    if (sum == 0.0) return;
    vec3 center = world_position(vec3(first_voxel) + 0.5);
    deposit_trilinear(Grid(grid_placement, grid_extent), center, 0.125 * sum * deposit_scale, 0.5);
}
