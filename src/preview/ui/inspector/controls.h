#pragma once

#include <cstddef>

namespace plume::preview {

class Document;

// Each draws a row for each parameter, and returns whether one changed the draft.

bool edit_scene_controls(Document& document);
bool edit_effect_controls(Document& document, size_t effect);
/// Each effect's under a heading of its own.
bool edit_all_effect_controls(Document& document);

}  // namespace plume::preview
