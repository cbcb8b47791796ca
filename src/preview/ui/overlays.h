#pragma once

#include <imgui_internal.h>

#include "preview/outlines.h"

namespace plume::preview {

class Studio;

/// Draws emitter and collider wireframes, and wind arrows, over the image.
class Overlays {
public:
    void draw(const Studio& studio, const ImRect& picture);

private:
    std::shared_ptr<const Scene> scene_;  ///< The scene from which the cached wireframes were built.
    std::vector<Outline> emitters_;
    std::vector<Outline> colliders_;
};

}  // namespace plume::preview
