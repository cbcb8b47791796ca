// Expands each instance, a `Splat` (src/splat/splat.h) and its bounding box in pixels, into a quad over that box.

layout(location = 0) in vec4 center_depth;
layout(location = 1) in vec4 mapping;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 edge_sharpness;
layout(location = 4) in uvec2 images;
layout(location = 5) in uvec4 box;

uniform vec2 frame_center;

out Quad {
    flat vec4 center_depth;
    flat vec4 mapping;
    flat vec4 color;
    flat vec2 edge_sharpness;
    flat uvec2 images;
} splat;

void main() {
    splat.center_depth = center_depth;
    splat.mapping = mapping;
    splat.color = color;
    splat.edge_sharpness = edge_sharpness;
    splat.images = images;
    vec2 corner = vec2((gl_VertexID & 1) == 0 ? box.x : box.z, gl_VertexID < 2 ? box.y : box.w);
    gl_Position = vec4(corner / frame_center - 1.0, 0.0, 1.0);
}
