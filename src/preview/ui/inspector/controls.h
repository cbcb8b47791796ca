#pragma once

namespace plume::preview {

class Document;

/// Draws a row for each parameter of the scene and of its effects. Returns whether one changed the draft.
bool edit_controls(Document& document);

}  // namespace plume::preview
