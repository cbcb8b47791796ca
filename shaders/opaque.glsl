// What the shaders of opaque surfaces share: their shadows, and their output. With ACCUMULATE, blending sums the
// samples; otherwise each is stored packed.

#if defined(GL_ARB_derivative_control)
#extension GL_ARB_derivative_control : enable
#else
#define dFdxFine dFdx
#define dFdyFine dFdy
#endif

#include "camera.glsl"
#include "haze.glsl"
#include "lights.glsl"
#include "noise.glsl"
#include "packing.glsl"
#include "surface.glsl"
#include "shadows.glsl"
#include "snow.glsl"

#ifdef ACCUMULATE
// Blending sums RGB over all samples, and keeps the greatest alpha. resolve.frag describes the channels.
layout(location = 0) out vec4 static_light_sum;
layout(location = 1) out vec4 sun_light_sum;
layout(location = 2) out vec4 albedo_sum;
layout(location = 3) out vec4 normal_sum;  // alpha is the nearest depth, negated
layout(location = 4) out vec4 depth_sum;   // depth, sample count, a holdout's two levels, furthest depth

void add_sample(vec3 static_light, vec3 sun_light, vec3 albedo, vec3 normal, float depth, vec2 transparency) {
    const float max_value = 3000.0;  // so that the sums stay within half floats
    sun_light_sum = vec4(min(gain * sun_light, max_value), 0.0);
    static_light_sum = vec4(clamp(gain * static_light, 0.0, max_value), 0.0) + sun_light_sum;
    albedo_sum = vec4(min(albedo, max_value), 0.0);
    normal_sum = vec4(normal, -depth);
    depth_sum = vec4(depth, 1.0, dot(round(255.0 * transparency), vec2(1.0, 4096.0)), depth);
}
#else
layout(location = 0) out uvec4 solid_sample;  // depth, static light, albedo, normal with depth slope
layout(location = 1) out uvec4 sun_light_sample;

void add_sample(vec3 static_light, vec3 sun_light, vec3 albedo, vec3 normal, float depth, vec2 transparency) {
    float depth_slope = min(fwidth(view_depth(surface.position)) / max(abs(depth), 1e-20), 1.0);
    solid_sample = uvec4(floatBitsToUint(depth) | 1u,  // 0 means no solid
                         pack_color(gain * (static_light + sun_light)), 0u, pack_normal(normal, depth_slope));
#if defined(HOLDOUT) || defined(CATCHER)
    solid_sample.y = pack_holdout(transparency);
#endif
#ifdef FIRE
    solid_sample.z = pack_color(albedo);
#endif
#ifdef SMOKE
    sun_light_sample = uvec4(pack_color(gain * sun_light));
#endif
}
#endif

void add_holdout() {
    add_sample(vec3(0.0), vec3(0.0), vec3(0.0), facing_normal(), view_depth(covered_position()), vec2(1.0, 0.0));
}

// The fraction of each light that reaches a point.
struct Visibility {
    float sun, sky, fire;
};

Visibility light_visibility(vec3 position, vec3 smooth_normal) {
    // Bumps on the unlit side stay dark.
    Visibility visibility = Visibility(smoothstep(-0.15, 0.0, dot(smooth_normal, towards_sun)), 1.0, 1.0);
    vec3 jitter = tangent_jitter(smooth_normal);
#ifdef SHADOWS
    visibility.sun *= sun_visibility(position, smooth_normal, jitter);
    visibility.sky = sky_visibility(position, smooth_normal, jitter);
#endif
#ifdef HEARTH
    // The floor of 6% stands for light that bounces around the occluders.
    visibility.fire = mix(hearth_visibility(position, smooth_normal, jitter), 1.0, 0.06);
#endif
    return visibility;
}

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// Adds the haze. A catcher keeps only its reflectance for firelight, and the share of its light that shadows can take.
void add_lit_sample(vec3 static_light, vec3 sun_light, vec3 albedo, vec3 normal, vec3 position, Visibility visibility) {
    float transmittance = haze_transmittance(length(view_ray(position)));
    static_light = mix(haze_color, static_light, transmittance);
    sun_light *= transmittance;
    vec2 transparency = vec2(0.0);
#ifdef CATCHER
    transparency = vec2(1.0, luminance(sun_light) / (luminance(static_light + sun_light) + 1e-20));
#ifdef CATCHES_SOLIDS
    vec3 direct = sun_irradiance * max(dot(normal, towards_sun), 0.0);
    float shaded = luminance(ambient_light(normal, bounce_irradiance, visibility.sky) + direct * visibility.sun);
    float open = luminance(ambient_light(normal, bounce_irradiance, 1.0) + direct);
    transparency *= mix(1.0, min((shaded + 1e-20) / (open + 1e-20), 1.0), transmittance);
#endif
    static_light = sun_light = vec3(0.0);
#endif
    add_sample(static_light, sun_light, albedo * (visibility.fire * transmittance), normal, view_depth(position),
               transparency);
}
