// The sun's shadows that mesh.glsl needs. src/render/cpu/cpu_meshes.cpp looks them up in the same way.
#include "solid_shadows.glsl"

uniform sampler2D mesh_shadow_map;
uniform vec2 mesh_shadow_size;  // the texels in use; 0 if there is no shadow
uniform vec3 mesh_shadow_origin;
uniform mat4 to_mesh_shadow;  // to texels and depth

// Percentage-closer filtering of 2 × 2 texels.
float mesh_shadow_visibility(vec3 position) {
    vec3 at = mat3(to_mesh_shadow) * (position - mesh_shadow_origin);
    if (!(all(greaterThanEqual(at.xy, vec2(0.0))) && all(lessThan(at.xy, mesh_shadow_size - 1.0)))) return 1.0;
    ivec2 texel = ivec2(at.xy);
    vec4 nearest =
        vec4(texelFetch(mesh_shadow_map, texel, 0).r, texelFetch(mesh_shadow_map, texel + ivec2(0, 1), 0).r,
             texelFetch(mesh_shadow_map, texel + ivec2(1, 0), 0).r, texelFetch(mesh_shadow_map, texel + 1, 0).r);
    vec4 lit = step(min(at.z, 1.0), nearest);
    vec2 rows = mix(lit.xy, lit.zw, fract(at.x));
    return mix(rows.x, rows.y, fract(at.y));
}

uniform float prop_shadow_blur;  // in metres; 0 if there is no such shadow

// The map is blurred, so the surface that a particle lies on must not count as being above it.
float prop_shadow_visibility(vec3 position) {
    if (prop_shadow_blur == 0.0) return 1.0;
    MapPoint point = map_point(0, position);
    vec2 at = point.coord + 0.5;
    if (!(min(at.x, at.y) >= 0.0 && max(at.x, at.y) < float(SHADOW_MAP_RESOLUTION))) return 1.0;
    float behind = depth_behind_solid(point, ivec2(at)) / prop_shadow_blur;
    return 1.0 - map_coverage(point, ivec2(at)) * clamp(behind - 0.5, 0.0, 1.0);
}
