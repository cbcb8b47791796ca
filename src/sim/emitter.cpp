#include "sim/emitter.h"

#include "sim/setup.h"

namespace plume {

Fields Burst::fields() {
    return {{"time", slot(time, {-longest_run, longest_run, "s"}), "When. The particles exist at this time, aged 0."},
            {"count", slot(count, {0, most_particles, ""}), "How many."}};
}

Fields Cone::fields() {
    return {{"direction", slot(direction, direction_limits), "The cone's axis."},
            {"spread", slot(spread, {0, 180, "degrees"}), "The half-angle, so 180 is all round."},
            {"speed", slot(speed, velocity_limits, Varies::at_birth), "At birth."}};
}

Fields Emitter::fields() {
    return {
        {"name", slot(name), "For `affects`, `--set` and the CSV. It also seeds the emitter's random numbers."},
        {"position", slot(position, coordinate_limits, Varies::at_birth), "The middle of the shape."},
        {"shape", slot(shape), "Where particles start, evenly spread."},
        {"rate", slot(rate, {0, 1e9, "1/s"}, Varies::in_time), "Births each second."},
        {"bursts", list_slot(bursts, 0, 100'000), "Births at an instant."},
        {"life", slot(life, {1e-6, 1e9, "s"}, Varies::at_birth), "A particle dies when its age reaches this."},
        {"flicker", slot(flicker), "Shortens lives in patches that come and go, which gives a flame its tongues."},
        {"velocity", either_slot(velocity, velocity_limits, Varies::at_birth), "At birth: a value, or a cone."},
        {"drag", slot(drag, {0, 1e6, "1/s"}), "How quickly a particle takes on the air's velocity."},
        {"response", slot(response, Need::optional), "What contact with a collider does."},
        {"follow_detail", slot(follow_detail), "False keeps count and size whatever the `detail`, as for rockets."}};
}

}  // namespace plume
