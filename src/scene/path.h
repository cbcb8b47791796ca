#pragma once

#include "core/findings.h"
#include "scene/document.h"

namespace plume {

/// One step of a path such as `emitters[0].life.min` or `emitters.smoke.rate`.
struct PathStep {
    std::string name;
    bool in_brackets = false;

    /// The name as a whole number, if it is one.
    std::optional<size_t> index() const;
};

/// Empty for a broken path. A name with a dot goes in brackets, with or without quotes.
std::optional<std::vector<PathStep>> split_path(std::string_view path);

/// `tail` is a key, an index in brackets, or a longer path. Either side may be empty.
std::string join_path(std::string_view head, std::string_view tail);
std::string index_path(std::string_view head, size_t index);

/// The node at a path of keys and indices; if there is none, the last node on the way to it.
struct Found {
    const Node& node;
    bool is_exact;
};
Found follow_path(const Node& root, std::string_view path);

/// Reports what a check of `node`, which is at `path`, found. Each finding is placed at the last part
/// of its path that was written.
void report_findings(const Findings& findings, const Node& node, std::string_view path, Report& report);

}  // namespace plume
