#include "scene/link.h"

#include <fmt/format.h>

#include <numbers>

#include "scene/json/json_path.h"
#include "scene/model_names.h"
#include "scene/scene.h"
#include "scene/text.h"

namespace plume {
namespace {

/// The nodes at or below `found` that have the `member`, which is its camera or its light.
template <class Member>
std::vector<int> nodes_with(const ModelNames::Node& found, Member ModelNode::*member) {
    const Model& model = found.rig->model();
    std::vector<int> nodes;
    for (int index = std::max(found.index, 0), end = model.subtree_end(found.index); index < end; ++index) {
        if (model.nodes[index].*member && (model.nodes[index].is_visible || index == found.index))
            nodes.push_back(index);
    }
    return nodes;
}

class SceneLinker {
public:
    SceneLinker(Scene& scene, LinkCache& cache, Diagnostics& diagnostics)
        : scene_(scene),
          diagnostics_(diagnostics),
          pictures_(cache.pictures),
          models_(scene.models, cache.posed_items, diagnostics) {
        for (size_t index = 0; index < scene.colliders.size(); ++index) {
            Collider& collider = scene.colliders[index].collider;
            bodies_.push_back({collider.name, index_path("colliders", index), &collider.motion});
            link_surface(collider.geometry, bodies_.back().path);
        }
        for (size_t index = 0; index < scene.world.props.size(); ++index) {
            Prop& prop = scene.world.props[index];
            bodies_.push_back({prop.name, index_path("world.props", index), &prop.motion});
            link_surface(prop.geometry, bodies_.back().path);
        }
    }

    void link() {
        for (Body& body : bodies_) link_body(body);
        for (size_t index = 0; index < scene_.emitters.size(); ++index) {
            Emitter& emitter = scene_.emitters[index].emitter;
            link_attachment(emitter.attach, index_path("emitters", index));
            link_surface(emitter.shape, index_path("emitters", index) + ".shape");
        }
        for (size_t index = 0; index < scene_.forces.size(); ++index)
            link_force(scene_.forces[index], index_path("forces", index));
        for (size_t index = 0; index < scene_.effects.size(); ++index)
            link_attachment(scene_.effects[index].motion.attach, index_path("effects", index));
        link_lights(scene_.world.lights);
        link_camera(scene_.camera);
    }

private:
    /// A collider or a prop, to which other things may be attached.
    struct Body {
        enum class Progress { waiting, linking, linked };

        std::string_view name;
        std::string path;
        RigidMotion* motion;
        Progress progress = Progress::waiting;
        std::shared_ptr<const MovingFrame> frame;
    };

    template <class Variant>
    void link_surface(Variant& shape, const std::string& path) {
        if constexpr (std::is_same_v<Variant, Shape>) pictures_.link(shape, path, diagnostics_);
        auto* model = std::get_if<ModelSurface>(&shape);
        if (model != nullptr && !model->node.empty()) model->surface = models_.surface(model->node, path + ".node");
        if (model != nullptr && model->node.empty())
            diagnostics_.error(path + ".node", "must name a model, or a node of one");
    }

    void link_body(Body& body) {
        if (body.progress != Body::Progress::waiting) return;
        body.progress = Body::Progress::linking;
        link_attachment(body.motion->attach, body.path);
        body.progress = Body::Progress::linked;
    }

    void link_attachment(Attachment& attach, const std::string& owner) {
        attach.frame = nullptr;
        if (attach.name.empty()) return;
        const std::string path = owner + ".attach";
        const auto body = std::ranges::find(bodies_, attach.name, &Body::name);
        if (models_.has_model(attach.name) || (body == bodies_.end() && attach.name.find('/') != std::string::npos)) {
            attach.frame = models_.frame(attach.name, path);
        } else if (body == bodies_.end()) {
            report_unknown(attach.name, path);
        } else if (body->progress == Body::Progress::linking) {
            diagnostics_.error(path,
                               fmt::format("makes a cycle, since {} moves with this one", in_quotes(attach.name)));
        } else {
            link_body(*body);
            if (!body->frame) body->frame = std::make_shared<const AnimatedTransform>(*body->motion);
            attach.frame = body->frame;
        }
    }

    void report_unknown(const std::string& name, const std::string& path) {
        std::vector<std::string> choices;
        for (const Body& body : bodies_) choices.emplace_back(body.name);
        std::string hint = "a model's node is named as in \"shot/Hand\"";
        for (const ModelInstance& instance : scene_.models) {
            choices.push_back(instance.name);
            if (instance.file.model && std::ranges::count(instance.file.model->nodes, name, &ModelNode::name) > 0)
                hint = fmt::format("did you mean {}?", in_quotes(fmt::format("{}/{}", instance.name, name)));
        }
        std::erase(choices, "");
        diagnostics_.error(
            path, fmt::format("no model, collider or prop is named {}; {}", in_quotes(name),
                              suggest(name, std::vector<std::string_view>(choices.begin(), choices.end()), hint)));
    }

    void link_force(Force& force, const std::string& path) {
        if (force.region) link_attachment(force.region->attach, path + ".region");
        if (auto* goal = std::get_if<Goal>(&force.kind)) link_surface(goal->shape, path + ".shape");
        auto* air = std::get_if<Air>(&force.kind);
        if (air == nullptr) return link_attachment(force.attach, path);
        for (size_t index = 0; index < air->sources.size(); ++index) {
            AirSource& source = air->sources[index];
            link_attachment(source.attach, index_path(path + ".sources", index));
            if (source.shape) link_surface(*source.shape, index_path(path + ".sources", index) + ".shape");
        }
    }

    void link_lights(Lights& lights) {
        for (size_t index = 0; index < lights.points.size(); ++index)
            link_attachment(lights.points[index].attach, index_path("world.lights.points", index));
        if (lights.hearth) link_attachment(lights.hearth->attach, "world.lights.hearth");
        const std::string path = "world.lights.from";
        const std::optional<ModelNames::Node> found =
            lights.from.empty() ? std::nullopt : models_.node(lights.from, path);
        if (!found) return;

        // glTF's units are photometric, at 683 lumens to the watt. An irradiance of pi makes a white surface white.
        constexpr double unit = 683 * std::numbers::pi;
        ModelLights& own = lights.of_model.emplace();
        const std::vector<int> nodes = nodes_with(*found, &ModelNode::light);
        for (const int node : nodes) {
            const ModelLight& light = *found->rig->model().nodes[node].light;
            const auto frame = std::make_shared<const NodeFrame>(found->rig, node);
            if (light.kind != ModelLight::Kind::directional) {
                own.points.push_back(
                    {.color = {light.color}, .intensity = light.intensity / unit, .attach = {lights.from, frame}});
            } else if (!own.sun) {
                own.sun = {frame->at(0).rotation[2], {light.color}, light.intensity / unit, lights.sun.softness};
            }
        }
        if (nodes.empty())
            diagnostics_.error(path, fmt::format("{} has no light; in Blender's export, tick Punctual Lights",
                                                 in_quotes(lights.from)));
    }

    /// What the view's scale is measured at, since a camera from a file has no target of its own.
    VectorValue subject() const {
        if (scene_.camera.target != Camera().target) return scene_.camera.target;
        for (const Force& force : scene_.forces) {
            const auto* air = std::get_if<Air>(&force.kind);
            if (air == nullptr || air->sources.empty() || air->sources[0].particles) continue;
            const AirSource& source = air->sources[0];
            return Emitter{
                .position = source.position, .shape = source.shape.value_or(PointShape()), .attach = source.attach}
                .world_path();
        }
        for (const auto& [emitter, look] : scene_.emitters) {
            if (!emitter.parent && !emitter.in_flame) return emitter.world_path();
        }
        return {};
    }

    void link_camera(Camera& camera) {
        const std::optional<ModelNames::Node> found =
            camera.from.empty() ? std::nullopt : models_.node(camera.from, "camera.from");
        if (!found) return;
        const std::vector<int> nodes = nodes_with(*found, &ModelNode::camera);
        if (nodes.empty()) {
            const std::string message = fmt::format("{} has no camera", in_quotes(camera.from));
            if (found->index == Model::root)
                return diagnostics_.error("camera.from", message + "; in Blender's export, tick Cameras");
            diagnostics_.warn("camera.from", message + ", so the view is along its -Z, with the scene's `fov`");
        }
        const int node = nodes.empty() ? found->index : nodes.front();
        Value target = subject();
        target.min = target.max = 0.5 * (target.min + target.max);
        camera.node = std::make_shared<const CameraNode>(
            CameraNode{NodeFrame(found->rig, node), found->rig->model().nodes[node].camera, Spline(target)});
    }

    Scene& scene_;
    Diagnostics& diagnostics_;
    PictureLinker& pictures_;
    ModelNames models_;
    std::vector<Body> bodies_;
};

}  // namespace

void link_scene(Scene& scene, LinkCache& cache, Diagnostics& diagnostics) {
    SceneLinker(scene, cache, diagnostics).link();
    std::optional<Sky>& sky = scene.world.sky;
    if (!sky || !sky->lighting || !sky->file || !sky->file->image) return;
    const std::optional<Ground>& ground = scene.world.ground;
    const bool has_ground = ground && (!ground->file || ground->file->image);
    sky->light =
        std::make_shared<const PanoramaLight>(*sky->file->image, sky->rotation, sky->intensity,
                                              has_ground ? std::optional(scene.world.ground_albedo()) : std::nullopt);
}

}  // namespace plume
