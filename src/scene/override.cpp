#include "scene/override.h"

#include <fmt/core.h>

#include "core/errors.h"
#include "core/strings.h"
#include "scene/json/json_path.h"
#include "scene/text.h"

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

void apply_override(const Override& change, JsonNode& root, const std::function<std::string()>& expanded_json,
                    DiagnosticReport& report) {
    constexpr size_t max_path_segments = 32;
    const SourceLocation location{0, change.flag};
    const std::vector<PathSegment> segments = split_path(change.path).value_or(std::vector<PathSegment>{});
    if (segments.empty() || segments.size() > max_path_segments) {
        return report.error(location, "", "that is not a path; write one as emitters.smoke.rate or emitters[0].rate");
    }
    JsonNode changed = root;  // Work on a copy, so that a path that fails midway changes nothing.
    PathCursor cursor(changed, location, expanded_json, report);
    for (const PathSegment& segment : segments) {
        if (!cursor.descend(segment)) return;
    }
    JsonNode value = parse_json_or_string(change.value, change.flag);
    value.key = cursor.node().key;
    value.key_location = cursor.node().key_location;
    cursor.node() = std::move(value);
    root = std::move(changed);
}

}  // namespace plume
