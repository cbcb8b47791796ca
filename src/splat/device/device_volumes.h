#pragma once

#include "splat/volume/light/incident_light.h"
#include "stage/view.h"

namespace plume {

struct DeviceVolume {
    const Volume& volume;
    IncidentLight incident;
};

/// A frame's volumes, with their view and their lights, for compute shaders to light.
struct DeviceVolumes {
    Lights lights;
    View view;
    std::vector<DeviceVolume> volumes;
};

}  // namespace plume
