#pragma once

#include <string_view>
#include <vector>

namespace plume {

/// Uses no instruction set above `name`: "scalar", "sse4", "avx2" or "avx512". Empty lifts the cap.
/// Throws InputError for another name.
void cap_instruction_set(std::string_view name);

/// The name of the one in use.
std::string_view instruction_set();

/// The names of all that this machine has, widest first, under the current cap.
std::vector<std::string_view> instruction_sets();

}  // namespace plume
