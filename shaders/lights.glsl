// The world's lights and reflection models. A white Lambertian surface facing a light of intensity 1 has luminance 1.

#include "sky.glsl"

uniform vec3 towards_sun;
uniform vec3 sun_irradiance;
uniform vec3 sky_irradiance;
uniform vec3 bounce_irradiance;  // from below

uniform int point_light_count;
uniform vec4 point_light_positions[MAX_POINT_LIGHTS];  // w is the squared radius
uniform vec4 point_light_intensities[MAX_POINT_LIGHTS];

vec3 point_light_irradiance(int index, vec3 position, out vec3 towards_light) {
    vec3 offset = point_light_positions[index].xyz - position;
    towards_light = offset * inversesqrt(dot(offset, offset) + 1e-20);
    return point_light_intensities[index].rgb / (dot(offset, offset) + point_light_positions[index].w);
}

// Schlick 1994, with the F0 of 0.04 that suits glass and most other dielectrics.
float fresnel(float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0);
    return 0.04 + 0.96 * grazing * grazing * grazing * grazing * grazing;
}

// Normalized, so that a tighter highlight reflects the same energy. Includes Fresnel and the cosine term.
float blinn_phong(vec3 normal, vec3 towards_eye, vec3 towards_light, float shininess) {
    vec3 halfway = normalize(towards_eye + towards_light + 1e-6);
    return (shininess + 8.0) / 8.0 * pow(max(dot(normal, halfway), 1e-6), shininess) *
           fresnel(dot(halfway, towards_eye)) * max(dot(normal, towards_light), 0.0);
}

// What a mirror shows in a direction: the sky's gradient above the horizon, and the ground's bounce below.
vec3 environment_radiance(vec3 direction) {
    vec3 above = max(sky_gradient(direction), sky_irradiance * (0.5 + direction.y));
    return mix(bounce_irradiance, above, smoothstep(-0.08, 0.08, direction.y));
}
