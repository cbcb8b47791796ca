#pragma once

#include <string>
#include <string_view>

namespace plume {

/// Returns `text` with every occurrence of `pattern` replaced.
inline std::string replaced(std::string text, std::string_view part, std::string_view by) {
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + by.size())) {
        text.replace(at, part.size(), by);
    }
    return text;
}

}  // namespace plume
