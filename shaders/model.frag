// Shades one sample of a model, with glTF's metallic-roughness material.

#include "opaque.glsl"
#include "base_color.glsl"

uniform vec2 metallic_roughness;
uniform vec3 emission;
uniform float normal_scale;
uniform sampler2D metallic_roughness_map;  // roughness in green, metalness in blue
uniform sampler2D emission_map;
uniform sampler2D normal_map;

// The tangent frame comes from screen-space derivatives (Schüler 2013). A map's green points against v.
vec3 mapped_normal(vec3 normal) {
#ifdef NORMAL_MAP
    vec2 uv = surface.noise_coord.xy;
    vec3 across_y = cross(dFdy(surface.position), normal);
    vec3 across_x = cross(normal, dFdx(surface.position));
    float side = dot(dFdx(surface.position), across_y) < 0.0 ? -1.0 : 1.0;
    vec3 tangent = side * (across_y * dFdx(uv.x) + across_x * dFdy(uv.x));
    vec3 bitangent = -side * (across_y * dFdx(uv.y) + across_x * dFdy(uv.y));
    vec3 bump = (2.0 * texture(normal_map, uv).xyz - 1.0) * vec3(normal_scale, normal_scale, 1.0);
    return normalize(tangent * (bump.x / (length(tangent) + 1e-30)) + bitangent * (bump.y / (length(bitangent) + 1e-30)) +
                     normal * max(bump.z, 1e-3));
#else
    return normal;
#endif
}

struct Brdf {
    vec3 diffuse;
    vec3 reflectance;  // at normal incidence
    float roughness;
};

// Lambert plus GGX with Smith's height-correlated masking, times pi and the cosine.
vec3 reflected(Brdf brdf, vec3 normal, vec3 towards_eye, vec3 towards_light) {
    vec3 halfway = normalize(towards_eye + towards_light + 1e-6);
    float to_light = max(dot(normal, towards_light), 0.0);
    float to_eye = max(dot(normal, towards_eye), 1e-3);
    float to_half = dot(normal, halfway);
    float alpha = brdf.roughness * brdf.roughness;
    float lobe = alpha / (to_half * to_half * (alpha * alpha - 1.0) + 1.0);
    float masking = 0.5 / mix(2.0 * to_light * to_eye, to_light + to_eye, alpha);
    vec3 schlick = mix(brdf.reflectance, vec3(1.0), (fresnel(dot(halfway, towards_eye)) - 0.04) / 0.96);
    return (brdf.diffuse + schlick * (lobe * lobe * masking)) * to_light;
}

// The same integrated over an even environment, by the fit of Karis 2014.
vec3 environment_reflectance(Brdf brdf, float cosine) {
    vec4 fit = brdf.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * max(cosine, 0.0))) * fit.x + fit.y;
    return max(brdf.reflectance * (fit.z - 1.04 * grazing) + fit.w + 1.04 * grazing, 0.0);
}

void shade(vec3 albedo) {
    vec3 position = covered_position();
    vec3 towards_eye = -normalize(view_ray(position));
    vec3 smooth_normal = facing_normal();
    vec3 normal = mapped_normal(smooth_normal);
    vec2 finish = metallic_roughness;
#ifdef METALLIC_ROUGHNESS_MAP
    finish *= texture(metallic_roughness_map, surface.noise_coord.xy).bg;
#endif
    vec3 static_light = emission;
#ifdef EMISSION_MAP
    static_light *= texture(emission_map, surface.noise_coord.xy).rgb;
#endif
#ifdef SNOW
    finish = mix(vec2(0.0, 1.0), finish, blend_snow(smooth_normal, 0.0, albedo, normal));
#endif
    // A mirror's highlight from a point of light would fall between the pixels.
    Brdf brdf = Brdf(albedo * (0.96 - 0.96 * finish.x), mix(vec3(0.04), albedo, finish.x), max(finish.y, 0.12));
    Visibility visibility = light_visibility(position, smooth_normal);

    static_light += brdf.diffuse * ambient_light(normal, bounce_irradiance, visibility.sky) +
                    environment_reflectance(brdf, dot(normal, towards_eye)) * mix(1.0, visibility.sky, 0.5 + 0.5 * normal.y) *
                        environment_radiance(reflect(-towards_eye, normal), finish.y);
    for (int index = 0; index < point_light_count; ++index) {
        vec3 towards_light;
        vec3 light = point_light_irradiance(index, surface.position, towards_light);
        static_light += light * reflected(brdf, normal, towards_eye, towards_light);
    }
    add_lit_sample(static_light, sun_irradiance * visibility.sun * reflected(brdf, normal, towards_eye, towards_sun),
                   albedo, normal, position, visibility);
}

void main() {
    vec4 color = base_color();
#ifdef HOLDOUT
    add_holdout();
#else
    shade(color.rgb);
#endif
#ifdef MASKED
    if (color.a < alpha_cutoff) discard;  // last, since derivatives need the whole quad
#endif
}
