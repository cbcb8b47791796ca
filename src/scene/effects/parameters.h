#pragma once

#include <map>
#include "scene/effects/effect.h"
#include "scene/effects/expansion_budget.h"
#include "scene/json/json_node.h"

namespace plume {

class AssetCache;

inline bool is_expression(const JsonNode& node) {
    return node.kind == JsonNode::Kind::string && node.text.starts_with('=');
}

/// The values of one scene file's `parameters`, in one use of that file. An expression is always evaluated among the
/// parameters of the file that it was written in, which its location leads to.
class Parameters {
public:
    /// Declares those of `root`, and takes their values from `with`, which may be null. The file of `root` must point
    /// to this object already.
    void bind(const JsonNode& root, const JsonNode* with, AssetCache& assets, DiagnosticReport& report);

    const std::vector<Parameter>& list() const { return list_; }

    /// For one copy of an effect. A parameter that is named `index` keeps its value.
    void set_index(int index);

    /// The value of the parameter that an expression such as "=height" consists of, if there is one.
    static const JsonNode* named_by(const JsonNode& expression, const DiagnosticReport& report);
    /// That value, or else the number that it works out to. Reports an error at `path` and returns nothing if neither.
    static std::optional<JsonNode> evaluate(const JsonNode& expression, const std::string& path,
                                            DiagnosticReport& report);

    /// Charges the budget of the outermost scene, if `report` has its parameters.
    static void spend(size_t values, SourceLocation location, const DiagnosticReport& report);

private:
    void declare(const JsonNode& declaration, const JsonNode* given, AssetCache& assets, DiagnosticReport& report);

    std::vector<Parameter> list_;
    std::map<std::string, double> numbers_{{"index", 0}};  ///< With the parts of a list of numbers, as `wind.x`.
    mutable ExpansionBudget budget_;
};

}  // namespace plume
