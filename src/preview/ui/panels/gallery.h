#pragma once

#include <imgui.h>

#include "preview/editor/editor_state.h"
#include "preview/ui/input_queue.h"

namespace plume::preview {

/// The dialog from which the library's effects, and plain objects, are added.
class Gallery {
public:
    void show(EditorState& editor, KeyPress key_press);

private:
    struct Tile {
        std::string name;
        std::string description;
        std::optional<ImTextureID> thumbnail;
    };

    void load_tiles();
    /// Returns whether it was clicked.
    static bool show_tile(const Tile& tile, float width);

    std::vector<Tile> tiles_;  ///< Loaded when it is first shown.
};

}  // namespace plume::preview
