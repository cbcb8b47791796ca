#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace plume {

/// The contents of a JSON file that a job writes. A file's name need not be UTF-8: invalid bytes become U+FFFD.
inline std::string json_file_text(const nlohmann::ordered_json& json) {
    return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace plume
