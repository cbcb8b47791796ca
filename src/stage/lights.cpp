#include "stage/lights.h"
#include <algorithm>
#include <utility>

namespace plume {

Fields Sun::fields() {
    return {
        {"direction", slot(direction, direction_limits), "Towards the sun."},
        {"color", slot(color), "The colour of its light."},
        {"intensity", slot(intensity, color_limits), "At 1, a white surface that faces it is white. 0 turns it off."},
        {"softness", slot(softness, {0, 45, "degrees"}), "Its angular diameter, which softens shadows."}};
}

Fields PointLight::fields() {
    return {{"position", slot(position, coordinate_limits),
             "Where it is. Smoke shadows itself from it; nothing else casts a shadow."},
            {"color", slot(color), "The colour of its light."},
            {"intensity", slot(intensity, {0, 1e6, "", 2}), "At one metre. It falls with the square of the distance."},
            {"radius", slot(radius, length_limits), "Its size, which limits the brightness of things close to it."},
            attach.field()};
}

Fields Hearth::fields() {
    return {{"position", slot(position, coordinate_limits), "The middle of the flames."},
            {"radius", slot(radius, length_limits), "Half the flames' height. It softens the shadows."},
            attach.field()};
}

Fields SmokeScattering::fields() {
    return {{"shadow", slot(shadow_density, {0, 100, ""}),
             "Multiplies the density for shadows. At 1, smoke blocks light as much as it blocks the view."},
            {"forward", slot(anisotropy, {-0.9, 0.9, ""}), "Henyey-Greenstein g: above 0, back-lit smoke is brighter."},
            {"multiple", slot(multiple_scattering, fraction_limits),
             "Multiple scattering: the fraction of light that scatters on into the shadows."},
            {"resolution", slot(resolution, {8, 256, ""}),
             "Cells of the particles' light grid over the height of the image."}};
}

Fields Lights::fields() {
    return {{"sun", slot(sun), "A directional light, with shadows."},
            {"sky", slot(sky), "Soft light from above."},
            {"points", list_slot(points, 0, 1024), "Point lights."},
            {"fire", slot(fire, {0, 1e4, ""}),
             "Multiplies the light cast by burning volumes, and by particles that have a `temperature`."},
            {"hearth", slot(hearth), "Where the fire is. With it, solids cast shadows in the fire's light."},
            {"smoke", slot(smoke), "How light passes through `lit` particles and volumes."},
            {"from", slot(from),
             "A model, or a node of one. Its lamps join `points`, and its sun, if it has one, replaces `sun`."}};
}

std::vector<Hearth> Lights::hearths() const {
    std::vector<Hearth> all = effect_hearths;
    if (hearth) all.insert(all.begin(), *hearth);
    return all;
}

bool Lights::moves() const {
    return std::ranges::any_of(hearths(), &Attachment::moves, &Hearth::attach) ||
           std::ranges::any_of(points, &Attachment::moves, &PointLight::attach);
}

Lights Lights::at(double time) const {
    Lights placed = *this;
    const auto place = [time](auto& light) {
        if (light.attach.frame) light.position = std::exchange(light.attach, {}).at(time).to_world(light.position);
    };
    std::ranges::for_each(placed.points, place);
    if (placed.hearth) place(*placed.hearth);
    std::ranges::for_each(placed.effect_hearths, place);
    return placed;
}

Fields Haze::fields() {
    return {{"distance", slot(distance, length_limits), "Over this distance, haze replaces 63% of an object's light."},
            {"color", slot(color), "Defaults to the sky's colour at the horizon, or else the background."}};
}

}  // namespace plume
