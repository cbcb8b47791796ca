// What lies behind all geometry: a gradient or a panorama, then stars, clouds, and hills or haze at the horizon.
#include "camera.glsl"
#include "hills.glsl"

uniform bool has_panorama;
uniform bool has_horizon;
uniform bool has_hills;
uniform bool has_horizon_haze;

uniform sampler2D panorama;
uniform float panorama_turns;
uniform float panorama_intensity;
uniform float stars;
uniform float clouds;
uniform vec3 cloud_color;

// One star in each cell of a 3D grid, of which a few are bright. Each is about a pixel wide.
vec3 starlight(vec3 direction, float focal) {
    const float cells = 110.0;
    vec3 cell = floor(direction * cells);
    float rarity = to_unit_float(hash_bits(cell_bits(cell + 1000.0)));
    if (!any_lane(rarity <= 0.2)) return vec3(0.0);

    vec3 offset = (direction - normalize(cell + 0.25 + 0.5 * hash3(cell))) * max(focal, 900.0);
    bool is_near = dot(offset, offset) < 16.0;
    if (!any_lane(is_near)) return vec3(0.0);

    vec3 random = hash3(cell + 1000.0);
    float brightness = choose(is_near && random.x <= 0.2, 0.004 / (random.x + 0.004), 0.0);
    if (has_horizon) brightness *= smoothstep(0.0, 0.25, direction.y);
    vec3 tint = mix(vec3(1.0, 0.8, 0.6), vec3(0.7, 0.82, 1.0), random.y);
    return tint * (stars * brightness * exp(-1.2 * dot(offset, offset)));
}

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

// A layer of fBm clouds, premultiplied by their coverage.
vec4 cloud_layer(vec3 direction) {
    // The layer curves down to the horizon, where a flat one would crowd into stripes.
    vec3 point = direction * vec3(2.2, 3.0, 2.2) * (1.0 / (max(direction.y, 0.0) + 0.22));
    float thickness = cloud_thickness(point, 7);
    float coverage = smoothstep(0.0, 0.35, thickness) * smoothstep(-0.01, 0.16, direction.y);
    if (!any_lane(coverage > 0.0)) return vec4(0.0);

    float sunward_thickness = cloud_thickness(point + 0.3 * towards_sun, 4);
    float brightness = clamp(0.85 + 1.3 * (thickness - sunward_thickness) - 0.9 * thickness, 0.0, 1.0);
    return vec4(mix(0.5 * mix(cloud_color, zenith, 0.45), cloud_color, brightness), 1.0) * coverage;
}

vec3 over(vec4 layer, vec3 behind) {
    return behind * (1.0 - layer.a) + layer.rgb;
}

// With the exposure applied.
vec3 sky_radiance(vec2 pixel) {
    // An orthographic camera would see one point of the sky, so it gets a normal perspective instead.
    float focal = mix(2.0 * ORTHO_SKY_FOCAL_LENGTH * frame_center.y, focal_length, perspective);
    vec2 offset = pixel - frame_center;
    vec3 direction = normalize(right * offset.x + down * offset.y + forward * focal);

    vec3 radiance = sky_gradient(direction);
    if (has_panorama) {
        float level = max(log2(float(textureSize(panorama, 0).y) / (3.14159265 * focal)), 0.0);
        radiance = panorama_intensity * sample_panorama(panorama, direction, panorama_turns, level);
    }
    if (any_lane(stars > 0.0)) radiance += starlight(direction, focal);
    if (any_lane(clouds > 0.0)) radiance = over(cloud_layer(direction), radiance);
    if (has_horizon_haze) radiance = mix(radiance, haze_color, exp(-25.0 * max(direction.y, 0.0)));
    if (has_hills) radiance = over(hills(direction, focal), radiance);
    return min(gain * radiance, 6e4);
}
