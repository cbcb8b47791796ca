#include "geometry/volume/grid_names.h"

namespace plume {

Fields GridNames::fields() {
    return {{"density", slot(density), "Left out, it is `density`, `smoke` or `soot`, or the only scalar grid."},
            {"temperature", slot(temperature), "Left out, it is `temperature` or `heat`."},
            {"flame", slot(flame), "Left out, it is `flame`, `flames` or `fire`."},
            {"velocity", slot(velocity), "Left out, it is `velocity`, `vel` or `v`."},
            {"color", slot(color), "The albedo. Left out, it is `color` or `Cd`."}};
}

}  // namespace plume
