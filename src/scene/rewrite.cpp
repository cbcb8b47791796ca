#include "scene/rewrite.h"

#include <algorithm>

#include "scene/effects/parameters.h"
#include "scene/json/splice.h"
#include "scene/read.h"
#include "scene/scene.h"
#include "scene/write.h"

namespace plume {
namespace {

bool same_json(const JsonNode& a, const JsonNode& b) {
    return a.kind == b.kind && a.key == b.key && a.boolean == b.boolean && a.number == b.number && a.text == b.text &&
           std::ranges::equal(a.children, b.children, same_json);
}

/// Three-way merge: applies the difference between `before` and `after` to `target`, the tree of the user's text.
void merge(JsonNode& target, const JsonNode& before, const JsonNode& after);

/// Matches the common prefix and suffix, so that an item can be added or removed without touching its neighbours.
void merge_items(std::vector<JsonNode>& target, const std::vector<JsonNode>& before,
                 const std::vector<JsonNode>& after) {
    const size_t common_size = std::min(before.size(), after.size());
    size_t prefix = 0;
    while (prefix < common_size && same_json(before[prefix], after[prefix])) ++prefix;
    size_t suffix = 0;
    while (prefix + suffix < common_size &&
           same_json(before[before.size() - 1 - suffix], after[after.size() - 1 - suffix]))
        ++suffix;

    for (size_t index = prefix; index < common_size - suffix; ++index)
        merge(target[index], before[index], after[index]);
    const auto iterator_at = [&](size_t index) { return target.begin() + static_cast<ptrdiff_t>(index); };
    target.erase(iterator_at(common_size - suffix), iterator_at(before.size() - suffix));
    for (size_t index = common_size - suffix; index < after.size() - suffix; ++index) {
        target.insert(iterator_at(index), mark_dirty(after[index]));
    }
}

void merge_members(JsonNode& target, const JsonNode& before, const JsonNode& after) {
    const JsonNode* type = before.find("type");
    const bool type_changed =
        type != nullptr && after.find("type") != nullptr && type->text != after.find("type")->text;
    if (type_changed)
        std::erase_if(target.children, [&](const JsonNode& member) { return after.find(member.key) == nullptr; });

    const auto merge_member = [&](const JsonNode* old_member, const JsonNode& new_member) {
        JsonNode* member = target.find(new_member.key);
        if (member == nullptr) {
            if (type_changed || old_member == nullptr || !same_json(*old_member, new_member))
                target.children.push_back(mark_dirty(new_member));
        } else if (old_member != nullptr) {
            merge(*member, *old_member, new_member);
        } else {
            *member = mark_dirty(new_member, member);
        }
    };
    for (const JsonNode& new_member : after.children) merge_member(before.find(new_member.key), new_member);
    // A removed member becomes null, since leaving it out would restore its default.
    for (const JsonNode& old_member : before.children) {
        if (!type_changed && after.find(old_member.key) == nullptr) merge_member(&old_member, {.key = old_member.key});
    }
}

/// A range, a curve and a velocity cone have no key in common, so one shared key means the same form.
bool has_same_form(const JsonNode& before, const JsonNode& after) {
    return std::ranges::any_of(before.children,
                               [&](const JsonNode& member) { return after.find(member.key) != nullptr; });
}

void merge(JsonNode& target, const JsonNode& before, const JsonNode& after) {
    if (same_json(before, after)) return;
    const auto all_are = [&](JsonNode::Kind kind) {
        return target.kind == kind && before.kind == kind && after.kind == kind;
    };
    if (all_are(JsonNode::Kind::object) && has_same_form(before, after)) return merge_members(target, before, after);
    if (all_are(JsonNode::Kind::array) && target.children.size() == before.children.size()) {
        return merge_items(target.children, before.children, after.children);
    }
    target = mark_dirty(after, &target);
}

/// The scene's JSON with all defaults filled in, or nothing if it has an error.
std::optional<std::string> canonical_json(const JsonNode& root, AssetCache& assets) {
    Scene scene;
    DiagnosticReport report("", "");
    Parameters parameters;
    report.set_parameters(&parameters);
    parameters.bind(root, nullptr, assets, report);
    read_slot(root, slot(scene), assets, report);
    return report.has_errors() ? std::nullopt : std::optional(to_json_text(slot(scene)));
}

/// Removes new members that equal their defaults. Defaults depend on types and forms, which only the reader knows,
/// so each member is taken out in turn, and put back if the scene then reads differently.
void drop_defaults(JsonNode& node, const std::function<bool()>& is_equivalent) {
    std::vector<JsonNode>& children = node.children;
    for (size_t index = 0; index < children.size();) {
        const JsonNode& child = children[index];
        const bool is_addition = child.location.offset == std::string::npos || child.kind == JsonNode::Kind::null;
        // A new object states its type even if that is the default.
        const bool is_type_tag = child.key == "type" && is_dirty(node);
        if (node.kind == JsonNode::Kind::object && is_dirty(child) && is_addition && !is_type_tag) {
            const auto position = children.begin() + static_cast<ptrdiff_t>(index);
            JsonNode member = std::move(*position);
            const auto next = children.erase(position);
            if (is_equivalent()) continue;
            children.insert(next, std::move(member));
        }
        drop_defaults(children[index++], is_equivalent);
    }
}

}  // namespace

std::string expanded_json_of(Scene scene) {
    return to_json_text(slot(scene));
}

std::string rewrite_scene_text(std::string_view text, std::string_view before, std::string_view after,
                               AssetCache& assets) {
    const JsonNode root = parse_json_or_string(text);
    JsonNode changed = root;
    merge(changed, parse_json_or_string(before), parse_json_or_string(after));
    if (const std::optional<std::string> canonical = canonical_json(changed, assets)) {
        drop_defaults(changed, [&] { return canonical_json(changed, assets) == canonical; });
    }
    return splice(text, root, changed);
}

}  // namespace plume
