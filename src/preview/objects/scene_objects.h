#pragma once

#include <functional>
#include <map>
#include <memory>

#include "geometry/model/rig.h"
#include "preview/objects/object_id.h"
#include "preview/objects/wireframe.h"

namespace plume::preview {

/// One thing in a loaded scene, as the outline lists it and the viewport draws and picks it.
struct SceneObject {
    ObjectKind kind;
    /// What a click selects. For a part of an effect, or one of its later copies, that is the effect.
    ObjectId id;
    bool is_part = false;
    std::string name;
    std::string_view type;

    std::function<Pose(double time)> pose_at;
    std::optional<Vec3> anchor;  ///< Where its marker is, in its local space. Empty if it has no one place.
    std::shared_ptr<const Wireframe> wireframe;
    bool is_solid = false;  ///< Whether a click anywhere in its bounds picks it.
    std::shared_ptr<const Rig> rig;

    std::optional<Vec3> position_at(double time) const {
        return anchor ? std::optional(pose_at(time).to_world(*anchor)) : std::nullopt;
    }
};

/// Lists a scene's objects, and keeps the wireframes of meshes from one edit to the next.
class SceneObjects {
public:
    /// `authored` is `loaded` as its file has it. `assets_version` changes when meshes are read again.
    void update(const Scene& loaded, const Scene& authored, int assets_version);

    /// In the outline's order.
    std::span<const SceneObject> all() const { return objects_; }
    /// Null if there is none.
    const SceneObject* find(ObjectId id) const;
    /// With an effect's parts.
    Bounds bounds_of(ObjectId id, double time) const;

    using WireframeCache = std::map<std::string, std::shared_ptr<const Wireframe>>;

private:
    std::vector<SceneObject> objects_;
    WireframeCache wireframes_;
    int assets_version_ = 0;
};

/// The index in `loaded.effects` of the first copy of one of the file's own.
size_t first_copy_of(const Scene& authored, size_t effect);

}  // namespace plume::preview
