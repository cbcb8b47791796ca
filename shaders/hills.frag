// Ridges along the horizon, premultiplied by their coverage. SkyPass scissors to a bound on their height.

#include "haze.glsl"
#include "noise.glsl"
#include "sky.glsl"
#include "sky_view.glsl"

uniform float hill_height;  // in radians
uniform vec3 hill_color;
uniform float tree_height;

out vec4 hills;

// 1D value noise from -1 to 1, with `cells` cells per turn around the horizon.
float periodic_noise(float turns, int cells, int seed) {
    float x = turns * float(cells);
    vec4 ends = hash_corners((uvec4(x, mod(floor(x) + 1.0, float(cells)), 0, 0) + uint(seed * 7919)) * 0x8da6b343u);
    return mix(ends.x, ends.y, smoothstep(0.0, 1.0, fract(x)));
}

// The silhouette of a row of firs, in units of their height.
float fir_silhouette(float turns, float spacing, int seed) {
    float x = turns * floor(2.0 * pi / spacing);
    vec3 tree = hash3(ivec3(x, seed, 0));
    float slope = abs(fract(x) - 0.4 - 0.2 * tree.x) * 2.5;
    float boughs = 0.3 * slope * fract(6.0 * slope + tree.x);
    return (0.45 + 0.55 * tree.y * tree.y) * (1.0 - slope * (0.8 + 0.2 * tree.z) + boughs);
}

void main() {
    vec3 direction = sky_direction(gl_FragCoord.xy);
    vec4 radiance = vec4(0.0);
    float turns = fract(atan(direction.x, direction.z + 1e-20) / (2.0 * pi) + 1.0);
    for (int ridge = 3; ridge > 0; --ridge) {
        float shape = 0.7 + 0.38 * periodic_noise(turns, 17 + 4 * ridge, ridge) +
                      0.13 * periodic_noise(turns, 71, ridge + 3) + 0.045 * periodic_noise(turns, 233, ridge + 6) +
                      0.015 * periodic_noise(turns, 811, ridge + 9);
        float top = hill_height * shape * float(ridge) / 3.0;
        if (ridge == 1) {
            float spacing = max(0.36 * tree_height, 1e-4);
            float outline = max(fir_silhouette(turns, spacing, 0), max(fir_silhouette(turns, 0.77 * spacing, 1),
                                                                       fir_silhouette(turns, 1.31 * spacing, 2)));
            top += tree_height * outline * (0.75 + 0.35 * periodic_noise(turns, 53, 11));
        }
        float depth_below_ridge = 1.0 - clamp(direction.y / (top + 1e-9), 0.0, 1.0);
        // Antialiasing: a steep silhouette needs a wider edge.
        float edge_width = (ridge == 1 && tree_height > 0.0 ? 3.0 : 1.3) / sky_focal_length();
        float coverage = clamp((top - direction.y) / edge_width + 0.5, 0.0, 1.0);
        radiance =
            mix(radiance, vec4(mix(hill_color, horizon, 0.25 * float(ridge - 1) + 0.15 * depth_below_ridge), 1.0),
                coverage);
    }
    // At their foot they meet the ground, which has faded into the haze.
    radiance = mix(vec4(haze_color, 1.0), radiance, smoothstep(0.0, 0.3 * hill_height + 1e-6, direction.y));
    hills = vec4(min(gain * radiance.rgb, 6e4), radiance.a);
}
