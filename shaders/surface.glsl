// A point of a surface, as one pixel sees it. geometry.vert describes the attributes.
struct Surface {
    vec3 position;
    vec3 position_dx;  // to the next pixel
    vec3 position_dy;
    vec3 normal;       // surfaces are two-sided, so it is flipped to face the viewer
    vec4 noise_coord;
    vec3 noise_dx;
    vec3 noise_dy;
    vec4 color_gloss;
    vec4 glow_mottle;
    float receives_snow;  // 0 for moving geometry, else 1
};

// The size of a pixel's footprint, from two derivatives.
float longer(vec3 along_x, vec3 along_y) {
    return sqrt(max(dot(along_x, along_x), dot(along_y, along_y)));
}
