// The interpolated surface attributes. geometry.vert describes them. Include camera.glsl first.

in Surface {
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

// A point of the triangle within the pixel. With MSAA the pixel's centre may lie past a plane's horizon, where
// interpolation puts `surface.position` behind the camera. Dividing by w cancels an error of llvmpipe, which corrects
// centroid attributes for perspective at the pixel's centre.
vec3 covered_position() {
    vec3 position = surface.centroid_position.xyz / surface.centroid_position.w;
    // A sliver at the horizon may cover a sample only because its vertices were snapped.
    bool is_past_horizon = perspective > 0.0 && !(view_depth(position) > 0.0);
    return is_past_horizon ? unproject(gl_FragCoord.xy, 0.01 * SKY_DEPTH) : position;
}

// Surfaces are two-sided: the normal is flipped to face the viewer.
vec3 facing_normal() {
    return normalize(surface.normal / surface.centroid_position.w) * (gl_FrontFacing ? 1.0 : -1.0);
}
