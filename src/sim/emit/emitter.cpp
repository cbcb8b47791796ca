#include "sim/emit/emitter.h"

#include <fmt/core.h>

#include "core/math/spline.h"
#include "geometry/model/animated_surface.h"
#include "sim/simulation_setup.h"

namespace plume {
namespace {

constexpr Limits birth_time_limits{-max_duration, max_duration, "s"};
constexpr Limits life_limits{1e-6, 1e9, "s"};

}  // namespace

Fields Burst::fields() {
    return {
        {"time", slot(time, birth_time_limits), "When it fires. The particles exist at this time, aged 0."},
        {"count", slot(count, {0, max_particles, ""}), "The number of particles."},
        {"every", slot(every, Limits{1e-3, max_duration, "s"}), "Repeats it at this interval."},
        {"times", slot(times, Limits{1, 1e9, ""}), "How many times it fires in all. Left out, `every` has no end."}};
}

void Burst::check(Diagnostics& diagnostics) const {
    if (times && !every) diagnostics.error("times", "needs `every`, the seconds from one burst to the next");
}

Fields VelocityCone::fields() {
    return {{"direction", slot(direction, direction_limits), "The cone's axis."},
            {"spread", slot(spread, {0, 180, "degrees"}), "The half-angle, so 180 is every direction."},
            {"speed", slot(speed, velocity_limits, Variability::at_birth), "The speed at birth."},
            {"hollow", slot(hollow, {0, 180, "degrees"}), "The half-angle of an inner cone that is left empty."},
            {"along_normal", slot(along_normal),
             "Aligns the Y of `direction` with the shape's normal: out of a sphere, a cone, a ring or a mesh. Its Z "
             "then points uphill."}};
}

void VelocityCone::check(Diagnostics& diagnostics) const {
    diagnostics.require_direction("direction", direction);
    if (hollow > spread) diagnostics.error("hollow", fmt::format("is more than the `spread` of {}; lower it", spread));
}

Fields Emitter::fields() {
    constexpr Variability at_birth = Variability::at_birth;
    return {
        {"name", slot(name), "For `affects`, `--set` and the CSV. It also seeds the emitter's random numbers."},
        {"position", slot(position, coordinate_limits, at_birth),
         "The centre of the shape. For a child it is relative to the parent particle."},
        {"rotation", slot(rotation, angle_limits, at_birth),
         "Rotates the shape and the velocity about X, then Y, then Z."},
        {"shape", slot(shape), "Where particles start, uniformly distributed."},
        {"rate", slot(rate, {0, 1e9, "1/s"}, Variability::over_time), "Births each second."},
        {"bursts", list_slot(bursts, 0, 100'000), "Births at an instant."},
        {"population", slot(population, Limits{0, max_particles, ""}),
         "In place of `rate` and `bursts`: keeps this many alive, by replacing each death at once."},
        {"fill_time", slot(fill_time, {0, max_duration, "s"}),
         "The `population` is first born over this time, so that it does not move as one sheet."},
        {"parent", slot(parent), "In place of `rate` and `bursts`: particles are born from those of another emitter."},
        {"start", slot(start, birth_time_limits), "Nothing is born before this time."},
        {"stop", slot(stop, birth_time_limits), "Nothing is born after this time."},
        {"life", slot(life, life_limits, at_birth), "A particle dies when its age reaches this."},
        {"travel", slot(travel, life_limits, at_birth),
         "At this age a particle stops for the rest of its life, as the tip of a plant does."},
        {"flicker", slot(flicker), "Shortens lives in patches that come and go, which gives a flame its tongues."},
        {"wipe", slot(wipe), "A front that crosses the shape, and releases the particles or lets them be born."},
        {"velocity", either_slot(velocity, velocity_limits, at_birth), "The velocity at birth: a value, or a cone."},
        {"inherit", slot(inherit, {-100, 100, ""}),
         "The fraction of the emitter's own velocity, of a model's surface's and of the parent's, that is added at "
         "birth."},
        {"drag", slot(drag, {0, 1e6, "1/s"}), "How quickly a particle takes on the air's velocity."},
        {"response", slot(response, Presence::optional), "What contact with a collider does."},
        {"wrap", slot(wrap), "A periodic box: what leaves one side comes in at the other."},
        {"follow_detail", slot(follow_detail), "False keeps count and size whatever the `detail`, as for rockets."},
        {"in_flame", slot(in_flame),
         "The name of an `air` with a `volume`. Particles are born in its flames, and only while something burns."},
        attach.field()};
}

VectorValue Emitter::world_path() const {
    const auto* model = std::get_if<ModelSurface>(&shape);
    const AnimatedSurface* surface = model != nullptr ? model->surface.get() : nullptr;
    if (!attach.frame && surface == nullptr) return position;
    Value mean = position;
    mean.min = mean.max = 0.5 * (mean.min + mean.max);
    const Spline own(mean);
    const Spline center(surface != nullptr ? surface->center_path() : VectorValue());
    TimeRange range = attach.active_range();
    range.grow(position);
    if (surface != nullptr) range.grow(surface->active_range());
    VectorValue path(Vec3(1.0));
    path.curve = {.over = CurveInput::time};
    for (const double time : range.samples(96))
        path.curve->keys.push_back({time, attach.at(time).to_world(own.at(time) + center.at(time))});
    return path;
}

void Emitter::check(Diagnostics& diagnostics) const {
    const bool is_scheduled = rate.bounds().max.x > 0 || !bursts.empty();
    const char* schedule = bursts.empty() ? "rate" : "bursts";
    if (parent && (is_scheduled || population)) {
        diagnostics.error(population ? "population" : schedule,
                          "cannot go with a `parent`; say how many are born in `parent.count` or `parent.rate`");
    } else if (population && is_scheduled) {
        diagnostics.error(schedule, "cannot go with a `population`, which makes its own births; keep one of them");
    }
    // The cost of finding a birth time is quadratic in the number of repeating bursts.
    constexpr int64_t max_repeating_bursts = 64;
    const int64_t repeating = std::ranges::count_if(bursts, [](const Burst& burst) { return burst.every.has_value(); });
    if (repeating > max_repeating_bursts) {
        diagnostics.error("bursts", fmt::format("has {} that repeat, and the limit is {}; split them among emitters",
                                                repeating, max_repeating_bursts));
    }
    if (in_flame && (parent || population)) {
        diagnostics.error("in_flame",
                          fmt::format("cannot go with a `{}`; give the emitter a `rate` or `bursts` instead",
                                      parent ? "parent" : "population"));
    }
    if (!attach.name.empty() && (parent || in_flame)) {
        diagnostics.error("attach", fmt::format("cannot go with `{}`, which says where particles are born; keep one",
                                                parent ? "parent" : "in_flame"));
    }
    if (wipe && population) diagnostics.error("wipe", "cannot go with a `population`; use a burst or a `rate`");
    if (fill_time > 0 && !population) diagnostics.error("fill_time", "needs a `population`");
    if (start && stop && *stop < *start) {
        diagnostics.error("stop", fmt::format("is before the `start` at {} s; make it later", *start));
    }
}

}  // namespace plume
