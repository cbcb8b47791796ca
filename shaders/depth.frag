// For depth-only passes. With MASKED it cuts a model away by its alpha.

#ifdef MASKED
#include "camera.glsl"
#include "surface.glsl"
#include "base_color.glsl"
#endif

void main() {
#ifdef MASKED
    if (base_color().a < alpha_cutoff) discard;
#endif
}
