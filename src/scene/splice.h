#pragma once

/// Format-preserving edits of JSON text.

#include "scene/document.h"

namespace plume {

/// Marks a subtree to be serialized instead of copied from the text. It replaces `old`, or else is an addition.
Node written_anew(Node node, const Node* old = nullptr);
inline bool is_written_anew(const Node& node) {
    return node.end == 0;
}

/// Edits `text`, which parses as `root`, to parse as `changed`: a copy of `root` in which nodes were removed, or were
/// replaced or added through `mark_dirty`. All other bytes are kept, as are comments outside a removed value.
std::string splice(std::string_view text, const Node& root, const Node& changed);

}  // namespace plume
