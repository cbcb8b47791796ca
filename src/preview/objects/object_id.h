#pragma once

#include <optional>
#include <string>

#include "core/fields/fields.h"

namespace plume {
struct Scene;
}  // namespace plume

namespace plume::preview {

/// The kinds up to `sun` have no extent in the scene, and are told from the others by this order.
enum class ObjectKind {
    camera,
    camera_target,
    sun,
    hearth,
    effect,
    emitter,
    force,
    source,
    region,
    collider,
    prop,
    lamp,
    model
};

/// Something in a scene's own file that can be selected.
struct ObjectId {
    ObjectKind kind;
    size_t index = 0;   ///< In its list. For a source or a region, that of its force.
    size_t source = 0;  ///< In the air's list.

    bool operator==(const ObjectId&) const = default;
    /// Its index in `list_of`.
    size_t item() const { return kind == ObjectKind::source ? source : index; }
};

/// Its settings, and their path as `--set` takes it. Nothing if the scene has no such object.
struct ObjectSettings {
    Slot slot;
    std::string path;
};

std::optional<ObjectSettings> settings_of(Scene& scene, ObjectId id);

/// The list that holds it, which must exist. Nothing for an object of which there is only one.
std::optional<ListSlot> list_of(Scene& scene, ObjectId id);

}  // namespace plume::preview
