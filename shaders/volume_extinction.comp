// The extinction of smoke and flame together in each voxel, as `compute_extinction` finds it.
#include "items.glsl"

#include "extinctions.glsl"
#include "voxels.glsl"

uniform float voxel_size;

void main() {
    int index = item_index();
    if (index >= item_count) return;
    float sum = voxel_value(index, CHANNEL_DENSITY) * density_scale;
    if (channel_count > CHANNEL_FLAME) sum += sheet_extinction(volume_material(), voxel_value(index, CHANNEL_FLAME));
    float limited = sum > MIN_VOXEL_DEPTH / voxel_size ? min(sum, MAX_VOXEL_DEPTH / voxel_size) : 0.0;
    imageStore(extinctions, first_extinction + index, to_texel(limited));
}
