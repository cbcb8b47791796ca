#pragma once

#include "core/fields/instance_info.h"

namespace plume {

struct Scene;

inline std::string scoped_name(const std::string& scope, const std::string& name) {
    return scope.empty() ? name : scope + "/" + name;
}

/// Puts the instance's scope before each name in the scene and before each reference to one, and marks what came from
/// it.
void scope_names(Scene& scene, const InstanceInfo& instance);

}  // namespace plume
