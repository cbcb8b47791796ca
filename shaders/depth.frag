// For depth-only passes. With MASKED it cuts a model away by its alpha.
#ifdef MASKED
#include "base_color.glsl"
#include "surface_input.glsl"
#endif

void main() {
#ifdef MASKED
    if (base_color(interpolated_surface()).a < alpha_cutoff) discard;
#endif
}
