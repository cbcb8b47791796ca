// Shades one sample of a prop, the ground or the snow.

#include "opaque.glsl"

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
    add_holdout();
}
#else
void main() {
    vec3 position = covered_position();
    vec3 towards_eye = -normalize(view_ray(position));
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

    Visibility visibility = light_visibility(position, smooth_normal);

#ifdef GLOSS
    float gloss = surface.color_gloss.a * exposed;
#else
    const float gloss = 0.0;
#endif
    float shininess = exp2(3.0 + 7.0 * gloss);
    float specular_weight = min(2.0 * gloss, 1.0);
    vec3 sun_light = sun_irradiance * visibility.sun *
                     (albedo * max(dot(normal, towards_sun), 0.0) +
                      specular_weight * blinn_phong(normal, towards_eye, towards_sun, shininess));
    vec3 static_light = albedo * ambient_light(normal, from_below, visibility.sky);
    static_light += gloss * visibility.sky * fresnel(dot(normal, towards_eye)) *
                    environment_radiance(reflect(-towards_eye, normal), 0.7 * (1.0 - gloss));
    for (int index = 0; index < point_light_count; ++index) {
        vec3 towards_light;
        vec3 light = point_light_irradiance(index, surface.position, towards_light);
        static_light += light * (albedo * max(dot(normal, towards_light), 0.0) +
                                 specular_weight * blinn_phong(normal, towards_eye, towards_light, shininess));
    }
    vec4 nearest_hearth = hearth;
#ifdef MANY_HEARTHS
    if (surface.glow_mottle.rgb != vec3(0.0))
        nearest_hearth = texelFetch(hearth_table, ivec2(0, near_hearths(position).rows.x), 0);
#endif
    vec3 from_hearth = (surface.position - nearest_hearth.xyz) * nearest_hearth.w;
    float falloff = exp(-0.3 * dot(from_hearth, from_hearth));
    float heat = max(0.0, falloff * (1.0 + 0.8 * surface.glow_mottle.a * mottle.shade) - 0.2 * surface.glow_mottle.a);
    static_light += surface.glow_mottle.rgb * (exposed * heat * heat) *
                    mix(1.0, mottle.cracks + 0.05 * heat, min(4.0 * surface.glow_mottle.a, 1.0));

    add_lit_sample(static_light, sun_light, albedo, normal, position, visibility);
}
#endif
