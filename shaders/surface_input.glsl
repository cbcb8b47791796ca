// The outputs of geometry.vert, as a `Surface`.
#include "camera.glsl"
#include "surface.glsl"

uniform float receives_snow;

in Vertex {
    vec3 position;
    vec3 normal;
    vec4 noise_coord;
    vec4 color_gloss;
    flat vec4 glow_mottle;
} vertex;

Surface interpolated_surface() {
    // A sliver at the horizon may cover a sample only because its vertices were snapped.
    bool is_past_horizon = perspective > 0.0 && !(view_depth(vertex.position) > 0.0);
    vec3 position = is_past_horizon ? unproject(gl_FragCoord.xy, 0.01 * SKY_DEPTH) : vertex.position;
    return Surface(position, dFdx(vertex.position), dFdy(vertex.position),
                   normalize(vertex.normal) * (gl_FrontFacing ? 1.0 : -1.0), vertex.noise_coord,
                   dFdx(vertex.noise_coord.xyz), dFdy(vertex.noise_coord.xyz), vertex.color_gloss, vertex.glow_mottle,
                   receives_snow);
}
