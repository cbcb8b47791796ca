// Shades one sample of an opaque surface. With ACCUMULATE, blending sums the samples; otherwise each is stored packed.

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
layout(location = 4) out vec4 depth_sum;   // depth, sample count, holdout count, furthest depth

void add_sample(vec3 static_light, vec3 sun_light, vec3 albedo, vec3 normal, float depth) {
    const float max_value = 3000.0;  // so that the sums stay within half floats
    sun_light_sum = vec4(min(gain * sun_light, max_value), 0.0);
    static_light_sum = vec4(clamp(gain * static_light, 0.0, max_value), 0.0) + sun_light_sum;
    albedo_sum = vec4(min(albedo, max_value), 0.0);
    normal_sum = vec4(normal, -depth);
    depth_sum = vec4(depth, 1.0, 0.0, depth);
#ifdef HOLDOUT
    depth_sum.z = 1.0;
#endif
}
#else
layout(location = 0) out uvec4 solid_sample;  // depth, static light, albedo, normal with depth slope
layout(location = 1) out uvec4 sun_light_sample;

void add_sample(vec3 static_light, vec3 sun_light, vec3 albedo, vec3 normal, float depth) {
    float depth_slope = min(fwidth(view_depth(surface.position)) / max(abs(depth), 1e-20), 1.0);
    solid_sample = uvec4(floatBitsToUint(depth) | 1u,  // 0 means no solid
                         pack_color(gain * (static_light + sun_light)), 0u, pack_normal(normal, depth_slope));
#ifdef HOLDOUT
    solid_sample.y = holdout_color;
#endif
#ifdef FIRE
    solid_sample.z = pack_color(albedo);
#endif
#ifdef SMOKE
    sun_light_sample = uvec4(pack_color(gain * sun_light));
#endif
}
#endif

uniform sampler2D albedo_texture;
uniform float tile_size;
uniform vec4 hearth;  // its centre, and 1 / its radius; 0 without one

// Procedural surface detail: up to six octaves of value noise, band-limited to the pixel's footprint.
struct Mottle {
    vec2 slope;  // height change per pixel in x and y, in widths of the largest blotch
    float shade;
    float cracks;
};

Mottle sample_mottle(vec3 position) {
    Mottle mottle = Mottle(vec2(0.0), 0.0, 0.0);
#ifdef MOTTLE
    float width = 1.0;
    mat2x3 derivatives = mat2x3(dFdx(position), dFdy(position));
    float footprint = max(length(derivatives[0]), length(derivatives[1]));
    int octave = 0;
    do {  // with the test at the top, software GL would run the body once more
        vec4 bump = noise(position);
        float value = bump.w;
        float fade = clamp(width / footprint - 0.5, 0.0, 1.0);
        mottle.slope += bump.xyz * derivatives * (width * fade * (1.0 - 0.6 * width));
        mottle.shade += 0.3 * value * fade;
        if (octave == 1 || octave == 2) mottle.cracks += width * (1.0 - smoothstep(0.0, 0.16, abs(value)));
        width *= 0.5;
        position = next_octave(position);
        derivatives = octave_transform * derivatives;
    } while (++octave < 6 && 2.0 * width > footprint);
#endif
    return mottle;
}

// Mikkelsen 2010, "Bump mapping unparametrized surfaces on the GPU".
vec3 bump_normal(vec3 normal, vec2 height_gradient) {
    vec3 r1 = cross(dFdy(surface.position), normal);
    vec3 r2 = cross(normal, dFdx(surface.position));
    float det = dot(dFdx(surface.position), r1);
    vec3 slope = (height_gradient.x * r1 + height_gradient.y * r2) * (abs(det) > 1e-30 ? 1.0 / det : 0.0);
    return normalize(normal - slope);
}

#ifdef HOLDOUT
void main() {
    add_sample(vec3(0.0), vec3(0.0), vec3(0.0), facing_normal(), view_depth(covered_position()));
}
#else
void main() {
    vec3 position = covered_position();
    vec3 ray = view_ray(position);
    vec3 towards_eye = -normalize(ray);
    vec3 smooth_normal = facing_normal();
    Mottle mottle = sample_mottle(surface.noise_coord.xyz);
    vec3 normal = bump_normal(smooth_normal, 0.22 * surface.glow_mottle.a * mottle.slope * surface.noise_coord.w);
#ifdef TEXTURED
    vec3 albedo = texture(albedo_texture, surface.position.xz / tile_size).rgb;
#else
    vec3 albedo = surface.color_gloss.rgb;
#endif
    albedo *= exp2(1.6 * surface.glow_mottle.a * mottle.shade);
    float exposed = 1.0;
    vec3 from_below = bounce_irradiance;
#ifdef SNOW
    exposed = blend_snow(smooth_normal, mottle.shade, albedo, normal);
    from_below =
        mix(from_below, snow_color * (sky_irradiance + sun_irradiance * max(towards_sun.y, 0.0)), outside_coverage);
#endif

    float sun = smoothstep(-0.15, 0.0, dot(smooth_normal, towards_sun));  // bumps on the unlit side stay dark
    float sky = 1.0;
    float fire = 1.0;
    vec3 jitter = tangent_jitter(smooth_normal);
#ifdef SHADOWS
    sun *= sun_visibility(position, smooth_normal, jitter);
    sky = sky_visibility(position, smooth_normal, jitter);
#endif
#ifdef HEARTH
    // The floor of 6% stands for light that bounces around the occluders.
    fire = mix(hearth_visibility(position, smooth_normal, jitter), 1.0, 0.06);
#endif

#ifdef GLOSS
    float gloss = surface.color_gloss.a * exposed;
#else
    const float gloss = 0.0;
#endif
    float shininess = exp2(3.0 + 7.0 * gloss);
    float specular_weight = min(2.0 * gloss, 1.0);
    vec3 sun_light = sun_irradiance * sun *
                     (albedo * max(dot(normal, towards_sun), 0.0) +
                      specular_weight * blinn_phong(normal, towards_eye, towards_sun, shininess));
    vec3 static_light = albedo * mix(from_below, sky_irradiance * sky, 0.5 + 0.5 * normal.y);
    static_light +=
        gloss * sky * fresnel(dot(normal, towards_eye)) * environment_radiance(reflect(-towards_eye, normal));
    for (int index = 0; index < point_light_count; ++index) {
        vec3 towards_light;
        vec3 light = point_light_irradiance(index, surface.position, towards_light);
        static_light += light * (albedo * max(dot(normal, towards_light), 0.0) +
                                 specular_weight * blinn_phong(normal, towards_eye, towards_light, shininess));
    }
    vec3 from_hearth = (surface.position - hearth.xyz) * hearth.w;
    float falloff = exp(-0.3 * dot(from_hearth, from_hearth));
    float heat = max(0.0, falloff * (1.0 + 0.8 * surface.glow_mottle.a * mottle.shade) - 0.2 * surface.glow_mottle.a);
    static_light += surface.glow_mottle.rgb * (exposed * heat * heat) *
                    mix(1.0, mottle.cracks + 0.05 * heat, min(4.0 * surface.glow_mottle.a, 1.0));

    float transmittance = haze_transmittance(length(ray));
    add_sample(mix(haze_color, static_light, transmittance), sun_light * transmittance, albedo * (fire * transmittance),
               normal, view_depth(position));
}
#endif
