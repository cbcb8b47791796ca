#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace plume {
namespace {

std::string_view without_quotes(std::string_view name) {
    const bool is_quoted = name.size() >= 2 && name.find_first_of("\"'") == 0 && name.back() == name.front();
    return is_quoted ? name.substr(1, name.size() - 2) : name;
}

}  // namespace

std::optional<size_t> PathStep::index() const {
    size_t number = 0;
    const char* end = name.data() + name.size();
    const auto result = std::from_chars(name.data(), end, number);
    if (result.ec != std::errc() || result.ptr != end) return {};
    return number;
}

std::optional<std::vector<PathStep>> split_path(std::string_view path) {
    std::vector<PathStep> steps;
    while (!path.empty()) {
        if (path.starts_with('[')) {
            const size_t close = path.find(']');
            if (close == std::string_view::npos) return {};
            steps.push_back({std::string(without_quotes(path.substr(1, close - 1))), true});
            path.remove_prefix(close + 1);
        } else {
            if (!steps.empty() && !path.starts_with('.')) return {};
            if (!steps.empty()) path.remove_prefix(1);
            steps.push_back({std::string(path.substr(0, path.find_first_of(".[")))});
            path.remove_prefix(steps.back().name.size());
        }
        if (steps.back().name.empty()) return {};
    }
    return steps;
}

std::string join_path(std::string_view head, std::string_view tail) {
    const bool needs_dot = !head.empty() && !tail.empty() && !tail.starts_with('[');
    return fmt::format("{}{}{}", head, needs_dot ? "." : "", tail);
}

std::string index_path(std::string_view head, size_t index) {
    return fmt::format("{}[{}]", head, index);
}

Found follow_path(const Node& root, std::string_view path) {
    const Node* node = &root;
    for (const PathStep& step : split_path(path).value_or(std::vector<PathStep>{})) {
        const size_t index = step.index().value_or(SIZE_MAX);
        const bool is_item = node->kind == Node::Kind::list && index < node->children.size();
        const Node* child = is_item ? &node->children[index] : node->find(step.name);
        if (child == nullptr) return {*node, false};
        node = child;
    }
    return {*node, true};
}

void report_findings(const Findings& findings, const Node& node, std::string_view path, Report& report) {
    for (const Findings::Entry& entry : findings.entries()) {
        const Place place = follow_path(node, entry.path).node.place;
        std::string whole_path = join_path(path, entry.path);
        if (!entry.is_error) {
            report.warn(place, std::move(whole_path), entry.message);
        } else if (!report.has_error_at(whole_path)) {
            report.error(place, std::move(whole_path), entry.message);
        }
    }
}

}  // namespace plume
