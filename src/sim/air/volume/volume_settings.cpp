#include "sim/air/volume/volume_settings.h"

namespace plume {

Fields VolumeSettings::fields() {
    return {
        {"subdivide", slot(subdivide, {1, 4, ""}), "Voxels along the side of a cell."},
        {"color", slot(color), "The albedo of smoke. Left out, it is soot if anything burns, and else light grey."},
        {"dissipation", slot(dissipation, Limits{0, 1e3, "1/s"}),
         "Smoke falls to 37% in 1/`dissipation` seconds. At 0 it stays. Left out, it follows the size of the sources."},
        {"flame_height", slot(flame_height, Limits{1e-4, 1e5, "m"}),
         "About how far flames rise from their source. Left out, it follows the source's width."},
        {"burn_time", slot(burn_time, Limits{1e-3, 1e3, "s"}),
         "How long a `fuel` of 1 burns, in place of `flame_height`: for a blast or a jet."},
        {"soot", slot(soot, {0, 1e3, ""}), "Multiplies the smoke that fuel leaves. 0 is a gas flame, and 10 is oil."},
        {"wildness", slot(wildness, {0, 10, ""}),
         "How much flames and the edges of smoke are torn up. At 0 they are as smooth as a candle's."},
        {"expansion", slot(expansion, {0, 100, ""}),
         "Multiplies the swelling of burning gas. A fireball has 2 or more."},
        {"buoyancy", slot(buoyancy, {0, 10, ""}), "Multiplies the lift of burning and burnt gas."},
        {"afterglow", slot(afterglow, {0.01, 100, ""}), "Multiplies the time that burnt gas takes to cool."},
        {"temperature", slot(temperature, {1000, 4000, "K"}),
         "The temperature of the hottest flame. Higher is brighter and paler."},
        {"flame_color", slot(flame_color), "The hue of the fire, such as blue or green. Left out, it is natural."},
        {"brightness", slot(brightness, {0, 1e6, ""}), "Multiplies the fire's light."}};
}

void VolumeSettings::check(Diagnostics& diagnostics) const {
    if (flame_height && burn_time)
        diagnostics.error("burn_time", "and `flame_height` both set how fast fuel burns; remove one of them");
}

}  // namespace plume
