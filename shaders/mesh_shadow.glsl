// The shadow that mesh particles cast from the sun, as `MeshShadow`.

uniform sampler2D mesh_shadow_map;
uniform vec3 mesh_shadow_size;  // the texels in use, and the metres in one; 0 if there is no shadow
uniform vec3 mesh_shadow_origin;
uniform mat4 to_mesh_shadow;  // to texels and depth

// Percentage-closer filtering of 2 × 2 texels.
float mesh_shadow_visibility(vec3 position) {
    vec3 at = mat3(to_mesh_shadow) * (position - mesh_shadow_origin);
    if (!(all(greaterThanEqual(at.xy, vec2(0.0))) && all(lessThan(at.xy, mesh_shadow_size.xy - 1.0)))) return 1.0;
    ivec2 texel = ivec2(at.xy);
    vec4 nearest = vec4(texelFetch(mesh_shadow_map, texel, 0).r, texelFetch(mesh_shadow_map, texel + ivec2(0, 1), 0).r,
                        texelFetch(mesh_shadow_map, texel + ivec2(1, 0), 0).r, texelFetch(mesh_shadow_map, texel + 1, 0).r);
    vec4 lit = step(min(at.z, 1.0), nearest);
    vec2 rows = mix(lit.xy, lit.zw, fract(at.x));
    return mix(rows.x, rows.y, fract(at.y));
}
