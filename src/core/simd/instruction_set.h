#pragma once

#include <string_view>
#include <vector>

namespace plume {

/// Limits SIMD dispatch to instruction sets up to `name`: "scalar", "sse4", "avx2" or "avx512". Empty lifts the cap.
/// Throws InputError for another name.
void cap_instruction_set(std::string_view name);

/// The name of the instruction set in use.
std::string_view instruction_set();

/// The instruction sets that this CPU supports under the current cap, widest first.
std::vector<std::string_view> instruction_sets();

}  // namespace plume
