#include "scene/rewrite.h"

#include <algorithm>

#include "scene/read.h"
#include "scene/scene.h"
#include "scene/splice.h"
#include "scene/write.h"

namespace plume {
namespace {

bool says_the_same(const Node& one, const Node& other) {
    return one.kind == other.kind && one.key == other.key && one.flag == other.flag && one.number == other.number &&
           one.text == other.text && std::ranges::equal(one.children, other.children, says_the_same);
}

/// Three-way merge: applies the difference between `before` and `after` to `target`, the tree of the user's text.
void merge(Node& written, const Node& before, const Node& after);

/// Matches the common prefix and suffix, so that an item can be added or removed without touching its neighbours.
void merge_items(std::vector<Node>& written, const std::vector<Node>& before, const std::vector<Node>& after) {
    const size_t fewer = std::min(before.size(), after.size());
    size_t front = 0;
    while (front < fewer && says_the_same(before[front], after[front])) ++front;
    size_t back = 0;
    while (front + back < fewer && says_the_same(before[before.size() - 1 - back], after[after.size() - 1 - back]))
        ++back;

    for (size_t index = front; index < fewer - back; ++index) merge(written[index], before[index], after[index]);
    const auto at = [&](size_t index) { return written.begin() + static_cast<ptrdiff_t>(index); };
    written.erase(at(fewer - back), at(before.size() - back));
    for (size_t index = fewer - back; index < after.size() - back; ++index) {
        written.insert(at(index), written_anew(after[index]));
    }
}

void merge_members(Node& written, const Node& before, const Node& after) {
    const Node* type = before.find("type");
    const bool is_retyped = type != nullptr && after.find("type") != nullptr && type->text != after.find("type")->text;
    if (is_retyped)
        std::erase_if(written.children, [&](const Node& member) { return after.find(member.key) == nullptr; });

    const auto put = [&](const Node* was, const Node& now) {
        Node* member = written.find(now.key);
        if (member == nullptr) {
            if (is_retyped || was == nullptr || !says_the_same(*was, now))
                written.children.push_back(written_anew(now));
        } else if (was != nullptr) {
            merge(*member, *was, now);
        } else {
            *member = written_anew(now, member);
        }
    };
    for (const Node& now : after.children) put(before.find(now.key), now);
    // A removed member becomes null, since leaving it out would restore its default.
    for (const Node& was : before.children) {
        if (!is_retyped && after.find(was.key) == nullptr) put(&was, {.key = was.key});
    }
}

/// A range, a curve and a velocity cone have no key in common, so one shared key means the same form.
bool has_same_form(const Node& before, const Node& after) {
    return std::ranges::any_of(before.children, [&](const Node& member) { return after.find(member.key) != nullptr; });
}

void merge(Node& written, const Node& before, const Node& after) {
    if (says_the_same(before, after)) return;
    const auto all_are = [&](Node::Kind kind) {
        return written.kind == kind && before.kind == kind && after.kind == kind;
    };
    if (all_are(Node::Kind::object) && has_same_form(before, after)) return merge_members(written, before, after);
    if (all_are(Node::Kind::list) && written.children.size() == before.children.size()) {
        return merge_items(written.children, before.children, after.children);
    }
    written = written_anew(after, &written);
}

/// The scene's JSON with all defaults filled in, or nothing if it has an error.
std::optional<std::string> meaning_of(const Node& root, Assets& assets) {
    Scene scene;
    Report report("", "");
    read_document(root, slot(scene), assets, report);
    return report.has_errors() ? std::nullopt : std::optional(to_text(slot(scene)));
}

/// Removes new members that equal their defaults. Defaults depend on types and forms, which only the reader knows,
/// so each member is taken out in turn, and put back if the scene then reads differently.
void drop_defaults(Node& node, const std::function<bool()>& still_means_the_same) {
    std::vector<Node>& children = node.children;
    for (size_t index = 0; index < children.size();) {
        const Node& child = children[index];
        const bool is_addition = child.place.offset == std::string::npos || child.kind == Node::Kind::null;
        // A new object states its type even if that is the default.
        const bool is_telling = child.key == "type" && is_written_anew(node);
        if (node.kind == Node::Kind::object && is_written_anew(child) && is_addition && !is_telling) {
            const auto at = children.begin() + static_cast<ptrdiff_t>(index);
            Node member = std::move(*at);
            const auto next = children.erase(at);
            if (still_means_the_same()) continue;
            children.insert(next, std::move(member));
        }
        drop_defaults(children[index++], still_means_the_same);
    }
}

}  // namespace

std::string full_text(Scene scene) {
    return to_text(slot(scene));
}

std::string rewrite(std::string_view text, std::string_view before, std::string_view after, Assets& assets) {
    const Node root = parse_leniently(text);
    Node changed = root;
    merge(changed, parse_leniently(before), parse_leniently(after));
    if (const std::optional<std::string> meaning = meaning_of(changed, assets)) {
        drop_defaults(changed, [&] { return meaning_of(changed, assets) == meaning; });
    }
    return splice(text, root, changed);
}

}  // namespace plume
