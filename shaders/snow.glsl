// Shades snow. Thin snow only tints upward-facing surfaces; deeper snow is a mesh, which is shaded the same way.
#include "noise.glsl"
#include "surface.glsl"

uniform bool has_snow;
uniform bool is_snow_mesh;

// For each cell: the snow depth on the ground, that on the highest surface, that surface's height, and the ground's.
// Depths are in multiples of the `dusting` depth. The outermost cells hold the depth outside the map.
uniform sampler2D snow_height_map;
uniform vec3 snow_map_transform;  // the minimum X and Z, and 1 / the width
uniform float snow_max_step;      // in metres; a point less than this below the highest surface is on it
uniform float snow_min_normal_y;  // the Y of the steepest normal that holds snow
uniform vec3 snow_color;
uniform float outside_coverage;  // of the ground outside the map, from 0 to 1

// One octave of bumps, which fades out as its `wavelength` nears the pixel's `footprint`. Both are in metres.
vec4 snow_bumps(vec3 point, float wavelength, float footprint, float slope, float patchiness) {
    float fade = clamp(wavelength / footprint - 0.5, 0.0, 1.0);
    if (!any_lane(fade > 0.0)) return vec4(0.0);
    vec4 bump = noise(point * (1.0 / wavelength));
    return vec4(slope * bump.xyz, patchiness * bump.w) * fade;
}

// Four octaves, from drifts to crumbs: their gradient in xyz, and in w, from -1 to 1, how early snow gathers there.
vec4 snow_relief(Surface surface) {
    // Drifts are longer along X, and the noise grid is rotated so that it does not show.
    const vec3 along_x = vec3(0.48, 0.27, -0.24);
    const vec3 along_y = vec3(-0.3, 0.9, 0.3);
    const vec3 along_z = vec3(0.5, -0.15, 0.85);
    vec3 point = along_x * surface.position.x + along_y * surface.position.y + along_z * surface.position.z;
    float footprint = longer(surface.position_dx, surface.position_dy);
    vec4 sum = snow_bumps(point, 2.6, footprint, 0.16, 0.3) + snow_bumps(point, 0.55, footprint, 0.13, 0.35) +
               snow_bumps(point, 0.11, footprint, 0.07, 0.4) + snow_bumps(point, 0.02, footprint, 0.08, 0.45);
    return vec4(dot(sum.xyz, along_x), dot(sum.xyz, along_y), dot(sum.xyz, along_z), sum.w);
}

// In multiples of the dusting depth, up to where it covers everything.
float thin_snow_depth(Surface surface) {
    vec4 cell = textureLod(snow_height_map, (surface.position.xz - snow_map_transform.xy) * snow_map_transform.z, 0.0);
    float height = surface.position.y;
    // Anything between the ground and the highest surface is sheltered.
    float depth = choose(height > cell.z - snow_max_step, cell.y, choose(height < cell.w + snow_max_step, cell.x, 0.0));
    return min(depth, 1.5) * surface.receives_snow *
           smoothstep(snow_min_normal_y - 0.1, snow_min_normal_y + 0.15, surface.normal.y);
}

// Blends snow into the material, and returns the fraction left exposed. Dark hollows of the mottle `shade` fill first.
float blend_snow(Surface surface, float shade, inout vec3 albedo, inout vec3 normal) {
    vec4 relief = snow_relief(surface);
    float coverage = 1.0;
    if (!is_snow_mesh) {
        float threshold = clamp(0.5 - 0.8 * relief.w + 0.5 * shade, 0.0, 1.0);
        coverage = smoothstep(0.0, 0.6, 1.6 * thin_snow_depth(surface) - threshold);
    }
    vec3 slope = relief.xyz - surface.normal * dot(relief.xyz, surface.normal);
    normal = normalize(mix(normal, surface.normal - slope, coverage));
    albedo = mix(albedo, snow_color, coverage);
    return 1.0 - coverage;
}
