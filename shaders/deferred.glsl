// Deferred lighting: one frame's firelight and smoke shadow, on the G-buffer. Include camera.glsl first.

#include "beam_shadow.glsl"

// The G-buffer, as resolve.glsl describes it.
uniform sampler2D static_light;
uniform sampler2D sun_light;
uniform sampler2D albedo;
uniform sampler2D normal;
uniform sampler2D depths;

uniform int fire_count;
uniform sampler2D fires;  // as `light_table` makes it

// The grids of the smoke's optical depth towards the sun.
uniform int smoke_count;
uniform vec4 smoke_placements[MAX_SHADOW_GRIDS];
uniform vec4 smoke_extents[MAX_SHADOW_GRIDS];
uniform vec3 towards_sun;

vec4 fetch(sampler2D channel) {
    return texelFetch(channel, ivec2(pixel_center), 0);
}

vec3 fire_irradiance(vec3 position, vec3 surface_normal) {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < fire_count; ++index) {
        vec4 fire = texelFetch(fires, ivec2(0, index), 0);
        vec3 offset = fire.xyz - position;
        float falloff = 1.0 / (dot(offset, offset) + fire.w);
        // Wrap lighting, because a fire is an area light.
        float cosine = dot(offset, surface_normal) * sqrt(falloff) + FIRE_LIGHT_WRAP * fire.w * falloff;
        sum += texelFetch(fires, ivec2(1, index), 0).rgb * (max(cosine, 0.0) * falloff);
    }
    return sum;
}

float smoke_transmittance(vec3 position) {
    float depth = 0.0;
    for (int index = 0; index < smoke_count; ++index)
        depth += optical_depth_through(Grid(smoke_placements[index], smoke_extents[index]), position, towards_sun);
    return beam_transmittance(depth);
}

// Returns the pixel's radiance, and the factor on its transparency, which is below 1 where a catcher is in shadow.
vec4 relight(vec3 light, vec4 sun, vec3 reflectance) {
    vec4 depth = fetch(depths);
    vec3 position = unproject(pixel_center, depth.x);
    vec3 irradiance = fire_irradiance(position, fetch(normal).xyz);
    // At an edge the albedo and the normal are partly those of the solid behind. Lit only at the nearer depth, they
    // would give a thin prop beside a fire a bright rim, so that depth counts for less than its coverage.
    if (depth.y > depth.x && depth.y < SKY_DEPTH) {
        vec3 behind = fire_irradiance(unproject(pixel_center, depth.y), fetch(normal).xyz);
        irradiance = mix(behind, irradiance, depth.z * depth.z * depth.z);
    }

    float blocked = 1.0 - smoke_transmittance(position);
    return vec4(light - sun.rgb * blocked + reflectance * irradiance, 1.0 - sun.a * blocked);
}
