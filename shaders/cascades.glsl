// Which light grids a particle belongs to, as `CascadeLayout` describes.
#include "frame_data.glsl"
#include "light_grid.glsl"

uniform vec3 cascade_apex;
uniform vec3 inverse_extent_above;
uniform vec3 inverse_extent_below;
uniform vec4 depth_gradient;  // and the scale at the apex
uniform float min_cascade_scale;
// For each cascade, three texels: the `Grid` of its density, whose extent is 0 without smoke; and its density scale and
// inverse limit.
uniform int first_cascade_texel;

struct WeightedCascade {
    Grid grid;
    float weight;  // 0 for none
    float density_scale;
};

// Returns the two cascades that a position may lie in. Their weights sum to 1.
WeightedCascade[2] cascades_at(vec3 position) {
    vec3 offset = position - cascade_apex;
    vec3 by_box = max(offset * inverse_extent_above, -offset * inverse_extent_below);
    float scale = max(max(max(by_box.x, by_box.y), by_box.z),
                      max(dot(depth_gradient, vec4(offset, 1.0)), min_cascade_scale));

    int inner = 0;
    while (inner < CASCADE_COUNT - 1 && scale * vec4_at(first_cascade_texel + 3 * inner + 2).y >= 1.0) ++inner;
    float weight = clamp((1.0 - scale * vec4_at(first_cascade_texel + 3 * inner + 2).y) / CASCADE_BLEND, 0.0, 1.0);

    WeightedCascade cascades[2];
    for (int index = 0; index < 2; ++index) {
        int texel = first_cascade_texel + 3 * min(inner + index, CASCADE_COUNT - 1);
        Grid grid = Grid(vec4_at(texel), vec4_at(texel + 1));
        cascades[index] = WeightedCascade(grid, grid.extent.x > 0.0 ? weight : 0.0, vec4_at(texel + 2).x);
        weight = 1.0 - weight;
    }
    return cascades;
}
