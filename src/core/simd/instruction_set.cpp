#include "core/simd/instruction_set.h"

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
constexpr std::array<NamedTarget, 5> named_targets{{{"avx512", HWY_AVX3},
                                                    {"avx2", HWY_AVX2},
                                                    {"sse4", HWY_SSE4},
                                                    {"neon", HWY_BASELINE_NEON},
                                                    {"scalar", HWY_SCALAR}}};

// Not left to hwy::DisableTargets(), which cannot disable the baseline: on arm64, NEON.
int64_t capped_targets = 0;

/// Returns the targets allowed by the cap, and points dispatch at the best of them. That is needed because Highway
/// 1.0's SupportedTargets() resets dispatch to the CPU's best target.
int64_t choose_target() {
    const int64_t usable = (hwy::SupportedTargets() & ~capped_targets) | HWY_SCALAR;
    hwy::GetChosenTarget().Update(usable);
    return usable;
}

int64_t targets_above(std::string_view name) {
    for (const NamedTarget& target : named_targets) {
        if (target.name == name) return target.bits - 1;
    }
    throw InputError(fmt::format("PLUME_SIMD is \"{}\"; it must be scalar, sse4, avx2, avx512 or neon", name));
}

}  // namespace

void cap_instruction_set(std::string_view name) {
    capped_targets = name.empty() ? 0 : targets_above(name);
    choose_target();  // eagerly, or the first threads to run a kernel would race to choose it
}

std::string_view instruction_set() {
    return instruction_sets().front();
}

std::vector<std::string_view> instruction_sets() {
    const int64_t usable = choose_target();
    std::vector<std::string_view> names;
    for (const NamedTarget& target : named_targets) {
        if ((usable & target.bits) != 0) names.push_back(target.name);
    }
    return names;
}

}  // namespace plume
