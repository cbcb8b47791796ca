// Transforms a moving prop to the frame's instant and to two others, for motion.frag.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 from_position;  // only if it deforms
layout(location = 2) in vec3 to_position;

uniform bool deforms;
uniform mat4 model;
uniform mat4 from_model;
uniform mat4 to_model;
uniform vec3 origin;
uniform mat4 to_clip;

out mat3 path;  // the positions now, from and to, relative to `origin`

void main() {
    path = mat3((model * vec4(position, 1.0)).xyz - origin,
                (from_model * vec4(deforms ? from_position : position, 1.0)).xyz - origin,
                (to_model * vec4(deforms ? to_position : position, 1.0)).xyz - origin);
    gl_Position = to_clip * vec4(path[0], 1.0);
}
