// Soft shadows from the maps of ShadowMaps. Each sample of the world tests its own few points of an area light, so the
// mean of the samples is soft.
#include "hearths.glsl"

uniform bool has_shadows;
uniform sampler2DArrayShadow sun_maps;
uniform sampler2DArrayShadow sky_maps;
uniform sampler2DArrayShadow hearth_maps;
uniform float sun_texel_size;  // in metres
uniform float sky_texel_size;

// These belong to one sample.
uniform float sample_index;
uniform vec3 sample_jitter;
uniform mat4 sun_matrix;
uniform mat4 sky_matrices[SKY_LIGHT_SAMPLES];
uniform vec4 sky_directions[SKY_LIGHT_SAMPLES];
uniform vec4 hearth_points[HEARTH_LIGHT_SAMPLES];  // a point in a lone fire, and the near plane of its cube map

// The fraction of each light that reaches a point.
struct LightVisibility {
    float sun;
    float sky;
    float fire;
};

// 1 where lit. Everything outside the map is lit.
float shadow_test(sampler2DArrayShadow maps, float layer, vec3 clip) {
    bool is_inside = max(abs(clip.x), abs(clip.y)) < 1.0;
    if (!any_lane(is_inside)) return 1.0;
    return choose(is_inside, texture(maps, vec4(0.5 * clip.xy + 0.5, layer, min(0.5 * clip.z + 0.5, 1.0))), 1.0);
}

// Ambient occlusion: the cosine-weighted fraction of the upper hemisphere that is not blocked.
float sky_visibility(vec3 position, vec3 normal, vec3 jitter) {
    vec4 origin = vec4(position + (normal + jitter) * (1.5 * sky_texel_size), 1.0);
    float blocked = 0.0;
    for (int index = 0; index < SKY_LIGHT_SAMPLES; ++index) {
        float layer = sample_index * float(SKY_LIGHT_SAMPLES) + float(index);
        float lit = shadow_test(sky_maps, layer, (sky_matrices[index] * origin).xyz);
        blocked += (1.0 - lit) * max(dot(normal, sky_directions[index].xyz), 0.0);
    }
    return max(1.0 - blocked * (2.0 / float(SKY_LIGHT_SAMPLES)) / max(0.5 + 0.5 * normal.y, 0.15), 0.0);
}

// Six layers form a cube map around each point, in the order +X, -X, +Y, -Y, +Z, -Z.
float hearth_shadow_test(vec4 light_point, float index, vec3 position, vec3 bias) {
    vec3 offset = position - light_point.xyz;
    offset += bias * length(offset);
    vec3 size = abs(offset);
    bool is_x = size.x >= max(size.y, size.z);
    bool is_y = size.y >= size.z;
    vec3 face_coord = choose(is_x, offset.yzx, choose(is_y, offset.zxy, offset));
    float layer = 6.0 * index + choose(is_x, 0.0, choose(is_y, 2.0, 4.0)) + choose(face_coord.z < 0.0, 1.0, 0.0);
    float nearness = 1.0 / max(abs(face_coord.z), light_point.w);
    return texture(hearth_maps, vec4(face_coord.xy * (0.5 * nearness) + 0.5, layer, 1.0 - light_point.w * nearness));
}

float lone_hearth_visibility(vec3 position, vec3 bias) {
    float sum = 0.0;
    for (int index = 0; index < HEARTH_LIGHT_SAMPLES; ++index) {
        float point = sample_index * float(HEARTH_LIGHT_SAMPLES) + float(index);
        sum += hearth_shadow_test(hearth_points[index], point, position, bias);
    }
    return sum / float(HEARTH_LIGHT_SAMPLES);
}

// Only the nearest two are tested. Each counts by its lead over the third, so nothing jumps where they change places.
float hearths_visibility(vec3 position, vec3 bias) {
    NearHearths near = near_hearths(position);
    float points = float(textureSize(hearth_table, 0).x - 1);
    float point = sample_index - points * floor((sample_index + 0.5) / points);
    float blocked = 0.0;
    for (int rank = 0; rank < 2; ++rank) {
        float row = rank == 0 ? near.rows.x : near.rows.y;
        vec4 light_point = texelFetch(hearth_table, ivec2(vec2(1.0 + point, row)), 0);
        float lit = hearth_shadow_test(light_point, row * points + point, position, bias);
        blocked += (1.0 - lit) * ((rank == 0 ? near.weights.x : near.weights.y) - near.weights.z);
    }
    return 1.0 - blocked / (near.total + 1e-30);
}

LightVisibility light_visibility(vec3 position, vec3 normal) {
    LightVisibility visibility = LightVisibility(1.0, 1.0, 1.0);
    if (!has_shadows) return visibility;

    // A tangent offset no longer than 1, different for each sample. It hides the banding between light samples.
    vec3 jitter = cross(normal, sample_jitter);
    vec4 origin = vec4(position + (1.5 * normal + jitter) * sun_texel_size, 1.0);
    visibility.sun = shadow_test(sun_maps, sample_index, (sun_matrix * origin).xyz);
    visibility.sky = sky_visibility(position, normal, jitter);
    if (hearth_count == 1) visibility.fire = lone_hearth_visibility(position, 0.012 * normal + 0.04 * jitter);
    if (hearth_count > 1) visibility.fire = hearths_visibility(position, 0.024 * normal + 0.04 * jitter);
    // The floor of 6% stands for light that bounces around the occluders.
    visibility.fire = mix(visibility.fire, 1.0, 0.06);
    return visibility;
}
