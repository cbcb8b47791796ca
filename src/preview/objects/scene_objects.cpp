#include "preview/objects/scene_objects.h"

#include "geometry/model/animated_surface.h"
#include "scene/scene.h"
#include "scene/write.h"
#include "stage/view.h"

namespace plume::preview {

namespace {

/// Collapses a random range to its midpoint.
VectorValue range_midpoint(VectorValue value) {
    value.min = value.max = 0.5 * (value.min + value.max);
    return value;
}

template <class Variant>
std::string_view type_of(const Variant& variant) {
    return std::visit([](const auto& settings) { return settings.type; }, variant);
}

class ObjectLister {
public:
    ObjectLister(const Scene& loaded, const Scene& authored, SceneObjects::WireframeCache old_wireframes)
        : scene_(loaded),
          authored_(authored),
          view_(loaded.camera, loaded.output.size, 0),
          old_wireframes_(std::move(old_wireframes)) {
        std::vector<ModelInstance> models = loaded.models;
        models_key_ = to_json_text(list_slot(models, 0, max_list_items));
        add_camera();
        add_effects();
        for (size_t index = 0; index < scene_.emitters.size(); ++index) add_emitter(index);
        for (size_t index = 0; index < scene_.forces.size(); ++index) add_force(index);
        add_solids();
        for (size_t index = 0; index < scene_.models.size(); ++index) add_model(index);
        add_lights();
    }

    std::vector<SceneObject> objects;
    SceneObjects::WireframeCache wireframes;

private:
    /// `own_count` is the length of its list in the file. The items after those came with effects.
    SceneObject& add(ObjectId id, size_t own_count, std::string name, std::string_view type,
                     const RigidMotion& motion) {
        const auto transform = std::make_shared<const AnimatedTransform>(motion);
        SceneObject& object =
            objects.emplace_back(SceneObject{.kind = id.kind,
                                             .id = id,
                                             .is_part = id.index >= own_count,
                                             .name = std::move(name),
                                             .type = type,
                                             .pose_at = [transform](double time) { return transform->at(time); },
                                             .anchor = Vec3(0.0),
                                             .wireframe = std::make_shared<const Wireframe>()});
        if (object.is_part) object.id = effect_nearest(motion.attach.at(0).translation);
        return object;
    }

    /// A part is attached to its effect's frame, or to one within it.
    ObjectId effect_nearest(const Vec3& origin) const {
        if (effect_origins_.empty()) return {ObjectKind::effect};
        return std::ranges::min(effect_origins_, {},
                                [&](const auto& effect) { return glm::distance(effect.second, origin); })
            .first;
    }

    static void draw(SceneObject& object, const std::function<void(Wireframe&)>& build) {
        Wireframe wireframe;
        build(wireframe);
        object.wireframe = std::make_shared<const Wireframe>(std::move(wireframe));
    }

    /// The same, unless an earlier scene had a shape with these settings.
    template <class Settings>
    void draw_cached(SceneObject& object, Settings settings, const std::function<void(Wireframe&)>& build) {
        std::string key = to_json_text(slot(settings));
        key += fmt::format("{}{}", object.type, key.find(R"("model")") != std::string::npos ? models_key_ : "");
        wireframes.insert(old_wireframes_.extract(key));
        if (!wireframes.contains(key)) draw(object, build);
        object.wireframe = wireframes.try_emplace(key, object.wireframe).first->second;
    }

    void draw_shape(SceneObject& object, const Shape& shape) {
        draw_cached(object, shape, [&](Wireframe& wireframe) { wireframe.add_shape(shape); });
        if (std::holds_alternative<ModelSurface>(shape)) object.anchor.reset();
    }

    void add_camera() {
        const Camera& camera = scene_.camera;
        add({ObjectKind::camera}, 1, "camera", "", {}).pose_at = [camera](double time) {
            return Pose{.translation = View(camera, {1, 1}, time).eye};
        };
        if (!camera.node) add({ObjectKind::camera_target}, 1, "target", "", {.offset = camera.target});
    }

    void add_effects() {
        for (size_t index = 0; index < authored_.effects.size(); ++index) {
            const size_t first = first_copy_of(authored_, index);
            for (size_t copy = first; copy < std::min(first_copy_of(authored_, index + 1), scene_.effects.size());
                 ++copy) {
                SceneObject& object = add({ObjectKind::effect, index}, index + 1, authored_.effects[index].name,
                                          "effect", scene_.effects[copy].motion);
                object.is_part = copy > first;
                effect_origins_.emplace_back(object.id, object.pose_at(0).translation);
            }
        }
    }

    void add_emitter(size_t index) {
        const Emitter& emitter = scene_.emitters[index].emitter;
        SceneObject& object =
            add({ObjectKind::emitter, index}, authored_.emitters.size(), emitter.name, "emitter",
                {range_midpoint(emitter.position), range_midpoint(emitter.rotation), Vec3(0.0), emitter.attach});
        // These are born at other particles, or in a flame.
        if (emitter.parent || emitter.in_flame) return object.anchor.reset();
        draw_shape(object, emitter.shape);
    }

    void draw_force(SceneObject& object, const Force& force) {
        const double reach = 0.2 * view_.height_at(view_.target_depth);
        object.anchor.reset();
        std::visit(
            [&]<class Kind>(const Kind& kind) {
                if constexpr (requires { kind.center; }) object.anchor = kind.center;
                if constexpr (std::is_same_v<Kind, Path>) object.anchor = kind.points.front();
                draw(object, [&](Wireframe& wireframe) {
                    if constexpr (std::is_same_v<Kind, Air>)
                        wireframe.add_box({kind.center - 0.5 * kind.size, kind.center + 0.5 * kind.size});
                    if constexpr (std::is_same_v<Kind, Attractor>) wireframe.add_sphere(kind.center, kind.radius);
                    if constexpr (std::is_same_v<Kind, Vortex>)
                        wireframe.add_circle(kind.center, glm::normalize(kind.axis), kind.radius);
                    if constexpr (std::is_same_v<Kind, Path>) wireframe.add_polyline(kind.points);
                    if constexpr (requires { kind.axis; })
                        wireframe.add_arrow(kind.center, kind.center + reach * glm::normalize(kind.axis));
                });
            },
            force.kind);

        // A steady force has no place, and is shown where the camera looks.
        const auto* wind = std::get_if<Wind>(&force.kind);
        const auto* gravity = std::get_if<Gravity>(&force.kind);
        if ((wind == nullptr && gravity == nullptr) || object.is_part) return;
        const Vec3 start = object.pose_at(0).to_local(focus());
        const Vec3 direction = normalize_or(wind != nullptr ? wind->velocity : gravity->acceleration, Vec3(0.0));
        draw(object, [&](Wireframe& wireframe) { wireframe.add_arrow(start, start + reach * direction); });
        object.anchor = start + reach * direction;
    }

    void add_force(size_t index) {
        const Force& force = scene_.forces[index];
        const size_t own = authored_.forces.size();
        const auto* goal = std::get_if<Goal>(&force.kind);
        SceneObject& object = add({ObjectKind::force, index}, own, force.name, type_of(force.kind),
                                  goal != nullptr ? RigidMotion{goal->position, goal->rotation, Vec3(0.0), force.attach}
                                                  : RigidMotion{.attach = force.attach});
        goal != nullptr ? draw_shape(object, goal->shape) : draw_force(object, force);

        if (const std::optional<Region>& region = force.region) {
            const Attachment& attach = region->attach.frame ? region->attach : force.attach;
            draw(add({ObjectKind::region, index}, own, "", "region", {.offset = region->center, .attach = attach}),
                 [&](Wireframe& wireframe) {
                     const Vec3 half_size = 0.5 * region->size.value_or(Vec3(0.0)) + region->radius.value_or(0);
                     region->size ? wireframe.add_box({-half_size, half_size})
                                  : wireframe.add_sphere(Vec3(0.0), half_size.x);
                 });
        }

        const auto* air = std::get_if<Air>(&force.kind);
        for (size_t number = 0; air != nullptr && number < air->sources.size(); ++number) {
            const AirSource& source = air->sources[number];
            SceneObject& item = add({ObjectKind::source, index, number}, own, source.name, "source",
                                    {source.position, source.rotation, Vec3(0.0), source.attach});
            if (source.particles) {
                item.anchor.reset();
            } else if (source.shape) {
                draw_shape(item, *source.shape);
            } else {
                draw(item,
                     [&](Wireframe& wireframe) { wireframe.add_sphere(Vec3(0.0), source.radius.bounds().max.x); });
            }
        }
    }

    template <class Geometry>
    void draw_solid(SceneObject& object, const Geometry& geometry, Wireframe& wireframe) const {
        if constexpr (std::is_same_v<Geometry, Sphere>) {
            wireframe.add_sphere(geometry.center, geometry.radius);
        } else if constexpr (std::is_same_v<Geometry, Rock>) {
            wireframe.add_faces(geometry.facets(1));
        } else if constexpr (std::is_same_v<Geometry, VolumeProp>) {
            wireframe.add_box(geometry.bounds());
        } else if constexpr (std::is_same_v<Geometry, Mesh>) {
            wireframe.add_faces(geometry.unshaded_facets());
        } else {
            wireframe.add_faces(geometry.facets());
        }
        if constexpr (std::is_same_v<Geometry, Plane>) {
            if (!geometry.size)
                wireframe.add_grid(geometry, object.pose_at(0).to_local(focus()), view_.height_at(view_.target_depth));
        }
    }

    /// `written` is the geometry as the scene has it, and `drawn` may be a rigid model's mesh in its place.
    template <class Variant>
    void place_solid(SceneObject& object, const Variant& written, const Variant& drawn) {
        draw_cached(object, written, [&](Wireframe& wireframe) {
            std::visit([&](const auto& geometry) { draw_solid(object, geometry, wireframe); }, drawn);
        });
        object.is_solid = true;
        std::visit(
            [&]<class Geometry>(const Geometry& geometry) {
                object.anchor = object.wireframe->bounds.center();
                if constexpr (requires { geometry.center; }) object.anchor = geometry.center;
                if constexpr (requires { geometry.position; }) object.anchor = geometry.position;
                if constexpr (std::is_same_v<Geometry, Plane>) object.is_solid = geometry.size.has_value();
                if constexpr (std::is_same_v<Geometry, Rock>) object.is_solid = geometry.count == 1;
                if constexpr (std::is_same_v<Geometry, ModelSurface>) {  // a click picks the model itself
                    object.anchor.reset();
                    object.is_solid = false;
                }
            },
            written);
    }

    void add_solids() {
        for (size_t index = 0; index < scene_.colliders.size(); ++index) {
            const Collider& written = scene_.colliders[index].collider;
            Collider collider = written;
            collider.simplify_model();
            place_solid(add({ObjectKind::collider, index}, authored_.colliders.size(), written.name,
                            type_of(written.geometry), collider.motion),
                        written.geometry, collider.geometry);
        }
        for (size_t index = 0; const Prop& prop : scene_.world.props) {
            SceneObject& object = add({ObjectKind::prop, index++}, authored_.world.props.size(), prop.name,
                                      type_of(prop.geometry), prop.motion);
            prop.surface() != nullptr ? object.anchor.reset() : place_solid(object, prop.geometry, prop.geometry);
        }
    }

    void add_model(size_t index) {
        const ModelInstance& model = scene_.models[index];
        SceneObject& object = add({ObjectKind::model, index}, authored_.models.size(), model.name, "model",
                                  {model.position, model.rotation});
        object.rig = std::make_shared<const Rig>(model);
        object.is_solid = !object.is_part;

        ModelInstance unplaced = model;
        unplaced.position = unplaced.rotation = VectorValue();
        draw_cached(object, unplaced, [&](Wireframe& wireframe) {
            wireframe.add_box(AnimatedSurface(std::make_shared<const Rig>(unplaced), Model::root).bounds());
        });
    }

    void add_lights() {
        const Lights& lights = scene_.world.lights;
        const Vec3 sun = focus() + 0.35 * view_.height_at(view_.target_depth) * lights.sun.unit_direction();
        draw(add({ObjectKind::sun}, 1, "sun", "", {.offset = sun}),
             [&](Wireframe& wireframe) { wireframe.add_arrow(Vec3(0.0), 0.5 * (focus() - sun)); });

        const auto add_light = [&](ObjectId id, size_t own_count, std::string_view type, const auto& light) {
            draw(add(id, own_count, "", type, {.offset = light.position, .attach = light.attach}),
                 [&](Wireframe& wireframe) { wireframe.add_sphere(Vec3(0.0), light.radius); });
        };
        for (size_t index = 0; const PointLight& lamp : lights.points)
            add_light({ObjectKind::lamp, index++}, authored_.world.lights.points.size(), "lamp", lamp);
        if (lights.hearth) add_light({ObjectKind::hearth}, 1, "hearth", *lights.hearth);
    }

    Vec3 focus() const { return view_.target(); }

    const Scene& scene_;
    const Scene& authored_;
    View view_;
    SceneObjects::WireframeCache old_wireframes_;
    std::string models_key_;
    std::vector<std::pair<ObjectId, Vec3>> effect_origins_;
};

}  // namespace

size_t first_copy_of(const Scene& authored, size_t effect) {
    size_t first = 0;
    for (const Effect& earlier : std::span(authored.effects).first(effect)) first += earlier.count.value_or(1);
    return first;
}

void SceneObjects::update(const Scene& loaded, const Scene& authored, int assets_version) {
    if (std::exchange(assets_version_, assets_version) != assets_version) wireframes_.clear();
    ObjectLister lister(loaded, authored, std::move(wireframes_));
    objects_ = std::move(lister.objects);
    wireframes_ = std::move(lister.wireframes);
}

const SceneObject* SceneObjects::find(ObjectId id) const {
    const auto found =
        std::ranges::find_if(objects_, [&](const SceneObject& object) { return object.id == id && !object.is_part; });
    return found != objects_.end() ? &*found : nullptr;
}

Bounds SceneObjects::bounds_of(ObjectId id, double time) const {
    Bounds bounds;
    for (const SceneObject& object : objects_) {
        if (object.id != id || (object.is_part && object.kind == ObjectKind::force && object.type != Air::type))
            continue;
        if (const std::optional<Vec3> position = object.position_at(time)) bounds.grow(*position);
        if (!object.wireframe->bounds.empty())
            bounds.grow(transformed_bounds(object.wireframe->bounds, object.pose_at(time)));
    }
    return bounds;
}

}  // namespace plume::preview
