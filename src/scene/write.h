#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/fields/fields.h"

namespace plume {

/// A whole number becomes an integer: 30, not 30.0.
nlohmann::ordered_json number_json(double number);

/// Serializes a slot in a form that read.h accepts. Null for an absent optional.
nlohmann::ordered_json to_json(const Slot& slot);
/// The same, as one line of text.
std::string to_json_text(const Slot& slot);

}  // namespace plume
