// A white matte surface that faces a light of intensity 1 has a luminance of 1.

#include "sky.glsl"

uniform vec3 towards_sun;
uniform vec3 sun_light;
uniform vec3 sky_light;
uniform vec3 bounce_light;  // from below

uniform int lamp_count;
uniform vec4 lamp_places[4];  // with the squared radius
uniform vec4 lamp_lights[4];

vec3 lamp_light(int index, vec3 position, out vec3 towards_lamp) {
    vec3 offset = lamp_places[index].xyz - position;
    towards_lamp = offset * inversesqrt(dot(offset, offset) + 1e-20);
    return lamp_lights[index].rgb / (dot(offset, offset) + lamp_places[index].w);
}

// Schlick 1994, for glass and most other things that are not metal.
float fresnel(float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0);
    return 0.04 + 0.96 * grazing * grazing * grazing * grazing * grazing;
}

// Blinn-Phong, scaled so that a tighter highlight reflects the same light.
float highlight(vec3 normal, vec3 towards_eye, vec3 towards_light, float tightness) {
    vec3 halfway = normalize(towards_eye + towards_light + 1e-6);
    return (tightness + 8.0) / 8.0 * pow(max(dot(normal, halfway), 1e-6), tightness) *
           fresnel(dot(halfway, towards_eye)) * max(dot(normal, towards_light), 0.0);
}

vec3 surroundings(vec3 direction) {
    vec3 above = max(sky_gradient(direction), sky_light * (0.5 + direction.y));
    return mix(bounce_light, above, smoothstep(-0.08, 0.08, direction.y));
}
