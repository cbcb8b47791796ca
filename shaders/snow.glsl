// Shades snow. Thin snow only tints upward-facing surfaces; deeper snow is a mesh, which is shaded the same way.

// For each cell: the snow depth on the ground, that on the highest surface, that surface's height, and the ground's.
// Depths are in multiples of the `dusting` depth. The outermost cells hold the depth outside the map.
uniform sampler2D snow_height_map;
uniform vec3 snow_map_transform;  // the minimum X and Z, and 1 / the width
uniform float snow_max_step;      // in metres; a point less than this below the highest surface is on it
uniform float snow_min_normal_y;  // the Y of the steepest normal that holds snow
uniform vec3 snow_color;
uniform float outside_coverage;  // of the ground outside the map, from 0 to 1
uniform float receives_snow;     // 0 for moving geometry, else 1

// One octave of bumps, which fades out as its `wavelength` nears the pixel's `footprint`. Both are in metres.
vec4 snow_bumps(float wavelength, float footprint, float slope, float patchiness) {
    // Drifts are longer along X, and the noise grid is rotated so that it does not show.
    const mat3 rotation = mat3(0.48, 0.27, -0.24, -0.3, 0.9, 0.3, 0.5, -0.15, 0.85);
    vec4 bump = noise(rotation * surface.position / wavelength);
    return vec4(slope * (bump.xyz * rotation), patchiness * bump.w) * clamp(wavelength / footprint - 0.5, 0.0, 1.0);
}

// Four octaves, from drifts to crumbs: their gradient in xyz, and in w, from -1 to 1, how early snow gathers there.
vec4 snow_relief() {
    float footprint = max(length(dFdx(surface.position)), length(dFdy(surface.position)));
    return snow_bumps(2.6, footprint, 0.16, 0.3) + snow_bumps(0.55, footprint, 0.13, 0.35) +
           snow_bumps(0.11, footprint, 0.07, 0.4) + snow_bumps(0.02, footprint, 0.08, 0.45);
}

// Blends snow into the material, and returns the fraction left exposed. Dark hollows of the mottle `shade` fill first.
float blend_snow(vec3 smooth_normal, float shade, inout vec3 albedo, inout vec3 normal) {
    vec4 relief = snow_relief();
#ifdef SNOW_MESH
    const float coverage = 1.0;
#else
    vec4 cell = texture(snow_height_map, (covered_position().xz - snow_map_transform.xy) * snow_map_transform.z);
    float height = covered_position().y;
    // Anything between the ground and the highest surface is sheltered.
    float depth = height > cell.z - snow_max_step ? cell.y : height < cell.w + snow_max_step ? cell.x : 0.0;
    depth = min(depth, 1.5) * receives_snow;
    depth *= smoothstep(snow_min_normal_y - 0.1, snow_min_normal_y + 0.15, smooth_normal.y);
    float threshold = clamp(0.5 - 0.8 * relief.w + 0.5 * shade, 0.0, 1.0);
    float coverage = smoothstep(0.0, 0.6, 1.6 * depth - threshold);
#endif
    vec3 slope = relief.xyz - smooth_normal * dot(relief.xyz, smooth_normal);
    normal = normalize(mix(normal, smooth_normal - slope, coverage));
    albedo = mix(albedo, snow_color, coverage);
    return 1.0 - coverage;
}
