#include "splat/lights.h"

namespace plume {

Fields Sun::fields() {
    return {
        {"direction", slot(direction, direction_limits), "Towards the sun."},
        {"color", slot(color), "Of its light."},
        {"intensity", slot(intensity, color_limits), "At 1, a white surface that faces it is white. 0 turns it off."},
        {"softness", slot(softness, {0, 45, "degrees"}), "Its width in the sky, which blurs shadows."}};
}

Fields PointLight::fields() {
    return {{"position", slot(position, coordinate_limits),
             "Where it is. Smoke shadows itself from it; nothing else casts a shadow."},
            {"color", slot(color), "Of its light."},
            {"intensity", slot(intensity, color_limits), "At one metre. It falls with the square of the distance."},
            {"radius", slot(radius, length_limits), "Its size, which keeps things close by from burning out."}};
}

Fields Hearth::fields() {
    return {{"position", slot(position, coordinate_limits), "The middle of the flames."},
            {"radius", slot(radius, length_limits), "Half their height, which blurs the shadows."}};
}

Fields Smoke::fields() {
    return {{"shadow", slot(shadow, {0, 100, ""}), "At 1, smoke hides light as much as it hides the view."},
            {"forward", slot(forward, {-0.9, 0.9, ""}), "Henyey-Greenstein g: above 0, back-lit smoke is brighter."},
            {"multiple", slot(multiple, share_limits), "The share of light that scatters on into the shadows."},
            {"resolution", slot(resolution, {8, 256, ""}), "Cells of the shadow grid in the height of the picture."}};
}

Fields Lights::fields() {
    return {{"sun", slot(sun), "Parallel light, with shadows."},
            {"sky", slot(sky), "Soft light from above."},
            {"points", list_slot(points, 0, most_point_lights), "Lamps."},
            {"fire", slot(fire, {0, 1e4, ""}), "Multiplies the light cast by particles that have a `temperature`."},
            {"hearth", slot(hearth), "Where the fire is. With it, solids cast shadows in the fire's light."},
            {"smoke", slot(smoke), "How light passes through `lit` particles."}};
}

Fields Haze::fields() {
    return {
        {"distance", slot(distance, length_limits), "Over this distance, 63% of a thing's light gives way to haze."},
        {"color", slot(color), "Left out, that of the sky where it meets the ground, or else the background."}};
}

}  // namespace plume
