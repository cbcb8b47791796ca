// Interpolates the rays of sweep_sun.comp to each cell's centre. A ray beside the stored bricks is left out.
#include "items.glsl"

#include "sheared_rays.glsl"

layout(r32ui) writeonly uniform uimageBuffer results;
uniform int first_result;

void main() {
    int index = item_index();
    if (index >= item_count) return;
    ivec3 cell = cell_in_slices(index);
    vec2 offset;
    ray_shift(cell.z, offset);

    vec2 sum = vec2(0.0);  // of the depths, and of their weights
    for (int neighbor = 0; neighbor < 9; ++neighbor) {
        ivec2 tap = ivec2(neighbor % 3, neighbor / 3) - 1;
        int ray = ray_index(cell + ivec3(tap, 0));
        if (ray >= 0) sum += spline_weight(tap, -offset) * vec2(uintBitsToFloat(imageLoad(ray_depths, ray).r), 1.0);
    }
    float own = self_shadow(extinction_at(index) * step_length);
    imageStore(results, first_result + index, to_texel(sum.x / sum.y + own));
}
