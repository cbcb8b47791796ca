#include "scene/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.h"
#include "scene/text.h"

namespace plume {

void Report::error(Place place, std::string path, std::string message) {
    if (!is_full()) errors_.push_back({place, std::move(path), std::move(message)});
}

void Report::warn(Place place, std::string path, std::string message) {
    if (warnings_.size() < most_entries) warnings_.push_back({place, std::move(path), std::move(message)});
}

bool Report::has_error_at(std::string_view path) const {
    return std::ranges::any_of(errors_, [&](const Entry& entry) { return entry.path == path; });
}

void Report::throw_if_errors() const {
    if (errors_.empty()) return;
    std::vector<std::string> lines = lines_of(errors_, "");
    if (is_full()) lines.push_back(fmt::format("{}: stopped after {} mistakes", file_, most_entries));
    throw InputError(fmt::format("{}", fmt::join(lines, "\n")));
}

std::string Report::locate(Place place) const {
    if (!place.flag.empty()) return fmt::format("{}: {}", file_, excerpt(place.flag, 120));
    const std::string_view before = text_.substr(0, place.offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    return fmt::format("{}:{}:{}", file_, std::ranges::count(before, '\n') + 1,
                       std::ranges::count_if(line, starts_character) + 1);
}

std::vector<std::string> Report::lines_of(std::vector<Entry> entries, std::string_view label) const {
    std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
        return entry.place.flag.empty() ? entry.place.offset : std::string::npos;
    });
    std::vector<std::string> lines;
    lines.reserve(entries.size());
    for (const auto& [place, path, message] : entries) {
        lines.push_back(fmt::format("{}: {}{}{}{}", locate(place), label, path, path.empty() ? "" : ": ", message));
    }
    return lines;
}

}  // namespace plume
