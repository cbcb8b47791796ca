#include "scene/json/diagnostic_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.h"
#include "scene/text.h"

namespace plume {

void DiagnosticReport::error(SourceLocation location, std::string path, std::string message) {
    if (!is_full()) errors_.push_back({location, std::move(path), std::move(message), chain_});
}

void DiagnosticReport::warn(SourceLocation location, std::string path, std::string message) {
    // An effect that is used many times warns once.
    const auto is_same = [&](const Entry& entry) {
        return entry.path == path && entry.message == message && file_of(entry.location).name == file_of(location).name;
    };
    if (!chain_.empty() && std::ranges::any_of(warnings_, is_same)) return;
    if (warnings_.size() < max_entries) warnings_.push_back({location, std::move(path), std::move(message), chain_});
}

bool DiagnosticReport::has_error_at(std::string_view path) const {
    return std::ranges::any_of(errors_,
                               [&](const Entry& entry) { return entry.path == path && entry.chain == chain_; });
}

void DiagnosticReport::throw_if_errors() const {
    if (errors_.empty()) return;
    std::vector<std::string> lines = format_lines(errors_, "");
    if (is_full()) lines.push_back(fmt::format("{}: stopped after {} mistakes", file_.name, max_entries));
    throw InputError(fmt::format("{}", fmt::join(lines, "\n")));
}

std::string DiagnosticReport::format_location(SourceLocation location) const {
    if (!location.flag.empty()) return fmt::format("{}: {}", file_.name, excerpt(location.flag, 120));
    const SourceFile& file = file_of(location);
    const std::string_view before = file.text.substr(0, location.offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    return fmt::format("{}:{}:{}", file.name, std::ranges::count(before, '\n') + 1,
                       std::ranges::count_if(line, is_utf8_lead_byte) + 1);
}

std::vector<std::string> DiagnosticReport::format_lines(std::vector<Entry> entries, std::string_view label) const {
    std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
        return entry.location.flag.empty() && entry.chain.empty() ? entry.location.offset : std::string::npos;
    });
    std::vector<std::string> lines;
    lines.reserve(entries.size());
    for (const auto& [location, path, message, chain] : entries) {
        lines.push_back(fmt::format("{}: {}{}{}{}{}", format_location(location), label, path, path.empty() ? "" : ": ",
                                    message, chain.empty() ? "" : " (" + chain + ")"));
    }
    return lines;
}

}  // namespace plume
