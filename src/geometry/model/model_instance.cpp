#include "geometry/model/model_instance.h"

namespace plume {

Fields ModelInstance::fields() {
    constexpr Variability over_time = Variability::over_time;
    return {
        {"name", slot(name), "`shot` then names all of the model, and `shot/Ball` its node Ball.", Presence::required},
        {"file", slot(file), "glTF 2.0, in metres with Y up.", Presence::required},
        {"position", slot(position, coordinate_limits, over_time), "Where the model's origin goes."},
        {"rotation", slot(rotation, angle_limits, over_time), "Turns the model about world X, then Y, then Z."},
        {"scale", scale_slot(scale), "Along the model's own axes."},
        {"animation", slot(animation), "The one animation to play. Left out, all play together."},
        {"start", slot(start, {-1e6, 1e6, "s"}), "The scene's time when the file's is 0."},
        {"speed", slot(speed, {0, 1e3, ""}), "Multiplies the rate at which it plays."},
        {"repeat", slot(repeat), "Plays from the first key to the last for ever. Otherwise both ends hold."}};
}

void ModelInstance::check(Diagnostics& diagnostics) const {
    if (name.empty() || name.find('/') != std::string::npos)
        diagnostics.error("name", "must not be empty or hold a /, which comes before the name of a node");
}

}  // namespace plume
