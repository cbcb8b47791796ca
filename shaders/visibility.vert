// Transforms the triangles of a visibility buffer. src/render/cpu/visibility_buffer.h describes it.
layout(location = 0) in vec3 position;  // relative to the eye
layout(location = 1) in uint id;
layout(location = 2) in vec3 uv_alpha;

uniform mat4 to_clip;

flat out uint triangle;
out vec3 mask_coord;

void main() {
    triangle = id;
    mask_coord = uv_alpha;
    gl_Position = to_clip * vec4(position, 1.0);
}
