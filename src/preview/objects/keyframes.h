#pragma once

/// Editing the keys of values over time. Times are the scene's, in seconds.

#include <vector>

#include "core/fields/fields.h"

namespace plume::preview {

/// Keys that are closer than this are at the same time. It is half a frame at 1000 fps.
inline constexpr double key_tolerance = 5e-4;

/// Whether it is a curve over time.
bool is_keyed(const Value& value);

/// False for what a curve over time cannot stand for: another curve, a pick, or a range of vectors or colours.
bool can_be_keyed(const ValueSlot& slot);

bool has_key_at(const Value& value, double time);

/// Of a range, its middle.
Vec3 value_at(const Value& value, double time);

/// If it is keyed, sets its key at `time`. Otherwise changes the constant, or shifts the range.
void set_value_at(Value& value, double time, const Vec3& wanted);

/// Keys it at `time` with the value that it has then.
void set_key(Value& value, double time);

/// Without its last key it becomes a constant.
void remove_key(Value& value, double time);

// These three take all the keyed values under `settings` together, as a dope sheet's summary does.

/// In order, each once.
std::vector<double> key_times(const Slot& settings);
/// No key passes or replaces another of its curve: then none moves, and it returns false.
bool move_keys(const Slot& settings, double from, double to);
void remove_keys(const Slot& settings, double time);

/// A frame's time, short enough to save.
double key_time_for(double time);

}  // namespace plume::preview
