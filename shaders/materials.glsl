// Shades a sample of any opaque surface.
#include "model.glsl"
#include "solid.glsl"

uniform bool is_model;

Shaded shade_opaque(Surface surface, LightVisibility visibility) {
    if (is_holdout) return shade_holdout(surface);
    if (is_model) return shade_model(surface, visibility);
    return shade_solid(surface, visibility);
}
