// Adds one of a pixel's four samples of a mesh particle, weighted by how much of it the world leaves in view.
#include "mesh_shadow.glsl"

#include "mesh.glsl"

uniform sampler2D depths;  // of the world
uniform sampler2D glass;
uniform bool has_glass;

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

void main() {
    vec4 world = texelFetch(depths, ivec2(gl_FragCoord.xy), 0);
    float depth = view_depth(vertex.position);
    float weight = 0.25 * (depth < world.x ? 1.0 : depth < world.y ? 1.0 - world.z : 0.0);
    if (weight == 0.0) discard;

    vec3 normal = normalize(vertex.normal) * (gl_FrontFacing ? 1.0 : -1.0);
    vec4 pane = has_glass && depth >= world.w ? texelFetch(glass, ivec2(gl_FragCoord.xy), 0) : vec4(0.0, 0.0, 0.0, 1.0);
    MeshSurface surface =
        MeshSurface(vertex.position, normal, vertex.albedo, vertex.emission, gloss, float(is_metal), float(!is_closed));
    MeshSample shaded = shade_mesh(surface, pane);
    static_light_sum = vec4(weight * shaded.static_light, 0.0);
    sun_light_sum = vec4(weight * shaded.sun_light, 0.0);
    albedo_sum = vec4(weight * shaded.albedo, 0.0);
    normal_sum = vec4(weight * normal, -depth);
    depth_sum = vec4(weight * depth, weight, 0.0, depth);
}
