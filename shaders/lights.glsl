// The world's lights and reflection models. A white Lambertian surface facing a light of intensity 1 has luminance 1.

#include "environment.glsl"

uniform vec3 sun_irradiance;
uniform vec3 sky_irradiance;
uniform vec3 bounce_irradiance;  // from below

uniform int point_light_count;
uniform sampler2D point_lights;  // as `light_table` makes it

vec3 point_light_irradiance(int index, vec3 position, out vec3 towards_light) {
    vec4 lamp = table_entry(point_lights, 0, index);
    vec3 offset = lamp.xyz - position;
    towards_light = offset * inversesqrt(dot(offset, offset) + 1e-20);
    return table_entry(point_lights, 1, index).rgb / (dot(offset, offset) + lamp.w);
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

uniform bool has_panorama_light;
uniform sampler2D reflections;  // as `PanoramaLight` describes these
uniform vec4 harmonics[9];

vec3 panorama_ambient(vec3 n) {
    vec4 sum = harmonics[0] + harmonics[1] * n.x + harmonics[2] * n.y + harmonics[3] * n.z +
               harmonics[4] * (n.x * n.y) + harmonics[5] * (n.y * n.z) + harmonics[6] * (n.x * n.z) +
               harmonics[7] * (3.0 * n.y * n.y - 1.0) + harmonics[8] * (n.x * n.x - n.z * n.z);
    return max(sum.rgb, 0.0);
}

// What a white matte surface shows of the sky and the ground.
vec3 ambient_light(vec3 normal, vec3 from_below, float sky_visibility) {
    if (has_panorama_light) return panorama_ambient(normal) * mix(1.0, sky_visibility, 0.5 + 0.5 * normal.y);
    return mix(from_below, sky_irradiance * sky_visibility, 0.5 + 0.5 * normal.y);
}

// What a mirror shows in a direction: the panorama, or else the sky's gradient above the horizon and the ground's
// bounce below.
vec3 environment_radiance(vec3 direction, float roughness) {
    if (has_panorama_light) {
        // A mip level about as wide as the GGX lobe stands in for a prefiltered map, and the ambient light for the
        // widest.
        float lobe_texels = float(textureSize(reflections, 0).y) * 0.6 * roughness * roughness;
        return mix(sample_panorama(reflections, direction, 0.0, clamp(log2(lobe_texels + 1e-6), 0.0, 5.0)),
                   panorama_ambient(direction), smoothstep(0.35, 0.85, roughness));
    }
    vec3 above = max(sky_gradient(direction), sky_irradiance * (0.5 + direction.y));
    return mix(bounce_irradiance, above, smoothstep(-0.08, 0.08, direction.y));
}
