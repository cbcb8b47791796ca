// The shadow that smoke casts from a directional light, as `BeamShadow`.
#include "light_grid.glsl"

uniform usamplerBuffer grid_words;
uniform float multiple_scattering;

float grid_value(int index) {
    return uintBitsToFloat(texelFetch(grid_words, index).r);
}

// A position outside the grid uses the value where its shadow ray enters it (slab test).
float optical_depth_through(Grid grid, vec3 position, vec3 towards_light) {
    vec3 to_low = (grid.placement.xyz - position) / towards_light;
    vec3 to_high = to_low + (grid.extent.xyz - 1.0) / (grid.placement.w * towards_light);
    vec3 t_near = min(to_low, to_high);
    vec3 t_far = max(to_low, to_high);
    float t_enter = max(max(t_near.x, t_near.y), max(t_near.z, 0.0));
    if (!(t_enter < min(t_far.x, min(t_far.y, t_far.z)))) return 0.0;

    GridCell cell = cell_at(grid, position + t_enter * towards_light);
    float depth = 0.0;
    for (int corner = 0; corner < 8; ++corner) {
        int index;
        float weight = corner_of(grid, cell, corner, index);
        depth += weight * grid_value(index);
    }
    return depth;
}

float beam_transmittance(float optical_depth) {
    return mix(exp(-optical_depth), exp(-SCATTERED_EXTINCTION * optical_depth), multiple_scattering);
}
