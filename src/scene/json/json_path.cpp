#include "scene/json/json_path.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/parse_number.h"

namespace plume {
namespace {

std::string_view without_quotes(std::string_view name) {
    const bool is_quoted = name.size() >= 2 && name.find_first_of("\"'") == 0 && name.back() == name.front();
    return is_quoted ? name.substr(1, name.size() - 2) : name;
}

}  // namespace

std::optional<size_t> PathSegment::index() const {
    return parse_number<size_t>(name);
}

std::optional<std::vector<PathSegment>> split_path(std::string_view path) {
    std::vector<PathSegment> segments;
    while (!path.empty()) {
        if (path.starts_with('[')) {
            const size_t close = path.find(']');
            if (close == std::string_view::npos) return {};
            segments.push_back({std::string(without_quotes(path.substr(1, close - 1))), true});
            path.remove_prefix(close + 1);
        } else {
            if (!segments.empty() && !path.starts_with('.')) return {};
            if (!segments.empty()) path.remove_prefix(1);
            segments.push_back({std::string(path.substr(0, path.find_first_of(".[")))});
            path.remove_prefix(segments.back().name.size());
        }
        if (segments.back().name.empty()) return {};
    }
    return segments;
}

std::string join_path(std::string_view head, std::string_view tail) {
    const bool needs_dot = !head.empty() && !tail.empty() && !tail.starts_with('[');
    return fmt::format("{}{}{}", head, needs_dot ? "." : "", tail);
}

std::string index_path(std::string_view head, size_t index) {
    return fmt::format("{}[{}]", head, index);
}

PathLookup follow_path(const JsonNode& root, std::string_view path) {
    const JsonNode* node = &root;
    for (const PathSegment& segment : split_path(path).value_or(std::vector<PathSegment>{})) {
        const size_t index = segment.index().value_or(SIZE_MAX);
        const bool is_item = node->kind == JsonNode::Kind::array && index < node->children.size();
        const JsonNode* child = is_item ? &node->children[index] : node->find(segment.name);
        if (child == nullptr) return {*node, false};
        node = child;
    }
    return {*node, true};
}

void report_diagnostics(const Diagnostics& diagnostics, const JsonNode& node, std::string_view path,
                        DiagnosticReport& report) {
    for (const Diagnostics::Entry& entry : diagnostics.entries()) {
        const auto [nearest, is_exact] = follow_path(node, entry.path);
        const SourceLocation location = nearest.location;
        std::string full_path = join_path(path, entry.path);
        if (!entry.is_error) {
            report.warn(location, std::move(full_path), entry.message);
            continue;
        }
        // A field that is missing from a rejected value says nothing new.
        const bool follows_from_parent = !is_exact && nearest.kind != JsonNode::Kind::object &&
                                         report.has_error_at(full_path.substr(0, full_path.rfind('.')));
        if (!follows_from_parent && !report.has_error_at(full_path)) {
            report.error(location, std::move(full_path), entry.message);
        }
    }
}

}  // namespace plume
