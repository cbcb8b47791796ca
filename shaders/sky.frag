#include "camera.glsl"
#include "haze.glsl"
#include "noise.glsl"
#include "sky.glsl"

uniform vec3 towards_sun;
uniform float clouds;
uniform vec3 cloud_color;
uniform float stars;
uniform float hill_height;  // in radians
uniform vec3 hill_color;
uniform float tree_height;
uniform sampler2D sky_picture;

out vec4 sky;

const float pi = 3.14159265;

float cloud_thickness(vec3 point, int octaves) {
    float sum = 0.0;
    float weight = 0.55;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += weight * noise(point).w;
        weight *= 0.52;
        point = next_octave(point);
    }
    return sum + 1.1 * (clouds - 0.5);
}

vec3 with_clouds(vec3 clear, vec3 direction) {
    // The layer curves down to the horizon, where a flat one would crowd into stripes.
    vec3 point = direction * vec3(2.2, 3.0, 2.2) / (max(direction.y, 0.0) + 0.22);
    float thickness = cloud_thickness(point, 7);
    float sunward = cloud_thickness(point + 0.3 * towards_sun, 4);
    float brightness = clamp(0.85 + 1.3 * (thickness - sunward) - 0.9 * thickness, 0.0, 1.0);
    vec3 cloud = mix(0.5 * mix(cloud_color, zenith, 0.45), cloud_color, brightness);
    return mix(clear, cloud, smoothstep(0.0, 0.35, thickness) * smoothstep(-0.01, 0.16, direction.y));
}

// One star to a cell of space, of which a few are bright. Each is about a pixel wide.
vec3 starlight(vec3 direction, float focus) {
    const float cells = 110.0;
    ivec3 cell = ivec3(floor(direction * cells));
    vec3 place = normalize(vec3(cell) + 0.25 + 0.5 * dice(cell));
    vec3 traits = dice(cell + 1000);
    vec3 offset = (direction - place) * max(focus, 900.0);
    float brightness = 0.004 / (traits.x + 0.004) * step(traits.x, 0.2);
    vec3 tint = mix(vec3(1.0, 0.8, 0.6), vec3(0.7, 0.82, 1.0), traits.y);
    return tint * (stars * brightness * exp(-1.2 * dot(offset, offset)) * smoothstep(0.0, 0.25, direction.y));
}

// Smooth, from -1 to 1, and with `cells` features in a turn.
float wave(float turns, int cells, int seed) {
    float at = turns * float(cells);
    vec4 ends = corner_values((uvec4(at, mod(floor(at) + 1.0, float(cells)), 0, 0) + uint(seed * 7919)) * 0x8da6b343u);
    return mix(ends.x, ends.y, smoothstep(0.0, 1.0, fract(at)));
}

// The outline of a row of firs, in their height.
float firs(float turns, float spacing, int seed) {
    float at = turns * floor(2.0 * pi / spacing);
    vec3 tree = dice(ivec3(at, seed, 0));
    float slope = abs(fract(at) - 0.4 - 0.2 * tree.x) * 2.5;
    float boughs = 0.3 * slope * fract(6.0 * slope + tree.x);
    return (0.45 + 0.55 * tree.y * tree.y) * (1.0 - slope * (0.8 + 0.2 * tree.z) + boughs);
}

vec3 with_hills(vec3 light, vec3 direction, float focus) {
    float turns = fract(atan(direction.x, direction.z + 1e-20) / (2.0 * pi) + 1.0);
    for (int ridge = 3; ridge > 0; --ridge) {
        float shape = 0.7 + 0.38 * wave(turns, 17 + 4 * ridge, ridge) + 0.13 * wave(turns, 71, ridge + 3) +
                      0.045 * wave(turns, 233, ridge + 6) + 0.015 * wave(turns, 811, ridge + 9);
        float top = hill_height * shape * float(ridge) / 3.0;
        if (ridge == 1) {
            float spacing = max(0.36 * tree_height, 1e-4);
            float outline = max(firs(turns, spacing, 0),
                                max(firs(turns, 0.77 * spacing, 1), firs(turns, 1.31 * spacing, 2)));
            top += tree_height * outline * (0.75 + 0.35 * wave(turns, 53, 11));
        }
        float lowness = 1.0 - clamp(direction.y / (top + 1e-9), 0.0, 1.0);
        // A steep outline crosses more rows in a pixel.
        float edge = (ridge == 1 && tree_height > 0.0 ? 3.0 : 1.3) / focus;
        float cover = clamp((top - direction.y) / edge + 0.5, 0.0, 1.0);
        light = mix(light, mix(hill_color, horizon, 0.25 * float(ridge - 1) + 0.15 * lowness), cover);
    }
    // At their foot they meet the ground, which has faded into the haze.
    return mix(haze_color, light, smoothstep(0.0, 0.3 * hill_height + 1e-6, direction.y));
}

void main() {
    // An orthographic camera would see one point of the sky, so it is shown as through a normal lens.
    float focus = mix(2.75 * frame_center.y, focal_length, perspective);
    vec2 offset = gl_FragCoord.xy - frame_center;
    vec3 direction = normalize(right * offset.x + down * offset.y + forward * focus);
#ifdef PICTURE
    vec2 place = vec2(0.5 + atan(direction.x, 1e-20 - direction.z) / (2.0 * pi),
                      acos(clamp(direction.y, -1.0, 1.0)) / pi);
    vec2 texels = vec2(textureSize(sky_picture, 0));
    float level = max(log2(texels.y / (pi * focus)), 0.0);
    float margin = 0.5 * exp2(ceil(level)) / texels.y;  // the poles must not wrap round
    vec3 light = textureLod(sky_picture, vec2(place.x, clamp(place.y, margin, 1.0 - margin)), level).rgb;
#else
    vec3 light = sky_gradient(direction);
#endif
#ifdef STARS
    light += starlight(direction, focus);
#endif
#ifdef CLOUDS
    light = with_clouds(light, direction);
#endif
#ifdef HILLS
    light = with_hills(light, direction, focus);
#elif defined(HAZE)
    light = mix(light, haze_color, exp(-25.0 * max(direction.y, 0.0)));
#endif
    sky = vec4(min(gain * light, 6e4), 1.0);
}
