// The material of a thin pane of glass.
#include "camera.glsl"
#include "haze.glsl"
#include "lights.glsl"
#include "surface.glsl"

// Returns its radiance, with the exposure applied, and its opacity.
vec4 shade_glass(Surface surface) {
    vec3 ray = view_ray(surface.position);
    vec3 towards_eye = -normalize(ray);
    vec3 normal = surface.normal;
    float cosine = clamp(dot(normal, towards_eye), 0.05, 1.0);

    // A thin pane reflects at both faces, and the path through it grows as 1 / cosine.
    float reflectance = 2.0 * fresnel(cosine) / (1.0 + fresnel(cosine));
    float scattering = 1.0 - pow(max(1.0 - surface.color_gloss.a, 1e-6), 1.0 / cosine);

    vec3 reflection = reflectance * environment_radiance(reflect(-towards_eye, normal), 0.0);
    vec3 diffuse = 0.5 * (sky_irradiance + bounce_irradiance) + 0.5 * sun_irradiance * abs(dot(normal, towards_sun));
    reflection += 0.5 * sun_irradiance * blinn_phong(normal, towards_eye, towards_sun, 400.0);
    for (int index = 0; index < point_light_count; ++index) {
        vec3 towards_light;
        vec3 irradiance = point_light_irradiance(index, surface.position, towards_light);
        diffuse += 0.5 * irradiance * abs(dot(normal, towards_light));
        reflection += 0.5 * irradiance * blinn_phong(normal, towards_eye, towards_light, 400.0);
    }

    float opacity = min(1.0 - (1.0 - reflectance) * (1.0 - scattering), 0.9999);
    vec3 light = surface.color_gloss.rgb * (reflection + (1.0 - reflectance) * scattering * diffuse);
    return vec4(min(gain * mix(haze_color * opacity, light, haze_transmittance(length(ray))), 1000.0), opacity);
}
