#pragma once

#include "core/fields/diagnostics.h"
#include "core/fields/fields.h"

namespace plume {

struct Emitter;
struct Force;
struct Scene;

/// Multiplies each field under `settings` by `factor`, to the power of the metres in its unit. Returns the path of the
/// first that this takes out of its limits, or else an empty one.
std::string scale_lengths(const Slot& settings, double factor);

/// The same for a whole scene, before it is linked. Reports such a field as an error.
void scale_scene(Scene& scene, double factor, Diagnostics& diagnostics);

/// Makes everything in a scene happen `seconds` later, before it is linked.
void delay_scene(Scene& scene, double seconds);

/// Ends the births and the sources of a scene, and of its effects.
void stop_scene(Scene& scene, double time);

/// Keeps the emitters and the sources from doing anything before `time`.
void begin_at(Emitter& emitter, double time);
void begin_at(Force& force, double time);

}  // namespace plume
