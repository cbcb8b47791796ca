#pragma once

#include "core/fields/fields.h"

namespace plume {

/// The grid of a volume file that each channel is read from. One that is left out is found by its usual names, and an
/// empty name reads none.
struct GridNames {
    std::optional<std::string> density;
    std::optional<std::string> temperature;
    std::optional<std::string> flame;
    std::optional<std::string> velocity;
    std::optional<std::string> color;

    Fields fields();
    bool operator==(const GridNames&) const = default;
};

}  // namespace plume
