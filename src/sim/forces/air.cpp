#include "sim/forces/air.h"

#include "geometry/model/animated_surface.h"
#include "sim/air/air_simulation.h"
#include "sim/emitter_filter.h"

namespace plume {
namespace {

class AirField final : public ForceField {
public:
    explicit AirField(const air::VelocitySampler& sampler) : sampler_(sampler) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        static thread_local Column3 velocities;
        static thread_local Column fade_randoms;
        (input.batch.rng() / "fade").uniform(fade_randoms);
        sampler_.sample(input.midpoints, fade_randoms, input.batch.count(), velocities);
        add_scaled(accumulator.air_velocity, strength, velocities, input.batch.count());
    }

private:
    const air::VelocitySampler& sampler_;
};

}  // namespace

Fields AirSource::fields() {
    constexpr Variability over_time = Variability::over_time;
    constexpr Variability per_particle = Variability::any_default_time;
    return {{"position", slot(position, coordinate_limits, over_time), "The centre of its sphere or shape."},
            {"radius", slot(radius, extent_limits, per_particle), "The radius of its sphere."},
            {"velocity", slot(velocity, velocity_limits, over_time),
             "The air in the source is held at this velocity. Left out, it moves freely."},
            {"heat", slot(heat, {-1e6, 1e6, "m/s²"}, per_particle),
             "The upward acceleration of the air that passes through, fading as it cools. Below 0 the air sinks."},
            {"expansion", slot(expansion, {-1e4, 1e4, "1/s"}, per_particle),
             "How many times its own volume of air it gives off each second, for a blast. Below 0 it sucks."},
            {"strength", slot(strength, {0, 1e3, ""}, per_particle),
             "Multiplies all that it gives. At 0 the source is off, and the air moves freely."},
            {"name", slot(name), "For `--set`."},
            {"shape", slot(shape),
             "Any emitter shape, in place of `radius`. One with no inside is a shell about a cell thick."},
            {"rotation", slot(rotation, angle_limits, over_time), "Turns the shape about world X, then Y, then Z."},
            {"particles", slot(particles),
             "The name of an emitter. Each of its particles is a sphere of `radius`, in place of `position`. "
             "Only then may a value be a range, or a curve over anything but time."},
            {"fuel", slot(fuel, fraction_limits, per_particle),
             "With a `volume`: the fuel held in the source. It burns into flame, heat, expansion and soot."},
            {"smoke", slot(smoke, {0, 1e6, "1/m"}, per_particle),
             "With a `volume`: the extinction held in the source. It has no lift without `heat` or `fuel`."},
            {"color", slot(color, per_particle), "The albedo of its smoke, in place of the volume's."},
            {"noise", slot(noise, {0, 2, ""}), "How unevenly its fuel and smoke come out. At 0 they are uniform."},
            {"inherit", slot(inherit, {-100, 100, ""}),
             "The fraction of its own velocity, or of each particle's, that is added to `velocity`."},
            attach.field()};
}

const AnimatedSurface* AirSource::surface() const {
    const auto* model = shape ? std::get_if<ModelSurface>(&*shape) : nullptr;
    return model != nullptr ? model->surface.get() : nullptr;
}

void AirSource::simplify_model() {
    if (const std::optional<Picture> picture = shape ? picture_of(*shape) : std::nullopt; picture && picture->texels)
        shape = picture->to_mesh();
    if (surface() == nullptr || !surface()->rigid_form()) return;
    const auto [mesh, frame] = *surface()->rigid_form();
    // The model's frame would become the attachment, which would wrongly transform these too.
    if (frame && (attach.frame || velocity || position != VectorValue() || rotation != VectorValue())) return;
    const std::string node = std::get<ModelSurface>(*shape).node;
    if (frame) attach = {node, frame};
    shape = MeshShape{.file = {node, mesh}};
}

void AirSource::check(Diagnostics& diagnostics) const {
    if (particles) {
        if (shape) diagnostics.error("shape", "cannot go with `particles`, which are spheres; remove one of them");
        if (!attach.name.empty()) diagnostics.error("attach", "cannot go with `particles`; attach their emitter");
        if (position != VectorValue())
            diagnostics.warn("position", "does nothing with `particles`; move their emitter");
        return;
    }
    const auto require_timed = [&](const char* field, const Value& value) {
        if (value.min == value.max && (!value.curve || value.curve->over == CurveInput::time)) return;
        diagnostics.error(field,
                          "is not a per-particle value without `particles`; it must be a constant or a curve, "
                          R"({"over": "time", "keys": [...]})");
    };
    require_timed("radius", radius);
    require_timed("heat", heat);
    require_timed("expansion", expansion);
    require_timed("strength", strength);
    require_timed("fuel", fuel);
    require_timed("smoke", smoke);
    if (color) require_timed("color", *color);
    if (shape && radius != AirSource().radius)
        diagnostics.warn("radius", "does nothing with a `shape`, which has its own size; remove it");
}

Fields Air::fields() {
    return {{"center", slot(center, coordinate_limits), "The centre of the box."},
            {"size", slot(size, length_limits), "The full extent. It is rounded up to whole cells."},
            {"cell", slot(cell, {1e-4, 1e5, "m"}), "The side of a cell. Half the size costs eight times as much."},
            {"fit", slot(fit, Limits{1e3, 2e7, "cells"}),
             "In place of `center`, `size` and `cell`: a box of this many cells round the sources and their flames."},
            {"sources", list_slot(sources, 0, max_list_items),
             "Regions that blow, heat or expand the air, or hold fuel or smoke."},
            {"cooling", slot(cooling, {0, 1e3, "1/s"}), "Heat falls to 37% in 1/`cooling` seconds."},
            {"vorticity", slot(vorticity, {0, 100, "1/s"}),
             "Vorticity confinement: restores small swirls lost on the grid. At 0 the flow is smooth; at 8 it boils."},
            {"friction", slot(friction, {0, 10, ""}),
             "The drag coefficient of walls. It thickens a flow along a wall and makes it roll."},
            {"fade", slot(fade, {0, 0.5, ""}),
             "The fraction of the box, at each side, over which its effect on particles fades out."},
            {"volume", slot(volume), "Makes the air carry fuel, flame and smoke on a finer grid, and draws them."}};
}

std::unique_ptr<ForceField> Air::create_field(const ForceContext& context) const {
    return std::make_unique<AirField>(context.air->sampler());
}

}  // namespace plume
