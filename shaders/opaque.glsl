// What the materials of opaque surfaces share: the result of shading a sample.
#include "camera.glsl"
#include "haze.glsl"
#include "lights.glsl"
#include "shadows.glsl"
#include "snow.glsl"

uniform bool is_holdout;
uniform bool is_catcher;
uniform bool catches_solids;

// resolve.glsl describes the channels.
struct Shaded {
    vec3 static_light;
    vec3 sun_light;
    vec3 albedo;
    vec3 normal;
    vec2 transparency;  // of a holdout, and the part of that which a catcher loses in the full shadow of smoke
};

Shaded shade_holdout(Surface surface) {
    return Shaded(vec3(0.0), vec3(0.0), vec3(0.0), surface.normal, vec2(1.0, 0.0));
}

// Bumps on the unlit side stay dark.
float sunlit_fraction(Surface surface, LightVisibility visibility) {
    return visibility.sun * smoothstep(-0.15, 0.0, dot(surface.normal, towards_sun));
}

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// Adds the haze and the exposure. A catcher keeps only its reflectance for firelight, and the share of its light that
// shadows can take.
Shaded finish_sample(Surface surface, LightVisibility visibility, vec3 static_light, vec3 sun_light, vec3 albedo,
                     vec3 normal) {
    const float max_value = 3000.0;  // so that sums of samples stay within half floats
    float transmittance = haze_transmittance(length(view_ray(surface.position)));
    static_light = mix(haze_color, static_light, transmittance);
    sun_light *= transmittance;
    albedo = min(albedo * (visibility.fire * transmittance), max_value);
    if (!is_catcher) {
        sun_light = min(gain * sun_light, max_value);
        return Shaded(clamp(gain * static_light, 0.0, max_value) + sun_light, sun_light, albedo, normal, vec2(0.0));
    }

    vec2 transparency = vec2(1.0, luminance(sun_light) / (luminance(static_light + sun_light) + 1e-20));
    if (catches_solids) {
        vec3 direct = sun_irradiance * max(dot(normal, towards_sun), 0.0);
        float shaded = luminance(ambient_light(normal, bounce_irradiance, visibility.sky) +
                                 direct * sunlit_fraction(surface, visibility));
        float open = luminance(ambient_light(normal, bounce_irradiance, 1.0) + direct);
        transparency *= mix(1.0, min((shaded + 1e-20) / (open + 1e-20), 1.0), transmittance);
    }
    return Shaded(vec3(0.0), vec3(0.0), albedo, normal, transparency);
}
