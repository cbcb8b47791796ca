#pragma once

#include "core/fields.h"
#include "scene/document.h"

namespace plume {

class Pictures;

/// Fills a slot from a document, and reports every mistake. A number that is refused keeps its default.
void read_document(const Node& root, const Slot& slot, Pictures& pictures, Report& report);

}  // namespace plume
