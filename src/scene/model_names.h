#pragma once

#include <map>
#include <span>

#include "geometry/model/animated_surface.h"

namespace plume {

/// Looks up `shot` and `shot/Ball` among a scene's models. Equal names share their frame and their surface.
class ModelNames {
public:
    struct Node {
        std::shared_ptr<const Rig> rig;
        int index;
    };

    /// Reports repeated names and unknown animations. `posed_items` counts the nodes and triangles that are posed,
    /// towards a limit. Both references must outlive it.
    ModelNames(std::span<const ModelInstance> models, size_t& posed_items, Diagnostics& diagnostics);

    std::vector<std::string_view> names() const;
    /// Whether the part before any slash is a model's name.
    bool has_model(std::string_view name) const;
    /// These report an error at `path`, and return nothing, if the name does not lead to what they look for.
    std::optional<Node> node(const std::string& name, const std::string& path) const;
    std::shared_ptr<const MovingFrame> frame(const std::string& name, const std::string& path);
    std::shared_ptr<const AnimatedSurface> surface(const std::string& name, const std::string& path);

private:
    /// Reports an error and returns false past the limit.
    bool spend(size_t items, const std::string& path);

    size_t& posed_items_;
    Diagnostics& diagnostics_;
    std::map<std::string, std::shared_ptr<const Rig>, std::less<>> rigs_;  ///< Null for a model that is unusable.
    std::map<std::string, std::shared_ptr<const MovingFrame>> frames_;
    std::map<std::string, std::shared_ptr<const AnimatedSurface>> surfaces_;
};

}  // namespace plume
