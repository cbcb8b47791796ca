#pragma once

#include "core/fields.h"

namespace plume {

/// The encoder's settings. Its rows belong to the scene's `output`.
struct Encoding {
    double quality = 80;

    Fields fields() {
        return {
            {"quality", slot(quality, {0, 100, ""}), "Of video. Every 15 more make the file about twice as large."}};
    }
};

}  // namespace plume
