#pragma once

/// Structural edits to a scene, which take more than setting one slot.

#include "core/fields/fields.h"

namespace plume {
class AssetCache;
struct Scene;
}  // namespace plume

namespace plume::preview {

void erase_item(const ListSlot& list, size_t index, AssetCache& assets);
/// Inserts a copy of an item after it.
void duplicate_item(const ListSlot& list, size_t index, AssetCache& assets);
/// Appends an item with default values. In a list of points, it continues from the last one.
void append_item(const ListSlot& list);
/// Changes an object's type, and initializes it.
void set_type(const ObjectSlot& object, size_t type);
/// Gives a new slot values that make it valid and visible, where they can be guessed.
void initialize_slot(const Slot& slot);

/// For a list of strings.
std::vector<std::string> get_strings(const ListSlot& list);
void set_strings(const ListSlot& list, const std::vector<std::string>& texts);

/// Call after an edit that added, removed or renamed one emitter. Keeps names unique and updates references to them.
/// An emitter that was added with only its defaults gets a rate, a velocity and a size, so that it is visible.
void fix_up_emitters(const std::vector<std::string>& names_before, Scene& scene);
std::vector<std::string> emitter_names(const Scene& scene);

}  // namespace plume::preview
