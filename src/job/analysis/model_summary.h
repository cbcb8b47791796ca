#pragma once

#include <string>

#include "geometry/model/model_instance.h"

namespace plume {

/// Lists a model's size, its node tree, its cameras and its animations, in lines of text. Throws InputError if it
/// cannot be posed.
std::string model_summary(const ModelFile& file);

}  // namespace plume
