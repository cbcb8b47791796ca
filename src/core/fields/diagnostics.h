#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/math/vectors.h"

namespace plume {

/// Errors and warnings collected by a settings struct's `check()`, which validates rules that span several fields.
class Diagnostics {
public:
    struct Entry {
        std::string path;  ///< Relative to the checked object, such as "keys[1].height"; empty for the object itself.
        std::string message;
        bool is_error;
    };

    void error(std::string path, std::string message) {
        entries_.push_back({std::move(path), std::move(message), true});
    }
    /// For settings that are valid but probably not what was meant.
    void warn(std::string path, std::string message) {
        entries_.push_back({std::move(path), std::move(message), false});
    }

    /// Reports an error if `vector` is too short to normalize.
    void require_direction(std::string path, const Vec3& vector) {
        if (glm::length(vector) < 1e-12) error(std::move(path), "has no length; give a direction, such as [0, 1, 0]");
    }

    const std::vector<Entry>& entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
};

}  // namespace plume
