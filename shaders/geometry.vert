// Transforms the world's triangles, for the surface shaders and for depth-only passes. With MODEL, `noise_coord`
// holds the texture coordinates and `color_gloss` the vertex colour.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 noise_coord;  // the position in the mottle's noise, and the metres per unit of it
layout(location = 3) in vec4 color_gloss;  // the colour, and a solid's gloss or a glass's opacity
layout(location = 4) in vec4 glow_mottle;  // the emitted colour, and the mottle's strength

uniform mat4 model;
uniform vec3 origin;  // subtracted before projecting, which keeps precision far from the world's origin
uniform mat4 to_clip;

out Surface {
    vec3 position;
    centroid vec4 centroid_position;  // homogeneous
    centroid vec3 normal;
    vec4 noise_coord;
#ifdef MODEL
    vec4 color_gloss;
#else
    flat vec4 color_gloss;
#endif
    flat vec4 glow_mottle;
} surface;

// The shading pass must reproduce the depth pre-pass exactly.
invariant gl_Position;

void main() {
    surface.centroid_position = model * vec4(position, 1.0);
    vec3 world_position = surface.centroid_position.xyz;
    surface.position = world_position;
    surface.normal = mat3(model) * normal;
    surface.noise_coord = noise_coord;
    surface.color_gloss = color_gloss;
    surface.glow_mottle = glow_mottle;
    gl_Position = to_clip * vec4(world_position - origin, 1.0);
}
