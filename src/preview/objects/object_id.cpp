#include "preview/objects/object_id.h"

#include "preview/document/scene_edits.h"
#include "scene/scene.h"

namespace plume::preview {

namespace {

Air* air_at(Scene& scene, size_t force) {
    return force < scene.forces.size() ? std::get_if<Air>(&scene.forces[force].kind) : nullptr;
}

std::optional<ObjectSettings> find_list(Scene& scene, ObjectId id) {
    const auto list = [](auto& items, std::string path) {
        return ObjectSettings{list_slot(items, 0, max_list_items), std::move(path)};
    };
    switch (id.kind) {
        case ObjectKind::effect:
            return list(scene.effects, "effects");
        case ObjectKind::emitter:
            return list(scene.emitters, "emitters");
        case ObjectKind::force:
            return list(scene.forces, "forces");
        case ObjectKind::collider:
            return list(scene.colliders, "colliders");
        case ObjectKind::prop:
            return list(scene.world.props, "world.props");
        case ObjectKind::lamp:
            return list(scene.world.lights.points, "world.lights.points");
        case ObjectKind::model:
            return list(scene.models, "models");
        case ObjectKind::source:
            if (Air* air = air_at(scene, id.index))
                return list(air->sources, fmt::format("forces[{}].sources", id.index));
            return std::nullopt;
        default:
            return std::nullopt;
    }
}

}  // namespace

std::optional<ListSlot> list_of(Scene& scene, ObjectId id) {
    const std::optional<ObjectSettings> list = find_list(scene, id);
    return list ? std::optional(std::get<ListSlot>(list->slot.kind)) : std::nullopt;
}

std::optional<ObjectSettings> settings_of(Scene& scene, ObjectId id) {
    Lights& lights = scene.world.lights;
    if (id.kind == ObjectKind::camera || id.kind == ObjectKind::camera_target) return {{slot(scene.camera), "camera"}};
    if (id.kind == ObjectKind::sun) return {{slot(lights.sun), "world.lights.sun"}};
    if (id.kind == ObjectKind::hearth && lights.hearth) return {{slot(*lights.hearth), "world.lights.hearth"}};
    if (id.kind == ObjectKind::region && id.index < scene.forces.size()) {
        if (std::optional<Region>& region = scene.forces[id.index].region)
            return {{slot(*region), fmt::format("forces[{}].region", id.index)}};
    }

    const std::optional<ObjectSettings> list = find_list(scene, id);
    if (!list || id.item() >= std::get<ListSlot>(list->slot.kind).size()) return std::nullopt;
    const Slot item = std::get<ListSlot>(list->slot.kind).item(id.item());
    return {{item, item_path(list->path, item, id.item())}};
}

}  // namespace plume::preview
