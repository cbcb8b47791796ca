#pragma once

#include <imgui_internal.h>

#include "preview/editor/wireframe.h"

namespace plume::preview {

class EditorState;

/// Draws emitter and collider wireframes, and wind arrows, over the image.
class Overlays {
public:
    void draw(const EditorState& editor, const ImRect& image_rect);

private:
    std::shared_ptr<const Scene> scene_;  ///< The scene from which the cached wireframes were built.
    std::vector<Wireframe> emitters_;
    std::vector<Wireframe> colliders_;
};

}  // namespace plume::preview
