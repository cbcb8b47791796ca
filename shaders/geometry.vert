// Transforms the world's triangles, for the surface shaders and for depth-only passes. In a model, `noise_coord`
// holds the texture coordinates and `color_gloss` the vertex colour.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 noise_coord;  // the position in the mottle's noise, and the metres per unit of it
layout(location = 3) in vec4 color_gloss;  // the colour, and a solid's gloss or a glass's opacity
layout(location = 4) in vec4 glow_mottle;  // the emitted colour, and the mottle's strength

uniform mat4 model;
uniform vec3 origin;  // subtracted before projecting, which keeps precision far from the world's origin
uniform mat4 to_clip;

out Vertex {
    vec3 position;
    vec3 normal;
    vec4 noise_coord;
    vec4 color_gloss;
    flat vec4 glow_mottle;
} vertex;

// The shading pass must reproduce the depth pre-pass exactly.
invariant gl_Position;

void main() {
    vec3 world_position = (model * vec4(position, 1.0)).xyz;
    vertex.position = world_position;
    vertex.normal = mat3(model) * normal;
    vertex.noise_coord = noise_coord;
    vertex.color_gloss = color_gloss;
    vertex.glow_mottle = glow_mottle;
    gl_Position = to_clip * vec4(world_position - origin, 1.0);
}
