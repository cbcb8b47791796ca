#pragma once

#include "preview/ui/input_queue.h"
#include "preview/ui/panels/gallery.h"
#include "preview/ui/viewport/viewport.h"

namespace plume::preview {

/// Lays out the panels around the viewport, and routes keys.
class Layout {
public:
    explicit Layout(EditorState& editor) : editor_(editor), viewport_(editor) {}

    /// Builds one UI frame. `key_press` is the key that was just pressed, if any.
    void draw(ImTextureID frame, KeyPress key_press);

    Size image_size() const { return viewport_.image_size(); }

    /// Whether the user is dragging or zooming.
    bool is_interacting() const { return is_dragging() || viewport_.is_zooming(); }

private:
    /// Returns the area that is left for the viewport.
    ImRect show_panels();

    EditorState& editor_;
    Viewport viewport_;
    Gallery gallery_;
};

}  // namespace plume::preview
