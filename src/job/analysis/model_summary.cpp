#include "job/analysis/model_summary.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/strings.h"
#include "geometry/model/animated_surface.h"

namespace plume {
namespace {

/// As a scene would write it, so that it can be copied, and no control character reaches the terminal.
std::string name_text(const std::string& name) {
    return name.empty() ? "(unnamed)"
                        : nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string node_line(const Rig& rig, int index) {
    const Model& model = rig.model();
    const ModelNode& node = model.nodes[index];
    std::vector<std::string> notes;
    if (node.mesh >= 0) {
        size_t corners = 0;
        for (const Primitive& primitive : model.meshes[node.mesh]) corners += primitive.triangles.size();
        notes.push_back(counted(static_cast<int64_t>(corners / 3), node.skin >= 0 ? "skinned triangle" : "triangle"));
    }
    if (node.camera) {
        notes.push_back(node.camera->ortho_height
                            ? fmt::format("orthographic camera, {:.4g} m high", *node.camera->ortho_height)
                            : fmt::format("camera, {:.4g} degrees high", node.camera->fov));
    }
    if (node.light)
        notes.emplace_back(std::array{"sun", "point light", "spot light"}[static_cast<size_t>(node.light->kind)]);
    if (rig.morphs(index)) notes.emplace_back("morphs");
    if (rig.animated_ancestor(index) == index) notes.emplace_back("animated");
    if (!node.is_visible) notes.emplace_back("hidden");
    size_t depth = 1;
    for (int parent = node.parent; parent != Model::root && depth < 32; parent = model.nodes[parent].parent) ++depth;
    return fmt::format("{:{}}{}{}{}\n", "", 2 * depth, name_text(node.name), notes.empty() ? "" : ": ",
                       fmt::join(notes, ", "));
}

}  // namespace

std::string model_summary(const ModelFile& file) {
    const Model& model = *file.model;
    const auto rig = std::make_shared<const Rig>(ModelInstance{.file = file});
    const AnimatedSurface surface(rig, Model::root);
    Bounds bounds;
    for (const Vec3& point : surface.start_mesh()->points) bounds.grow(point);
    std::string text = fmt::format("{}: {}, {}", file.path, counted(std::ssize(model.nodes), "node"),
                                   counted(std::ssize(surface.triangles()), "triangle"));
    if (!bounds.empty()) {
        const auto triple = [](const Vec3& vector) {
            return fmt::format("{:.4g}", fmt::join(&vector.x, &vector.x + 3, ", "));
        };
        text += fmt::format("; at time 0 its size is [{}] m, centred on [{}]", triple(bounds.size()),
                            triple(bounds.center()));
    }

    text += "\nNodes:\n";
    std::vector<std::string> cameras;
    for (int index = 0; index < std::ssize(model.nodes); ++index) {
        text += node_line(*rig, index);
        if (model.nodes[index].camera) cameras.push_back(name_text(model.nodes[index].name));
    }
    text += fmt::format("Cameras: {}\nAnimations:{}\n", cameras.empty() ? "none" : prose_list(cameras, "and"),
                        model.animations.empty() ? " none" : "");
    for (const Animation& animation : model.animations) {
        TimeRange range;
        for (const Channel& channel : animation.channels) range.grow({channel.times.front(), channel.times.back()});
        text += fmt::format(
            "  {}: {}\n", name_text(animation.name),
            animation.channels.empty() ? "empty" : fmt::format("from {:.4g} to {:.4g} s", range.first, range.last));
    }
    return text;
}

}  // namespace plume
