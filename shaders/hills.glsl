// Ridges along the horizon, with firs on the nearest.
#include "environment.glsl"
#include "haze.glsl"
#include "noise.glsl"

uniform float hill_height;  // in radians
uniform float tree_height;
uniform vec3 hill_color;

// 1D value noise from -1 to 1, with `cells` cells per turn around the horizon.
float periodic_noise(float turns, int cells, int seed) {
    float x = turns * float(cells);
    float cell = floor(x);
    float next = choose(cell + 1.0 < float(cells), cell + 1.0, 0.0);
    float offset = float(seed * 7919);
    return mix(hash_corner(uint(int(cell + offset)) * 0x8da6b343u), hash_corner(uint(int(next + offset)) * 0x8da6b343u),
               smoothstep(0.0, 1.0, x - cell)) * (1.0 / 2147483648.0);
}

// The silhouette of a row of firs, in units of their height.
float fir_silhouette(float turns, float spacing, int seed) {
    float x = turns * floor(6.2831853 / spacing);
    vec3 tree = hash3(vec3(floor(x), float(seed), 0.0));
    float slope = abs(fract(x) - 0.4 - 0.2 * tree.x) * 2.5;
    float boughs = 0.3 * slope * fract(6.0 * slope + tree.x);
    return (0.45 + 0.55 * tree.y * tree.y) * (1.0 - slope * (0.8 + 0.2 * tree.z) + boughs);
}

// Premultiplied by their coverage. `focal` is the focal length in pixels.
vec4 hills(vec3 direction, float focal) {
    vec4 radiance = vec4(0.0);
    float lowest_edge = direction.y - 2.0 / focal;
    if (!any_lane(lowest_edge < 1.3 * max(hill_height, hill_height / 3.0 + tree_height))) return radiance;

    float turns = fract(atan(direction.x, direction.z + 1e-20) * (1.0 / 6.2831853) + 1.0);
    float transmittance = 1.0;
    for (int ridge = 1; ridge <= 3 && any_lane(transmittance > 0.0); ++ridge) {
        float mean_height = hill_height * (float(ridge) * (1.0 / 3.0));
        float firs_height = ridge == 1 ? 1.1 * tree_height : 0.0;
        if (!any_lane(lowest_edge < 1.28 * mean_height + firs_height)) continue;
        float shape = 0.7 + 0.38 * periodic_noise(turns, 17 + 4 * ridge, ridge);
        // The finer octaves add less than 0.2.
        if (!any_lane(lowest_edge < (shape + 0.2) * mean_height + firs_height)) continue;
        shape += 0.13 * periodic_noise(turns, 71, ridge + 3) + 0.045 * periodic_noise(turns, 233, ridge + 6) +
                 0.015 * periodic_noise(turns, 811, ridge + 9);
        float top = mean_height * shape;
        float edge_pixels = 1.3;
        if (ridge == 1 && any_lane(tree_height > 0.0)) {
            float spacing = max(0.36 * tree_height, 1e-4);
            float outline = 0.0;
            for (int row = 0; row < 3; ++row) {
                float firs = fir_silhouette(turns, spacing * (row == 0 ? 1.0 : row == 1 ? 0.77 : 1.31), row);
                outline = row == 0 ? firs : max(outline, firs);
            }
            top += tree_height * outline * (0.75 + 0.35 * periodic_noise(turns, 53, 11));
            edge_pixels = 3.0;  // a steep silhouette needs a wider edge for antialiasing
        }
        float depth_below_ridge = 1.0 - clamp(direction.y / (top + 1e-9), 0.0, 1.0);
        float coverage = clamp((top - direction.y) * (focal / edge_pixels) + 0.5, 0.0, 1.0);
        vec3 color = mix(hill_color, horizon, 0.25 * float(ridge - 1) + 0.15 * depth_below_ridge);
        radiance += vec4(color, 1.0) * (coverage * transmittance);
        transmittance *= 1.0 - coverage;
    }
    // At their foot they meet the ground, which has faded into the haze.
    return mix(radiance, vec4(haze_color, 1.0), 1.0 - smoothstep(0.0, 0.3 * hill_height + 1e-6, direction.y));
}
