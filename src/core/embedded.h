#pragma once

#include <span>
#include <string_view>

namespace plume {

/// A file compiled into the program by scripts/cmake/embed.cmake.
struct EmbeddedFile {
    std::string_view name;
    std::string_view contents;
};

}  // namespace plume
