// Adds one sample of an opaque surface. Blending sums RGB over all samples, and keeps the greatest alpha.
#include "materials.glsl"
#include "surface_input.glsl"

layout(location = 0) out vec4 static_light_sum;
layout(location = 1) out vec4 sun_light_sum;
layout(location = 2) out vec4 albedo_sum;
layout(location = 3) out vec4 normal_sum;  // alpha is the nearest depth, negated
layout(location = 4) out vec4 depth_sum;   // depth, sample count, a holdout's two levels, furthest depth

void main() {
    Surface surface = interpolated_surface();
    if (is_model && base_color(surface).a < alpha_cutoff) discard;

    Shaded shaded = shade_opaque(surface, light_visibility(surface.position, surface.normal));
    float depth = view_depth(surface.position);
    static_light_sum = vec4(shaded.static_light, 0.0);
    sun_light_sum = vec4(shaded.sun_light, 0.0);
    albedo_sum = vec4(shaded.albedo, 0.0);
    normal_sum = vec4(shaded.normal, -depth);
    depth_sum = vec4(depth, 1.0, dot(round(255.0 * shaded.transparency), vec2(1.0, 4096.0)), depth);
}
