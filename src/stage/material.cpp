#include "stage/material.h"

namespace plume {

Fields SolidMaterial::fields() {
    return {
        {"color", slot(color), "The albedo: the fraction of light that it reflects."},
        {"gloss", slot(gloss, fraction_limits), "From matte to glossy."},
        {"mottle", slot(mottle, fraction_limits), "How blotched and bumpy it is, as earth, stone or bark."},
        {"mottle_size", slot(mottle_size, length_limits), "The width of the largest blotches."},
        {"grain", slot(grain, {1, 100, ""}),
         "Stretches the blotches of a `tube` from its first point to its last, as on wood. Other shapes ignore it."},
        {"glow", slot(glow),
         "Emitted light, near `lights.hearth` or else all over. With `mottle` it comes from cracks, as in "
         "embers."}};
}

Fields GlassMaterial::fields() {
    return {{"color", slot(color), "The tint of the light that it reflects and scatters."},
            {"opacity", slot(opacity, fraction_limits), "How much one pane hides when seen face on."}};
}

}  // namespace plume
