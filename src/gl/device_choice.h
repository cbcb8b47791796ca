#pragma once

#include <cstddef>

namespace plume::gl {

/// What `--device` asks for.
struct DeviceChoice {
    enum class Kind { automatic, software, gpu, numbered };

    Kind kind = Kind::automatic;
    size_t number = 0;  ///< For `numbered`: an index into `list_devices`.
    /// For `automatic` and `gpu`: processes with successive turns take successive GPUs.
    size_t turn = 0;
};

}  // namespace plume::gl
