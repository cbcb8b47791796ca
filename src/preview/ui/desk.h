#pragma once

#include "core/image.h"
#include "core/stopwatch.h"
#include "preview/ui/input.h"
#include "preview/ui/overlays.h"

namespace plume::preview {

/// Lays out the panels around the viewport, and routes keys and drags.
class Desk {
public:
    Desk(Studio& studio, ImTextureID picture) : studio_(studio), picture_(picture) {}

    /// Builds one UI frame. `key_press` is the key that was just pressed, if any.
    void lay_out(Chord chord);

    /// The size to render at. It follows a resize only once that has stopped, since each size needs a new renderer.
    Size picture_size() const { return picture_size_; }
    /// Whether the user is dragging or zooming.
    bool is_adjusting() const;

private:
    /// Returns the area that is left for the viewport.
    ImRect show_panels();
    void show_stage(const ImRect& area);
    void steer(const ImRect& picture);
    void follow_size(Size size);

    Studio& studio_;
    ImTextureID picture_;
    Overlays overlays_;
    Size picture_size_;
    Size wanted_size_;
    Stopwatch since_resize_;
    std::optional<Stopwatch> since_zoom_;
};

}  // namespace plume::preview
