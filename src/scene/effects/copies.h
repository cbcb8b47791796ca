#pragma once

#include <deque>
#include "scene/effects/parameters.h"

namespace plume {

/// Replaces each effect that has a `count` by that many copies, before the scene is read. The copies' locations point
/// into this object, which gives each its own `index`.
class EffectCopies {
public:
    /// The parameters of the file of `root` must be bound, and its paths are relative to `folder`. A `count` that is
    /// not valid is left for the reader to report. Returns whether anything changed.
    bool unroll(JsonNode& root, const std::filesystem::path& folder, DiagnosticReport& report);

private:
    struct Scope {
        Parameters parameters;
        SourceFile file;
    };
    std::deque<Scope> scopes_;
};

}  // namespace plume
