// Adds one sample of a glass surface. Blending sums RGB over all samples, and keeps the greatest alpha.
#include "glass.glsl"
#include "surface_input.glsl"

layout(location = 0) out vec4 glass_light_sum;
layout(location = 1) out vec4 glass_opacity_sum;  // opacity, optical depth, unused, negated view depth

void main() {
    Surface surface = interpolated_surface();
    vec4 glass = shade_glass(surface);
    glass_light_sum = vec4(glass.rgb, 0.0);
    glass_opacity_sum = vec4(glass.a, -log(1.0 - glass.a), 0.0, -view_depth(surface.position));
}
