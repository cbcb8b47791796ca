#include "core/instruction_set.h"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <array>

#include "core/errors.h"

namespace plume {
namespace {

struct NamedTarget {
    std::string_view name;
    int64_t bits;
};

// In Highway a lower bit is a better target.
constexpr std::array<NamedTarget, 5> targets{{{"avx512", HWY_AVX3},
                                              {"avx2", HWY_AVX2},
                                              {"sse4", HWY_SSE4},
                                              {"neon", HWY_NEON},
                                              {"scalar", HWY_BASELINE_SCALAR}}};

}  // namespace

void cap_instruction_set(std::string_view name) {
    if (name.empty()) return hwy::DisableTargets(0);
    for (const NamedTarget& target : targets) {
        if (target.name == name) return hwy::DisableTargets(target.bits - 1);
    }
    throw InputError(fmt::format("PLUME_SIMD is \"{}\"; it must be scalar, sse4, avx2 or avx512", name));
}

std::string_view instruction_set() {
    return instruction_sets().front();
}

std::vector<std::string_view> instruction_sets() {
    const int64_t usable = hwy::SupportedTargets() | HWY_BASELINE_SCALAR;
    // Highway 1.0's SupportedTargets() points dispatch at the machine's best, whatever is disabled.
    hwy::GetChosenTarget().Update(usable);
    std::vector<std::string_view> names;
    for (const NamedTarget& target : targets) {
        if ((usable & target.bits) != 0) names.push_back(target.name);
    }
    return names;
}

}  // namespace plume
