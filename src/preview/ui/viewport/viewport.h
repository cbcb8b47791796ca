#pragma once

#include "core/stopwatch.h"
#include "preview/editor/object_commands.h"
#include "preview/objects/picking.h"
#include "preview/ui/viewport/painter.h"

namespace plume::preview {

/// The image with its overlays and gizmo, and what the mouse does in it.
class Viewport {
public:
    explicit Viewport(EditorState& editor) : editor_(editor) {}

    void show(ImTextureID texture, const ImRect& area);

    /// The size to render at. It follows a resize only once that has stopped, since each size needs a new renderer.
    Size image_size() const { return image_size_; }
    bool is_zooming() const;

    bool is_dragging_object() const { return drag_.has_value(); }
    void cancel_drag();

private:
    bool has_marker(const SceneObject& object) const;
    std::vector<Pick> pick(const Painter& painter, double time);
    void draw_near_markers(const Painter& painter, double time);
    void press(const Painter& painter, const Handle* handle, std::span<const Pick> picks);
    void click(std::span<const Pick> picks);
    void edit(const Painter& painter, bool is_hovered);
    void move_camera(const ImRect& image_rect);
    void debounce_resize(Size size);

    EditorState& editor_;
    std::optional<ObjectDrag> drag_;
    std::optional<ObjectId> selection_before_press_;
    bool has_dragged_ = false;  ///< Since the last press.

    Size image_size_;
    Size pending_size_;
    Stopwatch since_resize_;
    std::optional<Stopwatch> since_zoom_;
};

/// Whether a button is held on any widget, and the mouse has moved since.
bool is_dragging();

}  // namespace plume::preview
