#pragma once

#include <stdexcept>

namespace plume {

/// Bad usage, or a bad scene or asset. The message is complete and may span lines. Exit status 2.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A failure of the environment, not of the input: no OpenGL, a full disk. Exit status 1.
struct MachineError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace plume
