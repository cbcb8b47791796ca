#pragma once

#include "preview/ui/value_editor.h"

namespace plume {
class Assets;
}

namespace plume::preview {

/// Generates inspector rows from field declarations. It names no force or shape, so a new field needs no code here.
class SlotEditor {
public:
    SlotEditor(Assets& assets, std::vector<std::string> emitters, Timing timing)
        : assets_(assets), emitters_(std::move(emitters)), timing_(timing) {}

    bool has_changed = false;

    void edit(const Field& field, const std::string& parent_path);
    /// Draws a row for each field. Absent ones are listed at the end, as chips that add them.
    void edit_all(const Fields& fields, const std::string& path);
    /// Draws all of an object's rows, with its type first.
    void edit_inside(const ObjectSlot& object, const std::string& path);
    /// Draws the rows, at any depth, whose path contains all of `words`. Returns how many there are.
    size_t edit_matches(const Slot& slot, const std::string& path, const std::vector<std::string>& words);

private:
    void edit(const Slot& slot, Caption caption);
    void edit_plain(const Slot& slot, Caption caption);
    /// Both return whether the type changed.
    bool edit_type(const ObjectSlot& object);
    bool edit_type_row(const ObjectSlot& object, const std::string& path);
    void edit_object(const ObjectSlot& object, const Caption& caption);
    void edit_list(const ListSlot& list, const Caption& caption);
    void edit_items(const ListSlot& list, const Caption& caption);
    void edit_affects(const ListSlot& list, const Caption& caption);
    void add(const Field& field);

    Assets& assets_;
    std::vector<std::string> emitters_;  ///< The emitters' names, which `affects` offers.
    Timing timing_;
};

/// An object's `name` and its type. Each is empty if it has none.
std::string name_of(const Slot& item);
std::string_view type_of(const Slot& item);
/// An item's path as `--set` takes it: by name if it has one, or else by index.
std::string path_of_item(const std::string& list_path, const Slot& item, size_t index);

}  // namespace plume::preview
