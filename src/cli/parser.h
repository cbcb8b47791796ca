#pragma once

#include <span>

#include "cli/command.h"

namespace plume::cli {

/// Runs the command that `args` names, or prints help or the version. `args` excludes the program's name.
/// Throws InputError for bad usage, and whatever the command throws.
ExitStatus dispatch(std::span<const Command> commands, std::vector<std::string> args);

}  // namespace plume::cli
