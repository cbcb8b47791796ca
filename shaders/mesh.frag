// Adds one of a pixel's four samples of a mesh particle, weighted by how much of it the world leaves in view.
// src/raster/mesh/mesh_shading.cpp does the same, and explains the material.
#include "camera.glsl"
#include "haze.glsl"
#include "lights.glsl"
#include "mesh_shadow.glsl"
#include "solid_shadows.glsl"

uniform sampler2D depths;  // of the world
uniform sampler2D glass;
uniform bool has_glass;
uniform bool has_sky_gradient;
uniform float prop_shadow_blur;  // in metres; 0 if there is no such shadow

uniform float gloss;
uniform bool is_metal;
uniform bool is_closed;

in Vertex {
    vec3 position;
    vec3 normal;
    flat vec3 albedo;
    flat vec3 emission;
} vertex;

// As in opaque.frag.
layout(location = 0) out vec4 static_light_sum;
layout(location = 1) out vec4 sun_light_sum;
layout(location = 2) out vec4 albedo_sum;
layout(location = 3) out vec4 normal_sum;
layout(location = 4) out vec4 depth_sum;

vec3 diffuse_color() {
    return vertex.albedo * (is_metal ? 0.15 : 1.0);
}

vec3 specular_color(float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0);
    return mix(is_metal ? vertex.albedo : vec3(0.04), vec3(1.0), grazing * grazing * grazing * grazing * grazing);
}

vec3 reflected(vec3 normal, vec3 towards_eye, vec3 towards_light) {
    const float translucency = 0.6;
    float cosine = dot(normal, towards_light);
    if (cosine <= 0.0) return is_closed ? vec3(0.0) : diffuse_color() * (-cosine * translucency);
    vec3 halfway = normalize(towards_eye + towards_light + 1e-6);
    float shininess = exp2(3.0 + 7.0 * gloss);
    float lobe = (shininess + 8.0) / 8.0 * pow(max(dot(normal, halfway), 1e-6), shininess);
    float strength = is_metal ? 1.0 : min(2.0 * gloss, 1.0);
    return cosine * (diffuse_color() + specular_color(dot(halfway, towards_eye)) * (lobe * strength));
}

vec3 mirrored_radiance(vec3 direction) {
    if (has_panorama_light) return panorama_ambient(direction);
    vec3 above = sky_irradiance;
    if (has_sky_gradient) above = max(above, mix(horizon, zenith, sqrt(max(direction.y, 0.0))));
    return mix(bounce_irradiance, above, clamp(0.5 + direction.y * (0.5 + 4.0 * gloss), 0.0, 1.0));
}

// As `PropShadow`.
float prop_shadow_visibility(vec3 position) {
    if (prop_shadow_blur == 0.0) return 1.0;
    MapPoint point = map_point(0, position);
    vec2 at = point.coord + 0.5;
    if (!(min(at.x, at.y) >= 0.0 && max(at.x, at.y) < float(SHADOW_MAP_RESOLUTION))) return 1.0;
    float behind = depth_behind_solid(point, ivec2(at)) / prop_shadow_blur;
    return 1.0 - map_coverage(point, ivec2(at)) * clamp(behind - 0.5, 0.0, 1.0);
}

void main() {
    vec4 world = texelFetch(depths, ivec2(gl_FragCoord.xy), 0);
    float depth = view_depth(vertex.position);
    float weight = 0.25 * (depth < world.x ? 1.0 : depth < world.y ? 1.0 - world.z : 0.0);
    if (weight == 0.0) discard;

    vec3 ray = view_ray(vertex.position);
    vec3 towards_eye = -normalize(ray);
    vec3 normal = normalize(vertex.normal) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 biased = vertex.position + 1.5 * mesh_shadow_size.z * (towards_sun + faceforward(normal, -towards_sun, normal));
    vec3 sun = sun_irradiance * reflected(normal, towards_eye, towards_sun) *
               (mesh_shadow_visibility(biased) * prop_shadow_visibility(biased));

    vec3 light = sun + vertex.emission + diffuse_color() * ambient_light(normal, bounce_irradiance, 1.0);
    light += specular_color(dot(normal, towards_eye)) * mirrored_radiance(reflect(-towards_eye, normal)) *
             (is_metal ? 1.0 : gloss);
    for (int index = 0; index < point_light_count; ++index) {
        vec3 towards_light;
        vec3 irradiance = point_light_irradiance(index, vertex.position, towards_light);
        light += irradiance * reflected(normal, towards_eye, towards_light);
    }

    const float max_value = 65000.0;  // so that the sums stay within half floats
    float clear = haze_transmittance(length(ray));
    vec4 pane = has_glass && depth >= world.w ? texelFetch(glass, ivec2(gl_FragCoord.xy), 0) : vec4(0.0, 0.0, 0.0, 1.0);
    static_light_sum = vec4(weight * min(gain * mix(haze_color, light, clear) * pane.a + pane.rgb, max_value), 0.0);
    sun_light_sum = vec4(weight * min(sun * (gain * clear * pane.a), max_value), 0.0);
    albedo_sum = vec4(vertex.albedo * (weight * (is_metal ? 0.5 : 1.0) * clear * pane.a), 0.0);
    normal_sum = vec4(weight * normal, -depth);
    depth_sum = vec4(weight * depth, weight, 0.0, depth);
}
