#pragma once

#include <gmock/gmock.h>

#include "core/errors.h"
#include "scene/load.h"

namespace plume {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

using Lines = std::vector<std::string>;

/// `assignments` are as for `--set`.
LoadedScene load_text(const std::string& text, const Lines& assignments = {});
/// The lines of the load error, or none for a valid scene.
Lines errors_in(const std::string& text, const Lines& assignments = {});
/// The same, but fails the test unless there is exactly one.
std::string only_error_in(const std::string& text, const Lines& assignments = {});

/// A scene of one emitter with these members.
std::string with_emitter(const std::string& members);
SceneEmitter emitter_with(const std::string& members);

/// Every field of a scene, so that two can be compared.
std::string json_of(Scene scene);

}  // namespace plume
