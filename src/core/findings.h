#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/vectors.h"

namespace plume {

/// What a settings struct's `check` found: the rules that span fields, which no single row can state.
class Findings {
public:
    struct Entry {
        std::string path;  ///< From the checked object, such as "keys[1].height"; empty for the object itself.
        std::string message;
        bool is_error;
    };

    void error(std::string path, std::string message) {
        entries_.push_back({std::move(path), std::move(message), true});
    }
    /// For what is legal but will disappoint.
    void warn(std::string path, std::string message) {
        entries_.push_back({std::move(path), std::move(message), false});
    }

    void need_direction(std::string path, const Vec3& vector) {
        if (glm::length(vector) < 1e-12) error(std::move(path), "has no length; give a direction, such as [0, 1, 0]");
    }

    const std::vector<Entry>& entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
};

}  // namespace plume
