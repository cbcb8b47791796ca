#include "scene/effects/expansion.h"

#include <fmt/core.h>
#include <set>
#include "core/errors.h"
#include "scene/asset_cache.h"
#include "scene/default_names.h"
#include "scene/effects/placement.h"
#include "scene/effects/rescale.h"
#include "scene/effects/scoping.h"
#include "scene/json/json_path.h"
#include "scene/link.h"
#include "scene/override.h"
#include "scene/read.h"
#include "scene/text.h"
#include "sim/air/environment.h"

namespace plume {
namespace {

constexpr size_t max_effect_depth = 8;
constexpr size_t max_effects = 1000;
constexpr size_t max_expanded_items = 4096;

std::string identity_of(const SceneSource& source) {
    std::error_code ignored;
    return source.file.empty()
               ? source.name
               : std::filesystem::weakly_canonical(std::filesystem::absolute(source.file, ignored), ignored).string();
}

/// These are not even read, so the files that they name need not be there.
void drop_what_stays_behind(JsonNode& root) {
    const auto drop = [](JsonNode* object, std::initializer_list<std::string_view> keys) {
        if (object == nullptr || object->kind != JsonNode::Kind::object) return;
        std::erase_if(object->children,
                      [&](const JsonNode& member) { return std::ranges::count(keys, member.key) > 0; });
    };
    drop(&root, {"camera", "output", "post", "retime", "snow"});
    drop(root.find("world"), {"ground", "haze", "plate", "sky"});
}

}  // namespace

void EffectExpansion::expand(const std::filesystem::path& file) {
    if (scene_.effects.empty()) return;
    Use& outermost = uses_.emplace_back();
    outermost.identity = identity_of({report_.file_of({}).name, {}, file});
    clocks_.push_back({0, scene_.emitters.size(), 0, scene_.forces.size(), -scene_.warmup});
    expand_all(scene_.effects, outermost, root_);
    report_.set_chain("");
    if (report_.has_errors()) return;

    for (Force& force : scene_.forces) expand_filter(force.affects);
    for (SceneCollider& entry : scene_.colliders) expand_filter(entry.collider.affects);
    if (scene_.snow) expand_filter(scene_.snow->snow.affects);
    start_clocks();
}

void EffectExpansion::expand_all(std::vector<Effect>& effects, const Use& user, const JsonNode& user_root) {
    std::set<std::string> names;
    for (size_t index = 0; index < effects.size() && !is_too_large_ && !report_.is_full(); ++index) {
        report_.set_chain(user.chain);
        const std::string path = index_path("effects", index);
        const JsonNode& entry = follow_path(user_root, path).node;
        if (effects[index].name.empty()) effects[index].name = fmt::format("effect{}", index + 1);
        if (names.insert(effects[index].name).second) {
            expand_one(effects[index], user, entry, path);
        } else {
            report_.error(entry.location, path + ".name",
                          in_quotes(effects[index].name) + " is also the name of another effect; give each its own");
        }
    }
}

/// Finds and parses the file. Null after an error.
EffectExpansion::Use* EffectExpansion::open(const Effect& effect, const Use& user, const JsonNode& entry,
                                            const std::string& path) {
    const SourceLocation location = follow_path(entry, "use").node.location;
    const auto fail = [&](const std::string& message) {
        report_.error(location, path + ".use", message);
        return nullptr;
    };
    std::shared_ptr<const SceneSource> source;
    try {
        const bool is_in_bundled =
            user.user != nullptr && report_.file_of(location).name == user.file.name && !user.identity.starts_with('/');
        source = assets_.scene(effect.use,
                               is_in_bundled ? std::filesystem::path() : assets_.resolve_path(effect.use, location));
    } catch (const InputError& error) {
        return fail(error.what());
    }

    const std::string identity = identity_of(*source);
    std::string circle = source->name;
    size_t depth = 0;
    for (const Use* outer = &user; outer != nullptr; outer = outer->user, ++depth) {
        circle.insert(0, (outer->user != nullptr ? outer->file.name : report_.file_of({}).name) + " uses ");
        if (outer->identity != identity) continue;
        is_too_large_ = true;
        return fail(fmt::format("makes a circle: {}", circle));
    }
    is_too_large_ = depth > max_effect_depth || uses_.size() > max_effects;
    if (is_too_large_)
        return fail(fmt::format("is one too many; a scene has at most {} effects in all, nested at most {} deep",
                                max_effects, max_effect_depth));

    const std::optional<std::string> text = decode_text(source->bytes);
    if (!text) return fail(source->name + " is not text; a scene is JSON, best saved as UTF-8");
    if (!source->file.empty() && std::ranges::count(used_files_, source->file) == 0)
        used_files_.push_back(source->file);

    Use& use = uses_.emplace_back(Use{&user, identity, *text});
    use.file = {source->name, use.text, source->file.parent_path(), &use.parameters};
    use.instance = {scoped_name(user.instance.name, effect.name), user.instance.seed, user.instance.fire_gain};
    scopes_.insert(use.instance.name);
    use.chain = fmt::format("in the effect {}, used at {}{}{}", in_quotes(effect.name),
                            report_.format_location(entry.location), user.chain.empty() ? "" : ", ", user.chain);
    report_.set_chain(use.chain);
    std::optional<JsonNode> root = parse_json(use.text, report_, {.file = &use.file});
    if (!root) return nullptr;
    use.root = std::move(*root);
    Parameters::spend(count_values(use.root) + count_values(use.text), entry.location, report_);
    return &use;
}

/// The used scene with its parameters and overrides, scaled, delayed and linked. Nothing after an error.
std::optional<Scene> EffectExpansion::read(const Effect& effect, Use& use) {
    const size_t earlier_errors = report_.error_count();
    const auto has_failed = [&] { return report_.error_count() > earlier_errors || report_.is_full(); };
    assign_default_names(use.root);
    for (size_t index = 0;
         effect.set.node && use.root.kind == JsonNode::Kind::object && index < effect.set.node->children.size();
         ++index) {
        const JsonNode& change = effect.set.node->children[index];
        Parameters::spend(count_values(use.root) / 8, change.key_location, report_);  // it is copied, but only briefly
        set_path(use.root, change.key, change, change.key_location, assets_, report_);
        assign_default_names(use.root);
    }
    drop_what_stays_behind(use.root);
    use.parameters.bind(use.root, effect.with.node.get(), assets_, report_);
    use.copies.unroll(use.root, use.file.folder, report_);
    Scene part;
    if (!has_failed()) read_slot(use.root, slot(part), assets_, report_);
    if (has_failed()) return std::nullopt;

    Diagnostics diagnostics;
    const double scale = effect.scale * part.scale;

    scale_scene(part, scale, diagnostics);
    delay_scene(part, effect.start);
    if (effect.stop) stop_scene(part, *effect.stop);
    link_scene(part, links_, diagnostics);
    report_diagnostics(diagnostics, use.root, "", report_);
    if (has_failed()) return std::nullopt;

    Lights& lights = part.world.lights;
    for (PointLight& lamp : lights.of_model.emplace(lights.of_model.value_or(ModelLights())).points) {
        lamp.intensity *= scale * scale;
        lamp.radius *= scale;
        lights.points.push_back(lamp);
    }
    return part;
}

void EffectExpansion::expand_one(Effect& effect, const Use& user, const JsonNode& entry, const std::string& path) {
    Use* use = open(effect, user, entry, path);
    std::optional<Scene> part = use != nullptr ? read(effect, *use) : std::nullopt;
    if (!part) return;
    effect.controls = use->parameters.list();
    use->instance.fire_gain *= part->world.lights.fire;
    if (effect.seed != 0 || part->seed != 0)
        use->instance.seed = (RandomKey(use->instance.seed) / effect.seed / part->seed).bits();

    const FramePointer frame =
        compose_frames(fixed_frame({}), std::make_shared<const AnimatedTransform>(effect.motion));
    place_scene(*part, frame, effect.start);
    scope_names(*part, use->instance);
    const size_t first_force = scene_.forces.size();
    const size_t first_collider = scene_.colliders.size();
    append(*part, *use, effect.start - part->warmup);
    if (std::max({scene_.emitters.size(), scene_.forces.size(), scene_.colliders.size(), scene_.world.props.size(),
                  scene_.world.lights.points.size(), scene_.models.size()}) > max_expanded_items) {
        is_too_large_ = true;
        return report_.error(
            entry.location, path,
            fmt::format(
                "brings the scene to over {} emitters, forces, colliders, props, lamps or models, which is the limit",
                max_expanded_items));
    }
    expand_all(part->effects, *use, use->root);

    // Its forces and colliders act on its own emitters, and on those of the effects in it.
    const std::vector<std::string> receivers = receivers_in(use->instance.name);
    const auto confine = [&](EmitterFilter& filter) { filter.names = filter.names.value_or(receivers); };
    for (size_t index = 0; index < part->forces.size(); ++index) confine(scene_.forces[first_force + index].affects);
    for (size_t index = 0; index < part->colliders.size(); ++index)
        confine(scene_.colliders[first_collider + index].collider.affects);
}

void EffectExpansion::append(Scene& part, const Use& use, double clock_start) {
    clocks_.push_back({scene_.emitters.size(), scene_.emitters.size() + part.emitters.size(), scene_.forces.size(),
                       scene_.forces.size() + part.forces.size(), clock_start});
    const auto add = [&](std::string_view list, auto& to, const auto& from) {
        spans_.push_back({&use, list, to.size(), from.size()});
        to.insert(to.end(), from.begin(), from.end());
    };
    add("emitters", scene_.emitters, part.emitters);
    add("forces", scene_.forces, part.forces);
    add("colliders", scene_.colliders, part.colliders);
    add("models", scene_.models, part.models);
    add("world.props", scene_.world.props, part.world.props);
    add("world.lights.points", scene_.world.lights.points, part.world.lights.points);
    if (part.world.lights.hearth) scene_.world.lights.effect_hearths.push_back(*part.world.lights.hearth);
}

/// The emitters and the volumes of an effect.
std::vector<std::string> EffectExpansion::receivers_in(const std::string& scope) const {
    const auto is_inside = [&](const InstanceInfo& instance) {
        return instance.name.starts_with(scope) &&
               (instance.name.size() == scope.size() || instance.name[scope.size()] == '/');
    };
    std::vector<std::string> names;
    for (const SceneEmitter& entry : scene_.emitters) {
        if (is_inside(entry.emitter.instance)) names.push_back(entry.emitter.name);
    }
    for (const Force& force : scene_.forces) {
        if (air::has_volume(force) && is_inside(force.instance)) names.push_back(force.name);
    }
    return names;
}

/// An effect's name stands for all that is in it, unless an emitter has that name too.
void EffectExpansion::expand_filter(EmitterFilter& filter) const {
    for (size_t index = 0, count = filter.names ? filter.names->size() : 0; index < count; ++index) {
        const std::string name = (*filter.names)[index];
        if (!scopes_.contains(name) ||
            std::ranges::any_of(scene_.emitters, [&](const SceneEmitter& entry) { return entry.emitter.name == name; }))
            continue;
        const std::vector<std::string> receivers = receivers_in(name);
        if (receivers.empty()) continue;
        (*filter.names)[index] = receivers.front();
        filter.names->insert(filter.names->end(), receivers.begin() + 1, receivers.end());
    }
}

/// The warm-up grows to hold the earliest clock, by whole steps so that the scene's own stay where they were.
void EffectExpansion::start_clocks() {
    const double earliest = std::ranges::min(clocks_, {}, &LocalClock::start).start;
    scene_.warmup += std::max(std::ceil((-earliest - scene_.warmup) * scene_.steps_per_second - 1e-6), 0.0) /
                     scene_.steps_per_second;
    for (const LocalClock& clock : clocks_) {
        if (clock.start <= -scene_.warmup) continue;
        for (size_t index = clock.first_emitter; index < clock.end_emitter; ++index)
            begin_at(scene_.emitters[index].emitter, clock.start);
        for (size_t index = clock.first_force; index < clock.end_force; ++index)
            begin_at(scene_.forces[index], clock.start);
    }
}

void EffectExpansion::report(const Diagnostics& diagnostics) const {
    for (const Diagnostics::Entry& entry : diagnostics.entries()) {
        const size_t open = entry.path.find('[');
        const size_t close = entry.path.find(']');
        const size_t index = close != std::string::npos
                                 ? PathSegment{entry.path.substr(open + 1, close - open - 1)}.index().value_or(0)
                                 : 0;
        const auto span = std::ranges::find_if(spans_, [&](const Span& each) {
            return close != std::string::npos && each.list == entry.path.substr(0, open) && index >= each.first &&
                   index < each.first + each.count;
        });
        const bool is_own = span == spans_.end();
        std::string path =
            is_own ? entry.path : index_path(span->list, index - span->first) + entry.path.substr(close + 1);
        Diagnostics located;
        entry.is_error ? located.error(std::move(path), entry.message) : located.warn(std::move(path), entry.message);
        report_.set_chain(is_own ? "" : span->use->chain);
        report_diagnostics(located, is_own ? root_ : span->use->root, "", report_);
    }
    report_.set_chain("");
}

}  // namespace plume
