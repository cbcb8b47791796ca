// Blends the sums of mesh.frag over the world's G-buffer.
#include "mesh_shadow.glsl"

#include "mesh.glsl"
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

void main() {
    vec4 depth = fetch(depth_sum);
    MeshSums sums = MeshSums(fetch(static_light_sum).rgb, fetch(sun_light_sum).rgb, fetch(albedo_sum).rgb,
                             fetch(normal_sum).xyz, depth.y, depth.x, -fetch(normal_sum).a, depth.a);
    merged_static_light = fetch(static_light);
    merged_sun_light = fetch(sun_light);
    merged_albedo = fetch(albedo);
    merged_normal = fetch(normal);
    merged_depths = fetch(depths);
    merged_glass = has_glass ? fetch(glass) : vec4(0.0);
    merge_meshes(gl_FragCoord.xy, sums, merged_static_light, merged_sun_light, merged_albedo.rgb, merged_normal.xyz,
                 merged_depths.xyz);
}
