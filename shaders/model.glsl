// glTF's metallic-roughness material.
#include "base_color.glsl"
#include "opaque.glsl"

uniform vec2 metallic_roughness;
uniform vec3 emission;
uniform float normal_scale;
uniform bool has_metallic_roughness_map;
uniform bool has_emission_map;
uniform bool has_normal_map;
uniform sampler2D metallic_roughness_map;  // roughness in green, metalness in blue
uniform sampler2D emission_map;
uniform sampler2D normal_map;

// The tangent frame comes from screen-space derivatives (Schüler 2013). A map's green points against v.
vec3 mapped_normal(Surface surface) {
    vec3 across_y = cross(surface.position_dy, surface.normal);
    vec3 across_x = cross(surface.normal, surface.position_dx);
    float side = choose(dot(surface.position_dx, across_y) < 0.0, -1.0, 1.0);
    vec3 tangent = side * (across_y * surface.noise_dx.x + across_x * surface.noise_dy.x);
    vec3 bitangent = -side * (across_y * surface.noise_dx.y + across_x * surface.noise_dy.y);
    vec3 bump = (2.0 * sample_map(normal_map, surface).xyz - 1.0) * vec3(normal_scale, normal_scale, 1.0);
    return normalize(tangent * (bump.x / (length(tangent) + 1e-30)) +
                     bitangent * (bump.y / (length(bitangent) + 1e-30)) + surface.normal * max(bump.z, 1e-3));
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
    vec3 schlick = mix(brdf.reflectance, vec3(1.0), (fresnel(dot(halfway, towards_eye)) - 0.04) * (1.0 / 0.96));
    return (brdf.diffuse + schlick * (lobe * lobe * masking)) * to_light;
}

// The same integrated over an even environment, by the fit of Karis 2014.
vec3 environment_reflectance(Brdf brdf, float cosine) {
    vec4 fit = brdf.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * max(cosine, 0.0))) * fit.x + fit.y;
    return max(brdf.reflectance * (fit.z - 1.04 * grazing) + fit.w + 1.04 * grazing, 0.0);
}

Shaded shade_model(Surface surface, LightVisibility visibility) {
    vec3 towards_eye = -normalize(view_ray(surface.position));
    vec3 albedo = base_color(surface).rgb;
    vec3 normal = has_normal_map ? mapped_normal(surface) : surface.normal;
    vec2 finish = metallic_roughness;
    if (has_metallic_roughness_map) finish *= sample_map(metallic_roughness_map, surface).bg;
    vec3 static_light = emission;
    if (has_emission_map) static_light *= sample_map(emission_map, surface).rgb;
    if (has_snow) finish = mix(vec2(0.0, 1.0), finish, blend_snow(surface, 0.0, albedo, normal));

    // A mirror's highlight from a point of light would fall between the pixels.
    Brdf brdf = Brdf(albedo * (0.96 - 0.96 * finish.x), mix(vec3(0.04), albedo, finish.x), max(finish.y, 0.12));
    static_light += brdf.diffuse * ambient_light(normal, bounce_irradiance, visibility.sky) +
                    environment_reflectance(brdf, dot(normal, towards_eye)) *
                        mix(1.0, visibility.sky, 0.5 + 0.5 * normal.y) *
                        environment_radiance(reflect(-towards_eye, normal), finish.y);
    for (int index = 0; index < point_light_count; ++index) {
        vec3 towards_light;
        vec3 light = point_light_irradiance(index, surface.position, towards_light);
        static_light += light * reflected(brdf, normal, towards_eye, towards_light);
    }
    vec3 sun_light =
        sun_irradiance * sunlit_fraction(surface, visibility) * reflected(brdf, normal, towards_eye, towards_sun);
    return finish_sample(surface, visibility, static_light, sun_light, albedo, normal);
}
