#include "scene/override.h"

#include <fmt/core.h>

#include <functional>
#include "core/errors.h"
#include "core/strings.h"
#include "scene/json/json_path.h"
#include "scene/read.h"
#include "scene/scene.h"
#include "scene/text.h"
#include "scene/write.h"

namespace plume {
namespace {

std::vector<std::string_view> names_in(const JsonNode& list) {
    std::vector<std::string_view> names;
    for (const JsonNode& item : list.children) {
        if (const JsonNode* name = item.find("name")) names.push_back(name->text);
    }
    return names;
}

/// Descends a JSON tree one path segment at a time, and creates the objects that are missing on the way.
class PathCursor {
public:
    PathCursor(JsonNode& root, SourceLocation location, const std::function<std::string()>& expanded_json,
               DiagnosticReport& report)
        : node_(&root), location_(location), expanded_json_(expanded_json), report_(report) {}

    JsonNode& node() const { return *node_; }

    /// Reports an error and returns false if the segment cannot be followed.
    bool descend(const PathSegment& segment) {
        if (node_->kind == JsonNode::Kind::null) load_default_list();
        if (node_->kind == JsonNode::Kind::array) return enter_item(segment);
        if (node_->kind == JsonNode::Kind::null && !segment.index()) node_->kind = JsonNode::Kind::object;
        if (node_->kind == JsonNode::Kind::object) return enter_member(segment.name);
        const std::string state = node_->kind == JsonNode::Kind::null ? "not in the scene" : node_->summary();
        return fail(fmt::format("is {}, so it has no part {}; set it whole", state, in_quotes(segment.name)));
    }

private:
    /// If the scene omits a list that has a default, such as `output.size`, fills it in so that one item can be set.
    void load_default_list() {
        const JsonNode expanded = parse_json_or_string(expanded_json_(), location_.flag);
        const auto [default_value, is_exact] = follow_path(expanded, path_);
        if (!is_exact || default_value.kind != JsonNode::Kind::array) return;
        node_->kind = JsonNode::Kind::array;
        node_->children = default_value.children;
        relocate(*node_);
    }

    void relocate(JsonNode& node) const {
        node.location = node.key_location = location_;
        for (JsonNode& child : node.children) relocate(child);
    }

    bool enter_member(const std::string& key) {
        JsonNode* member = node_->find(key);
        node_ =
            member != nullptr
                ? member
                : &node_->children.emplace_back(JsonNode{.location = location_, .key = key, .key_location = location_});
        path_ = join_path(path_, key);
        return true;
    }

    bool enter_item(const PathSegment& segment) {
        std::vector<JsonNode>& items = node_->children;
        const std::optional<size_t> index = index_of(segment);
        if (!index) {
            const std::vector<std::string_view> names = names_in(*node_);
            const std::string choices =
                names.empty() ? "give an index, as in [0]" : "there is " + prose_list(names, "or");
            return fail(fmt::format("has no item named {}; {}", in_quotes(segment.name),
                                    suggest(segment.name, names, choices)));
        }
        if (*index > items.size()) {
            return fail(fmt::format("is {}, counted from 0; [{}] would add one", node_->summary(), items.size()));
        }
        if (*index == items.size()) items.push_back({.location = location_});
        node_ = &items[*index];
        path_ = index_path(path_, *index);
        return true;
    }

    /// A number in brackets is always an index, as in messages. After a dot, an item's name takes precedence.
    std::optional<size_t> index_of(const PathSegment& segment) const {
        if (segment.in_brackets && segment.index()) return segment.index();
        for (size_t index = 0; index < node_->children.size(); ++index) {
            const JsonNode* name = node_->children[index].find("name");
            if (name != nullptr && normalize_nfc(name->text) == normalize_nfc(segment.name)) return index;
        }
        return segment.index();
    }

    bool fail(std::string message) {
        report_.error(location_, path_, std::move(message));
        return false;
    }

    JsonNode* node_;
    std::string path_;
    SourceLocation location_;
    const std::function<std::string()>& expanded_json_;
    DiagnosticReport& report_;
};

/// Hands the change on to the effect that a scoped name in the path is in. Returns false if there is no such name.
bool forward_to_effect(JsonNode& root, std::vector<PathSegment> segments, JsonNode& value, SourceLocation location) {
    JsonNode* effects = root.find("effects");
    const auto scoped = std::ranges::find_if(
        segments, [](const PathSegment& segment) { return segment.name.find('/') != std::string::npos; });
    if (effects == nullptr || scoped == segments.end() || scoped == segments.begin()) return false;
    const auto join = [](std::span<const PathSegment> parts) {
        std::string path;
        for (const PathSegment& part : parts)
            path = join_path(
                path, part.in_brackets || part.name.find('.') != std::string::npos ? "[" + part.name + "]" : part.name);
        return path;
    };
    const auto [list, has_list] = follow_path(root, join({segments.begin(), scoped}));
    if (has_list && std::ranges::count(names_in(list), scoped->name) > 0) return false;

    const size_t slash = scoped->name.find('/');
    const auto effect = std::ranges::find_if(effects->children, [&](const JsonNode& item) {
        return item.find("name") != nullptr &&
               normalize_nfc(item.find("name")->text) == normalize_nfc(scoped->name.substr(0, slash));
    });
    if (effect == effects->children.end()) return false;
    scoped->name.erase(0, slash + 1);
    if (effect->find("set") == nullptr)
        effect->children.push_back({.kind = JsonNode::Kind::object, .location = location, .key = "set"});
    value.key = join(segments);
    value.key_location = location;
    std::vector<JsonNode>& changes = effect->find("set")->children;
    std::erase_if(changes, [&](const JsonNode& change) { return change.key == value.key; });
    changes.push_back(std::move(value));
    return true;
}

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

Override Override::from_parameter(const std::string& assignment) {
    if (assignment.find('=') == std::string::npos)
        throw InputError(fmt::format("--with {}: has no value; write NAME=JSON, as in size=2", excerpt(assignment)));
    const Override change = from_assignment(assignment);
    return {"--with " + assignment, change.path, change.value, true};
}

void apply_override(const Override& change, JsonNode& root, AssetCache& assets, DiagnosticReport& report) {
    if (!change.is_parameter)
        set_path(root, change.path, parse_json_or_string(change.value, change.flag), {0, change.flag}, assets, report);
}

JsonNode parameter_overrides(const std::vector<Override>& overrides) {
    JsonNode with{.kind = JsonNode::Kind::object};
    for (const Override& change : overrides) {
        if (!change.is_parameter) continue;
        std::erase_if(with.children, [&](const JsonNode& earlier) { return earlier.key == change.path; });
        JsonNode& value = with.children.emplace_back(parse_json_or_string(change.value, change.flag));
        value.key = change.path;
        value.key_location = value.location;
    }
    return with;
}

void set_path(JsonNode& root, const std::string& path, JsonNode value, SourceLocation location, AssetCache& assets,
              DiagnosticReport& report) {
    constexpr size_t max_path_segments = 32;
    const std::vector<PathSegment> segments = split_path(path).value_or(std::vector<PathSegment>{});
    if (segments.empty() || segments.size() > max_path_segments) {
        return report.error(location, "", "that is not a path; write one as emitters.smoke.rate or emitters[0].rate");
    }
    if (forward_to_effect(root, segments, value, location)) return;
    const std::function<std::string()> expanded_json = [&] {
        Scene scene;
        DiagnosticReport ignored("", "");
        read_slot(root, slot(scene), assets, ignored);
        return to_json_text(slot(scene));
    };
    JsonNode changed = root;  // Work on a copy, so that a path that fails midway changes nothing.
    PathCursor cursor(changed, location, expanded_json, report);
    for (const PathSegment& segment : segments) {
        if (!cursor.descend(segment)) return;
    }
    value.key = cursor.node().key;
    value.key_location = cursor.node().key_location;
    cursor.node() = std::move(value);
    root = std::move(changed);
}

}  // namespace plume
