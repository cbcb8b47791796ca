#pragma once

#include <vector>

#include "scene/scene.h"
#include "splat/appearance.h"

namespace plume {

/// One for each of the scene's emitters, at the scene's detail.
inline std::vector<Appearance> appearances_of(const Scene& scene) {
    std::vector<Appearance> appearances;
    appearances.reserve(scene.emitters.size());
    for (const auto& [emitter, look] : scene.emitters)
        appearances.emplace_back(look, emitter.effective_detail(scene.output.detail));
    return appearances;
}

}  // namespace plume
