// The material of a prop, the ground or the snow.
#include "opaque.glsl"

uniform bool is_textured;
uniform sampler2D albedo_texture;
uniform float tile_size;
uniform vec4 hearth;  // its centre, and 1 / its radius; 0 without one

// Procedural surface detail: up to six octaves of value noise, band-limited to the pixel's footprint.
struct Mottle {
    vec2 slope;  // height change per pixel in x and y, in widths of the largest blotch
    float shade;
    float cracks;
};

Mottle sample_mottle(Surface surface) {
    Mottle mottle = Mottle(vec2(0.0), 0.0, 0.0);
    vec3 position = surface.noise_coord.xyz;
    vec3 along_x = surface.noise_dx;
    vec3 along_y = surface.noise_dy;
    float pixels_wide = choose(surface.glow_mottle.a > 0.0, 1.0 / (longer(along_x, along_y) + 1e-20), 0.0);
    float width = 1.0;
    for (int octave = 0; octave < 6 && any_lane(width * pixels_wide > 0.5); ++octave) {
        vec4 bump = noise(position);
        float fade = clamp(width * pixels_wide - 0.5, 0.0, 1.0);
        mottle.slope += vec2(dot(bump.xyz, along_x), dot(bump.xyz, along_y)) * (width * fade * (1.0 - 0.6 * width));
        mottle.shade += 0.3 * bump.w * fade;
        if (octave == 1 || octave == 2)
            mottle.cracks += choose(fade > 0.0, width * (1.0 - smoothstep(0.0, 0.16, abs(bump.w))), 0.0);
        width *= 0.5;
        position = next_octave(position);
        along_x = octave_transform(along_x);
        along_y = octave_transform(along_y);
    }
    return mottle;
}

// Mikkelsen 2010, "Bump mapping unparametrized surfaces on the GPU".
vec3 bump_normal(Surface surface, vec2 height_gradient) {
    vec3 r1 = cross(surface.position_dy, surface.normal);
    vec3 r2 = cross(surface.normal, surface.position_dx);
    float det = dot(surface.position_dx, r1);
    vec3 slope = (height_gradient.x * r1 + height_gradient.y * r2) * choose(abs(det) > 1e-30, 1.0 / det, 0.0);
    return normalize(surface.normal - slope);
}

// Embers: strongest near the hearth, and in the cracks of the mottle.
vec3 glow(Surface surface, Mottle mottle) {
    if (!any_lane(dot(surface.glow_mottle.rgb, vec3(1.0)) > 0.0)) return vec3(0.0);
    vec4 nearest = hearth;
    if (hearth_count > 1)
        nearest = texelFetch(hearth_table, ivec2(vec2(0.0, near_hearths(surface.position).rows.x)), 0);
    vec3 from_hearth = (surface.position - nearest.xyz) * nearest.w;
    float falloff = exp(-min(0.3 * dot(from_hearth, from_hearth), 20.0));
    float strength = surface.glow_mottle.a;
    float heat = max(0.0, falloff * (1.0 + 0.8 * strength * mottle.shade) - 0.2 * strength);
    return surface.glow_mottle.rgb * (heat * heat * mix(1.0, mottle.cracks + 0.05 * heat, min(4.0 * strength, 1.0)));
}

// Lambert plus Blinn-Phong, times the cosine.
vec3 solid_reflectance(vec3 albedo, float gloss, vec3 normal, vec3 towards_eye, vec3 towards_light) {
    vec3 diffuse = albedo * max(dot(normal, towards_light), 0.0);
    if (!any_lane(gloss > 0.0)) return diffuse;
    return diffuse + min(2.0 * gloss, 1.0) * blinn_phong(normal, towards_eye, towards_light, exp2(3.0 + 7.0 * gloss));
}

Shaded shade_solid(Surface surface, LightVisibility visibility) {
    vec3 towards_eye = -normalize(view_ray(surface.position));
    Mottle mottle = sample_mottle(surface);
    vec3 normal = bump_normal(surface, mottle.slope * (0.22 * surface.glow_mottle.a * surface.noise_coord.w));
    vec3 albedo = surface.color_gloss.rgb;
    if (is_textured) {
        float tiles = 1.0 / tile_size;
        albedo = textureGrad(albedo_texture, surface.position.xz * tiles, surface.position_dx.xz * tiles,
                             surface.position_dy.xz * tiles).rgb;
    }
    albedo *= exp2(1.6 * surface.glow_mottle.a * mottle.shade);

    float exposed = 1.0;
    vec3 from_below = bounce_irradiance;
    if (has_snow) {
        exposed = blend_snow(surface, mottle.shade, albedo, normal);
        vec3 on_snow = sky_irradiance + sun_irradiance * max(towards_sun.y, 0.0);
        from_below = mix(from_below, snow_color * on_snow, outside_coverage);
    }

    float gloss = surface.color_gloss.a * exposed;
    vec3 sun_light = sun_irradiance * sunlit_fraction(surface, visibility) *
                     solid_reflectance(albedo, gloss, normal, towards_eye, towards_sun);
    vec3 static_light = albedo * ambient_light(normal, from_below, visibility.sky) + glow(surface, mottle) * exposed;
    if (any_lane(gloss > 0.0)) {
        static_light += gloss * visibility.sky * fresnel(dot(normal, towards_eye)) *
                        environment_radiance(reflect(-towards_eye, normal), 0.7 * (1.0 - gloss));
    }
    for (int index = 0; index < point_light_count; ++index) {
        vec3 towards_light;
        vec3 light = point_light_irradiance(index, surface.position, towards_light);
        static_light += light * solid_reflectance(albedo, gloss, normal, towards_eye, towards_light);
    }
    return finish_sample(surface, visibility, static_light, sun_light, albedo, normal);
}
