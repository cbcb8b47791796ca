#pragma once

/// Loads scenes from text in tests.

#include <gmock/gmock.h>

#include <sstream>

#include "core/errors.h"
#include "scene/load.h"
#include "scene/rewrite.h"

namespace plume {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

using Lines = std::vector<std::string>;

/// `assignments` are as for `--set`.
inline LoadedScene load_text(const std::string& text, const Lines& assignments = {}) {
    LoadOptions options;
    for (const std::string& assignment : assignments)
        options.overrides.push_back(Override::from_assignment(assignment));
    return load_scene({"s.json", text, {}}, options);
}

/// The lines of the load error, or none for a valid scene.
inline Lines errors_in(const std::string& text, const Lines& assignments = {}) {
    Lines lines;
    try {
        load_text(text, assignments);
    } catch (const InputError& error) {
        std::istringstream message(error.what());
        for (std::string line; std::getline(message, line);) lines.push_back(line);
    }
    return lines;
}

/// The same, but fails the test unless there is exactly one.
inline std::string only_error_in(const std::string& text, const Lines& assignments = {}) {
    const Lines lines = errors_in(text, assignments);
    EXPECT_THAT(lines, testing::SizeIs(1)) << text.substr(0, 200);
    return lines.empty() ? "" : lines.front();
}

/// A scene of one emitter with these members.
inline std::string with_emitter(const std::string& members) {
    return R"({"emitters": [{)" + members + "}]}";
}

inline SceneEmitter emitter_with(const std::string& members) {
    return load_text(with_emitter(members)).scene.emitters.at(0);
}

}  // namespace plume
