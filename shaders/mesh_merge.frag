// Blends the sums of mesh.frag over the world's G-buffer, and shades the world by the particles' shadow, as
// src/raster/mesh/mesh_layer.cpp does.
#include "camera.glsl"
#include "mesh_shadow.glsl"
#include "sample_sums.glsl"

uniform sampler2D static_light;
uniform sampler2D sun_light;
uniform sampler2D albedo;
uniform sampler2D normal;
uniform sampler2D depths;
uniform sampler2D glass;
uniform bool has_glass;

layout(location = 0) out vec4 merged_static_light;
layout(location = 1) out vec4 merged_sun_light;
layout(location = 2) out vec4 merged_albedo;
layout(location = 3) out vec4 merged_normal;
layout(location = 4) out vec4 merged_depths;
layout(location = 5) out vec4 merged_glass;

vec4 merge_depths(vec4 world, float coverage, float nearest, float furthest, float mean) {
    if (coverage == 0.0) return world;
    if (coverage < 1.0) return vec4(min(nearest, world.x), world.y, coverage + (nearest < world.x ? 0.0 : world.z), world.w);
    return vec4(nearest, furthest, clamp((furthest - mean) / max(furthest - nearest, 1e-20), 0.0, 1.0), world.w);
}

void main() {
    vec4 world = fetch(depths);
    float seen = world.y < 1.1 * world.x ? mix(world.y, world.x, world.z) : world.x;
    vec4 blocked = fetch(sun_light) * (1.0 - mesh_shadow_visibility(unproject(gl_FragCoord.xy, seen)));
    vec4 light = vec4(max(fetch(static_light).rgb - blocked.rgb, 0.0), fetch(static_light).a * (1.0 - blocked.a));

    vec4 sums = fetch(depth_sum);
    float weight = 1.0 / max(sums.y, 1.0);  // coplanar surfaces may both be counted
    float coverage = min(sums.y, 1.0);
    vec4 kept = vec4(vec3(1.0 - coverage), 1.0);
    merged_static_light = light * (1.0 - coverage) + vec4(fetch(static_light_sum).rgb * weight, 0.0);
    merged_sun_light = (fetch(sun_light) - blocked) * kept + vec4(fetch(sun_light_sum).rgb * weight, 0.0);
    merged_albedo = fetch(albedo) * kept + vec4(fetch(albedo_sum).rgb * weight, 0.0);
    merged_normal = fetch(normal) * kept + vec4(fetch(normal_sum).xyz * weight, 0.0);
    merged_depths = merge_depths(world, coverage, -fetch(normal_sum).a, sums.a, sums.x * weight);
    merged_glass = has_glass ? fetch(glass) : vec4(0.0);
}
