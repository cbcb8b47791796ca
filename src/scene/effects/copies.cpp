#include "scene/effects/copies.h"

#include <cmath>
#include "sim/emitter_filter.h"

namespace plume {
namespace {

/// 0 if the effect has no valid `count`.
int copy_count(const JsonNode& entry, DiagnosticReport& report) {
    const JsonNode* written = entry.find("count");
    if (written == nullptr || entry.find("name") == nullptr) return 0;
    const size_t earlier_errors = report.error_count();
    const double count = is_expression(*written)
                             ? std::round(Parameters::evaluate(*written, "", report).value_or(JsonNode{}).number)
                             : written->number;
    report.keep_errors(earlier_errors);
    return count >= 1 && count <= 1000 && count == std::floor(count) ? static_cast<int>(count) : 0;
}

void move_to_scope(JsonNode& node, const SourceFile* from, const SourceFile* to) {
    if (node.location.file == from) node.location.file = to;
    for (JsonNode& child : node.children) move_to_scope(child, from, to);
}

}  // namespace

bool EffectCopies::unroll(JsonNode& root, const std::filesystem::path& folder, DiagnosticReport& report) {
    JsonNode* effects = root.find("effects");
    if (effects == nullptr || effects->kind != JsonNode::Kind::array) return false;
    const SourceFile& file = report.file_of(root.location);
    const size_t earlier_scopes = scopes_.size();
    size_t parameter_values = 0;
    for (const Parameter& parameter : file.parameters->list())
        parameter_values +=
            1 + count_values(parameter.value.text) + count_values(parameter.about) + count_values(parameter.unit);
    std::vector<JsonNode> entries;
    for (const JsonNode& entry : effects->children) {
        // Past the limit on the list's length the reader refuses it anyway.
        const int count = entries.size() <= max_list_items ? copy_count(entry, report) : 0;
        if (count == 0) entries.push_back(entry);
        Parameters::spend(count * (count_values(entry) + parameter_values), entry.location, report);
        for (int index = 0; index < count; ++index) {
            Scope& scope = scopes_.emplace_back(Scope{*file.parameters});
            scope.parameters.set_index(index);
            scope.file = {file.name, file.text, folder, &scope.parameters};
            JsonNode& copy = entries.emplace_back(entry);
            move_to_scope(copy, entry.location.file, &scope.file);
            copy.find("name")->text += std::to_string(index + 1);
        }
    }
    effects->children = std::move(entries);
    return scopes_.size() > earlier_scopes;
}

}  // namespace plume
