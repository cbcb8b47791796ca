#pragma once

#include <cstdint>
#include <string>

namespace plume {

/// Which of a scene's `effects` an emitter, a force or a volume came from. The default is the scene itself.
struct InstanceInfo {
    std::string name;      ///< Scoped, as in "avenue/left".
    uint64_t seed = 0;     ///< Mixed into its random numbers, unless it is 0.
    double fire_gain = 1;  ///< The product of the `lights.fire` of the files that it came through.

    /// The effect of the outermost scene that it is part of.
    std::string outermost() const { return name.substr(0, name.find('/')); }
};

}  // namespace plume
