#pragma once

#include "core/image/image.h"
#include "core/stopwatch.h"
#include "preview/ui/input_queue.h"
#include "preview/ui/panels/overlays.h"

namespace plume::preview {

/// Lays out the panels around the viewport, and routes keys and drags.
class Layout {
public:
    Layout(EditorState& editor, ImTextureID texture) : editor_(editor), texture_(texture) {}

    /// Builds one UI frame. `key_press` is the key that was just pressed, if any.
    void draw(KeyPress key_press);

    /// The size to render at. It follows a resize only once that has stopped, since each size needs a new renderer.
    Size image_size() const { return image_size_; }
    /// Whether the user is dragging or zooming.
    bool is_interacting() const;

private:
    /// Returns the area that is left for the viewport.
    ImRect show_panels();
    void show_viewport(const ImRect& area);
    void handle_camera_input(const ImRect& image_rect);
    void debounce_resize(Size size);

    EditorState& editor_;
    ImTextureID texture_;
    Overlays overlays_;
    Size image_size_;
    Size pending_size_;
    Stopwatch since_resize_;
    std::optional<Stopwatch> since_zoom_;
};

}  // namespace plume::preview
