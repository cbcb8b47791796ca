// The interpolated surface attributes. geometry.vert describes them.

in Surface {
    vec3 position;
    centroid vec3 centroid_position;  // stays inside the triangle; extrapolating past a horizon would flip it
    centroid vec3 normal;
    vec4 noise_coord;
    flat vec4 color_gloss;
    flat vec4 glow_mottle;
} surface;

// Surfaces are two-sided: the normal is flipped to face the viewer.
vec3 facing_normal() {
    return normalize(surface.normal) * (gl_FrontFacing ? 1.0 : -1.0);
}
