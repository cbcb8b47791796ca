// Places one instance of a mesh particle. `frame_data` starts with four texels for each particle: its position and
// size, its rotation as a quaternion, its albedo and its emission.
#include "frame_data.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

uniform int first_list_texel;  // of the particles that this call draws
uniform vec3 origin;           // subtracted before projecting, which keeps precision far from the world's origin
uniform mat4 to_clip;

out Vertex {
    vec3 position;
    vec3 normal;
    flat vec3 albedo;
    flat vec3 emission;
} vertex;

// The shading pass must reproduce the depth pre-pass exactly.
invariant gl_Position;

vec3 rotate(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

void main() {
    int record = 4 * int(word_after(first_list_texel, gl_InstanceID));
    vec4 placement = vec4_at(record);
    vec4 rotation = vec4_at(record + 1);
    vec3 offset = rotate(rotation, position) * placement.w;
    vertex.position = placement.xyz + offset;
    vertex.normal = rotate(rotation, normal);
    vertex.albedo = vec4_at(record + 2).rgb;
    vertex.emission = vec4_at(record + 3).rgb;
    gl_Position = to_clip * vec4(placement.xyz - origin + offset, 1.0);
}
