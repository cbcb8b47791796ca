#pragma once

#include "scene/json/json_node.h"

namespace plume {

/// The JSON values in a tree. Each 100 bytes of a string or a key count as one more.
size_t count_values(const JsonNode& node);
inline size_t count_values(std::string_view text) {
    return text.size() / 100;
}

/// Parameters, copies and used files multiply each other, so a few lines could expand to any size. One budget for the
/// whole scene counts each value that is copied or read again.
class ExpansionBudget {
public:
    /// Past the limit it throws InputError at `location`: to collect further mistakes would take as long.
    void spend(size_t values, SourceLocation location, const DiagnosticReport& report);

private:
    size_t spent_ = 0;
};

}  // namespace plume
