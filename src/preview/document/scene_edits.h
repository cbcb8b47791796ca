#pragma once

/// Structural edits to a scene, which take more than setting one slot.

#include "core/fields/fields.h"

namespace plume {
class AssetCache;
struct Scene;
}  // namespace plume

namespace plume::preview {

/// None unless it is an object.
Fields fields_in(const Slot& slot);

/// An object's `name` and its type. Each is empty if it has none.
std::string item_name(const Slot& item);
std::string_view item_type(const Slot& item);
/// An item's path as `--set` takes it: by name if it has one, or else by index.
std::string item_path(const std::string& list_path, const Slot& item, size_t index);

/// `name`, with a new number at its end if an item of the list has it.
std::string unused_name(const ListSlot& list, const std::string& name);

void read_json(const std::string& text, const Slot& slot, AssetCache& assets);

void erase_item(const ListSlot& list, size_t index, AssetCache& assets);
/// Inserts a copy of an item after it.
void duplicate_item(const ListSlot& list, size_t index, AssetCache& assets);
void append_copy(const ListSlot& list, size_t index, AssetCache& assets);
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
