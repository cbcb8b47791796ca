#include "scene/effects/expansion_budget.h"

#include <fmt/core.h>

#include "core/errors.h"

namespace plume {

size_t count_values(const JsonNode& node) {
    size_t count = 1 + count_values(node.text) + count_values(node.key);
    for (const JsonNode& child : node.children) count += count_values(child);
    return count;
}

void ExpansionBudget::spend(size_t values, SourceLocation location, const DiagnosticReport& report) {
    constexpr size_t max_values = 4'000'000;
    spent_ += values;
    if (spent_ <= max_values) return;
    throw InputError(
        fmt::format("{}: with its parameters and effects the scene expands to over {} million values, which is the "
                    "limit; use fewer or smaller ones",
                    report.format_location(location), max_values / 1'000'000));
}

}  // namespace plume
