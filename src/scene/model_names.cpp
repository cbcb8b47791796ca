#include "scene/model_names.h"

#include <fmt/format.h>

#include "core/errors.h"
#include "core/strings.h"
#include "scene/json/json_path.h"
#include "scene/text.h"

namespace plume {
namespace {

/// Names are compared in one Unicode normal form, which is the one that the scene's strings are read in.
template <class Named>
std::vector<std::string> normalized_names(const std::vector<Named>& items) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), [](const Named& item) { return normalize_nfc(item.name); });
    return names;
}

/// Null, after an error, if the model has no such animation.
std::shared_ptr<const Rig> make_rig(ModelInstance instance, const std::string& path, Diagnostics& diagnostics) {
    if (!instance.animation) return std::make_shared<const Rig>(instance);
    const std::vector<std::string> names = normalized_names(instance.file.model->animations);
    if (const auto found = std::ranges::find(names, *instance.animation); found != names.end()) {
        instance.animation = instance.file.model->animations[found - names.begin()].name;
        return std::make_shared<const Rig>(instance);
    }
    const std::vector<std::string_view> choices(names.begin(), names.end());
    const std::string otherwise =
        names.empty() ? "it has none" : fmt::format("`plume check {}` lists them", instance.file.path);
    diagnostics.error(path + ".animation",
                      fmt::format("{} has no animation named {}; {}", instance.file.path,
                                  in_quotes(*instance.animation), suggest(*instance.animation, choices, otherwise)));
    return nullptr;
}

size_t triangles_under(const Model& model, int top) {
    size_t corners = 0;
    for (int index = std::max(top, 0), end = model.subtree_end(top); index < end; ++index) {
        const ModelNode& node = model.nodes[index];
        if (node.mesh < 0 || !node.is_visible) continue;
        for (const Primitive& primitive : model.meshes[node.mesh])
            corners += node.instances.size() * primitive.triangles.size();
    }
    return corners / 3;
}

}  // namespace

ModelNames::ModelNames(std::span<const ModelInstance> models, size_t& posed_items, Diagnostics& diagnostics)
    : posed_items_(posed_items), diagnostics_(diagnostics) {
    for (size_t index = 0; index < models.size(); ++index) {
        const ModelInstance& instance = models[index];
        const std::string path = index_path("models", index);
        const auto [entry, is_new] = rigs_.try_emplace(instance.name);
        if (is_new && instance.file.model && spend(instance.file.model->nodes.size(), path))
            entry->second = make_rig(instance, path, diagnostics);
        if (!is_new && !instance.name.empty())
            diagnostics.error(path + ".name",
                              in_quotes(instance.name) + " is also the name of another model; give each its own");
    }
}

bool ModelNames::spend(size_t items, const std::string& path) {
    constexpr size_t max_posed_items = 20'000'000;
    posed_items_ += items;
    if (posed_items_ <= max_posed_items) return true;
    diagnostics_.error(
        path, fmt::format("brings the models in use to over {} million triangles and nodes, which is the limit",
                          max_posed_items / 1'000'000));
    return false;
}

std::vector<std::string_view> ModelNames::names() const {
    std::vector<std::string_view> all;
    for (const auto& [name, rig] : rigs_) all.push_back(name);
    return all;
}

bool ModelNames::has_model(std::string_view name) const {
    return rigs_.contains(name.substr(0, name.find('/')));
}

std::optional<ModelNames::Node> ModelNames::node(const std::string& name, const std::string& path) const {
    const size_t slash = name.find('/');
    const std::string model_name = name.substr(0, slash);
    const auto entry = rigs_.find(model_name);
    if (entry == rigs_.end()) {
        std::string hint = rigs_.empty() ? R"(add it to "models")" : "use " + prose_list(names(), "or");
        for (const auto& [other, rig] : rigs_) {
            if (rig && std::ranges::count(normalized_names(rig->model().nodes), name) > 0)
                hint = fmt::format("did you mean {}?", in_quotes(fmt::format("{}/{}", other, name)));
        }
        diagnostics_.error(
            path, fmt::format("no model is named {}; {}", in_quotes(model_name), suggest(model_name, names(), hint)));
        return std::nullopt;
    }
    if (!entry->second) return std::nullopt;
    if (slash == std::string::npos) return Node{entry->second, Model::root};

    const std::string wanted = name.substr(slash + 1);
    std::vector<std::string> nodes = normalized_names(entry->second->model().nodes);
    if (const auto found = std::ranges::find(nodes, wanted); found != nodes.end() && !wanted.empty()) {
        if (std::ranges::count(nodes, wanted) > 1)
            diagnostics_.warn(path,
                              fmt::format("several nodes are named {}, and the first is taken", in_quotes(wanted)));
        return Node{entry->second, static_cast<int>(found - nodes.begin())};
    }
    std::erase(nodes, "");
    const std::vector<std::string_view> choices(nodes.begin(), nodes.end());
    diagnostics_.error(path,
                       fmt::format("the model {} has no node named {}; {}", in_quotes(model_name), in_quotes(wanted),
                                   suggest(wanted, choices, "`plume check` on its file lists them")));
    return std::nullopt;
}

std::shared_ptr<const MovingFrame> ModelNames::frame(const std::string& name, const std::string& path) {
    std::shared_ptr<const MovingFrame>& frame = frames_[name];
    if (frame) return frame;
    if (const std::optional<Node> found = node(name, path))
        frame = std::make_shared<const NodeFrame>(found->rig, found->index);
    return frame;
}

std::shared_ptr<const AnimatedSurface> ModelNames::surface(const std::string& name, const std::string& path) {
    std::shared_ptr<const AnimatedSurface>& surface = surfaces_[name];
    const std::optional<Node> found = surface ? std::nullopt : node(name, path);
    if (!found || !spend(triangles_under(found->rig->model(), found->index), path)) return surface;
    try {
        auto posed = std::make_shared<const AnimatedSurface>(found->rig, found->index);
        if (posed->triangles().empty()) throw InputError("has no mesh, nor has anything that hangs from it");
        if (!(max_component(glm::max(-posed->bounds().min, posed->bounds().max)) <= coordinate_limits.max))
            throw InputError(fmt::format("reaches more than {:g} m from the origin; lower the model's `scale`",
                                         coordinate_limits.max));
        surface = std::move(posed);
    } catch (const InputError& error) {
        diagnostics_.error(path, fmt::format("{}: {}", in_quotes(name), error.what()));
    }
    return surface;
}

}  // namespace plume
