#pragma once

#include "core/fields/diagnostics.h"
#include "scene/json/json_node.h"

namespace plume {

/// One key or index of a path such as `emitters[0].life.min` or `emitters.smoke.rate`.
struct PathSegment {
    std::string name;
    bool in_brackets = false;

    /// The name as a whole number, if it is one.
    std::optional<size_t> index() const;
};

/// Returns nothing for a malformed path. A name that contains a dot goes in brackets, with or without quotes.
std::optional<std::vector<PathSegment>> split_path(std::string_view path);

/// `tail` is a key, an index in brackets, or a longer path. Either side may be empty.
std::string join_path(std::string_view head, std::string_view tail);
std::string index_path(std::string_view head, size_t index);

/// The node at a path of keys and indices or, if there is none, its deepest existing ancestor.
struct PathLookup {
    const JsonNode& node;
    bool is_exact;
};
PathLookup follow_path(const JsonNode& root, std::string_view path);

/// Adds to `report` the diagnostics from checking `node`, which is at `path`. Each gets the location of the deepest
/// part of its own path that appears in the text.
void report_diagnostics(const Diagnostics& diagnostics, const JsonNode& node, std::string_view path,
                        DiagnosticReport& report);

}  // namespace plume
