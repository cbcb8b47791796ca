#include "scene/override.h"

#include <fmt/core.h>

#include "core/errors.h"
#include "scene/path.h"
#include "scene/text.h"

namespace plume {
namespace {

std::vector<std::string_view> names_in(const Node& list) {
    std::vector<std::string_view> names;
    for (const Node& item : list.children) {
        if (const Node* name = item.find("name")) names.push_back(name->text);
    }
    return names;
}

/// Descends a JSON tree one path segment at a time, and creates the objects that are missing on the way.
class Walk {
public:
    Walk(Node& root, Place place, const std::function<std::string()>& in_full, Report& report)
        : node_(&root), place_(place), in_full_(in_full), report_(report) {}

    Node& node() const { return *node_; }

    /// Reports an error and returns false if the segment cannot be followed.
    bool take(const PathStep& step) {
        if (node_->kind == Node::Kind::null) take_default_list();
        if (node_->kind == Node::Kind::list) return enter_item(step);
        if (node_->kind == Node::Kind::null && !step.index()) node_->kind = Node::Kind::object;
        if (node_->kind == Node::Kind::object) return enter_member(step.name);
        const std::string state = node_->kind == Node::Kind::null ? "not in the scene" : node_->summary();
        return fail(fmt::format("is {}, so it has no part {}; set it whole", state, in_quotes(step.name)));
    }

private:
    /// If the scene omits a list that has a default, such as `output.size`, fills it in so that one item can be set.
    void take_default_list() {
        const Node whole = parse_leniently(in_full_(), place_.flag);
        const auto [fallback, is_exact] = follow_path(whole, path_);
        if (!is_exact || fallback.kind != Node::Kind::list) return;
        node_->kind = Node::Kind::list;
        node_->children = fallback.children;
    }

    bool enter_member(const std::string& key) {
        Node* member = node_->find(key);
        node_ = member != nullptr
                    ? member
                    : &node_->children.emplace_back(Node{.place = place_, .key = key, .key_place = place_});
        path_ = join_path(path_, key);
        return true;
    }

    bool enter_item(const PathStep& step) {
        std::vector<Node>& items = node_->children;
        const std::optional<size_t> index = index_of(step);
        if (!index) {
            const std::vector<std::string_view> names = names_in(*node_);
            const std::string choices = names.empty() ? "give an index, as in [0]" : "there is " + alternatives(names);
            return fail(
                fmt::format("has no item named {}; {}", in_quotes(step.name), suggest(step.name, names, choices)));
        }
        if (*index > items.size()) {
            return fail(fmt::format("is {}, counted from 0; [{}] would add one", node_->summary(), items.size()));
        }
        if (*index == items.size()) items.push_back({.place = place_});
        node_ = &items[*index];
        path_ = index_path(path_, *index);
        return true;
    }

    /// A number in brackets is always an index, as in messages. After a dot, an item's name takes precedence.
    std::optional<size_t> index_of(const PathStep& step) const {
        if (step.in_brackets && step.index()) return step.index();
        for (size_t index = 0; index < node_->children.size(); ++index) {
            const Node* name = node_->children[index].find("name");
            if (name != nullptr && composed(name->text) == composed(step.name)) return index;
        }
        return step.index();
    }

    bool fail(std::string message) {
        report_.error(place_, path_, std::move(message));
        return false;
    }

    Node* node_;
    std::string path_;
    Place place_;
    const std::function<std::string()>& in_full_;
    Report& report_;
};

}  // namespace

Override Override::from_assignment(const std::string& assignment) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
        throw InputError(
            fmt::format("--set {}: has no value; write PATH=JSON, as in emitters.smoke.rate=900", excerpt(assignment)));
    }
    const std::string path = assignment.substr(0, equals);
    return {"--set " + assignment, path.substr(0, path.find_last_not_of(' ') + 1), assignment.substr(equals + 1)};
}

void apply(const Override& change, Node& root, const std::function<std::string()>& in_full, Report& report) {
    constexpr size_t longest_path = 32;
    const Place place{0, change.flag};
    const std::vector<PathStep> steps = split_path(change.path).value_or(std::vector<PathStep>{});
    if (steps.empty() || steps.size() > longest_path) {
        return report.error(place, "", "that is not a path; write one as emitters.smoke.rate or emitters[0].rate");
    }
    Node changed = root;  // Work on a copy, so that a path that fails midway changes nothing.
    Walk walk(changed, place, in_full, report);
    for (const PathStep& step : steps) {
        if (!walk.take(step)) return;
    }
    Node value = parse_leniently(change.value, change.flag);
    value.key = walk.node().key;
    value.key_place = walk.node().key_place;
    walk.node() = std::move(value);
    root = std::move(changed);
}

}  // namespace plume
