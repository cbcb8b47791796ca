#pragma once

/// Format-preserving edits of JSON text.

#include "scene/json/json_node.h"

namespace plume {

/// On one line, in the style of the bundled scenes.
std::string serialize_node(const JsonNode& node);

/// Marks a subtree to be serialized instead of copied from the text. It replaces `old`, or else is an addition.
JsonNode mark_dirty(JsonNode node, const JsonNode* old = nullptr);
inline bool is_dirty(const JsonNode& node) {
    return node.end_offset == 0;
}

/// Edits `text`, which parses as `root`, to parse as `edited`: a copy of `root` in which nodes were removed, or were
/// replaced or added through `mark_dirty`. Nodes keep their order. All other bytes are kept,
/// as are comments outside a removed value.
std::string splice(std::string_view text, const JsonNode& root, const JsonNode& edited);

}  // namespace plume
