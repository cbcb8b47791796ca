// The `ShadowMap`s of solids, as `PooledShadowMaps` sends them.
#include "frame_data.glsl"

uniform usamplerBuffer shadow_maps;
// Each has four texels: its centre and first word, its two axes, and the direction to its light.
uniform int first_shadow_map_texel;

// A position as one map sees it.
struct MapPoint {
    int first_word;
    vec2 coord;    // in texels, with their centres at whole numbers
    float height;  // in metres towards the light
    float texels_per_metre;
};

MapPoint map_point(int map, vec3 position) {
    int record = first_shadow_map_texel + 4 * map;
    vec3 offset = position - vec4_at(record).xyz;
    vec3 u_axis = vec4_at(record + 1).xyz;
    vec2 coord = vec2(dot(offset, u_axis), dot(offset, vec4_at(record + 2).xyz)) + 0.5 * float(SHADOW_MAP_RESOLUTION);
    return MapPoint(int(vec4_at(record).w), coord, dot(offset, vec4_at(record + 3).xyz), length(u_axis));
}

float map_coverage(MapPoint point, ivec2 texel) {
    ivec2 inside = clamp(texel, 0, SHADOW_MAP_RESOLUTION - 1);
    return uintBitsToFloat(texelFetch(shadow_maps, point.first_word + inside.y * SHADOW_MAP_RESOLUTION + inside.x).r);
}

// In metres. The solids' heights follow their coverages.
float depth_behind_solid(MapPoint point, ivec2 texel) {
    point.first_word += SHADOW_MAP_RESOLUTION * SHADOW_MAP_RESOLUTION;
    return map_coverage(point, texel) - point.height;
}
