#pragma once

#include "preview/ui/inspector/value_editor.h"

namespace plume {
class AssetCache;
}

namespace plume::preview {

/// Generates inspector rows from field declarations. It names no force or shape, so a new field needs no code here.
class SlotEditor {
public:
    SlotEditor(AssetCache& assets, std::vector<std::string> emitter_list, SceneTime scene_time)
        : assets_(assets), emitter_list_(std::move(emitter_list)), scene_time_(scene_time) {}

    bool has_changed = false;

    void edit(const Field& field, const std::string& parent_path);
    /// Draws a row for each field. Absent ones are listed at the end, as chips that add them.
    void edit_fields(const Fields& fields, const std::string& path);
    /// Draws all of an object's rows, with its type first.
    void edit_members(const ObjectSlot& object, const std::string& path);
    /// Draws the rows, at any depth, whose path contains all of `words`. Returns how many there are.
    size_t edit_matches(const Slot& slot, const std::string& path, const std::vector<std::string>& words);

private:
    void edit(const Slot& slot, RowLabel row);
    void edit_leaf(const Slot& slot, RowLabel row);
    /// Both return whether the type changed.
    bool edit_type(const ObjectSlot& object);
    bool edit_type_row(const ObjectSlot& object, const std::string& path);
    void edit_object(const ObjectSlot& object, const RowLabel& row);
    void edit_list(const ListSlot& list, const RowLabel& row);
    void edit_items(const ListSlot& list, const RowLabel& row);
    void edit_affects(const ListSlot& list, const RowLabel& row);
    void add(const Field& field);

    AssetCache& assets_;
    std::vector<std::string> emitter_list_;  ///< The emitters' names, which `affects` offers.
    SceneTime scene_time_;
};

}  // namespace plume::preview
