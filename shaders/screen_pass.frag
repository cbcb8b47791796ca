// Follows the GLSL of a `ScreenPass`, to run it as a fragment shader.
out vec4 frag_color;

void main() {
    pixel_center = gl_FragCoord.xy;
    frag_color = shade_pixel();
}
