#include "scene/effects/parameters.h"

#include <fmt/core.h>
#include <algorithm>
#include <cctype>
#include "core/errors.h"
#include "core/strings.h"
#include "scene/effects/expression.h"
#include "scene/json/json_path.h"
#include "scene/json/splice.h"
#include "scene/read.h"
#include "scene/text.h"

namespace plume {
namespace {

/// As in a file. Each parameter could otherwise wrap the one before it.
constexpr size_t max_parameter_depth = 32;

size_t nesting_depth(const JsonNode& node) {
    size_t depth = 0;
    for (const JsonNode& child : node.children) depth = std::max(depth, 1 + nesting_depth(child));
    return depth;
}

bool is_identifier(std::string_view name) {
    const auto is_allowed = [](unsigned char letter) {
        return letter < 0x80 && (std::isalnum(letter) != 0 || letter == '_');
    };
    return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, is_allowed) &&
           std::isdigit(name.front()) == 0;
}

void check_range(const Parameter& parameter, const JsonNode& value, bool may_be_list, const std::string& path,
                 DiagnosticReport& report) {
    const auto is_allowed = [&](const JsonNode& node) {
        return node.kind == JsonNode::Kind::number && node.number >= parameter.min.value_or(-infinity) &&
               node.number <= parameter.max.value_or(infinity);
    };
    const bool is_list = may_be_list && value.kind == JsonNode::Kind::array;
    if (is_list ? std::ranges::all_of(value.children, is_allowed) : !may_be_list && is_allowed(value)) return;
    std::string range = parameter.min ? " from " + number_text(*parameter.min) : "";
    if (parameter.max) range += (parameter.min ? " to " : " up to ") + number_text(*parameter.max);
    if (!range.empty() && !parameter.unit.empty()) range += " " + excerpt(parameter.unit);
    report.error(value.location, path,
                 fmt::format("is {}; it must be {}{}", excerpt(serialize_node(value)),
                             may_be_list ? "a list of numbers" : "a number", range));
}

/// What to say of a name that is not among the `parameters` of `root`.
std::string unknown_parameter_message(const std::string& name, const JsonNode& root) {
    std::vector<std::string_view> names;
    const JsonNode* declarations = root.find("parameters");
    for (size_t index = 0; declarations != nullptr && index < declarations->children.size(); ++index)
        names.push_back(declarations->children[index].key);
    return "is not a parameter; " +
           suggest(name, names, names.empty() ? "that scene has none" : "use " + prose_list(names, "or"));
}

}  // namespace

void Parameters::bind(const JsonNode& root, const JsonNode* with, AssetCache& assets, DiagnosticReport& report) {
    constexpr size_t max_parameters = 256;
    const JsonNode* declarations = root.find("parameters");
    if (declarations != nullptr && declarations->kind != JsonNode::Kind::object) declarations = nullptr;
    if (declarations != nullptr && declarations->children.size() > max_parameters)
        return report.error(declarations->location, "parameters",
                            fmt::format("has more than {}, which is the limit", max_parameters));
    for (size_t index = 0; with != nullptr && index < with->children.size() && !report.is_full(); ++index) {
        const JsonNode& given = with->children[index];
        if (declarations != nullptr && declarations->find(given.key) != nullptr) continue;
        report.error(given.key_location, join_path("with", excerpt(given.key)),
                     unknown_parameter_message(given.key, root));
    }
    for (size_t index = 0; declarations != nullptr && index < declarations->children.size(); ++index) {
        const JsonNode& declaration = declarations->children[index];
        declare(declaration, with != nullptr ? with->find(declaration.key) : nullptr, assets, report);
    }
}

void Parameters::declare(const JsonNode& declaration, const JsonNode* given, AssetCache& assets,
                         DiagnosticReport& report) {
    const std::string path = join_path("parameters", excerpt(declaration.key));
    if (!is_identifier(declaration.key))
        return report.error(
            declaration.key_location, path,
            "cannot be named in an expression; use ASCII letters, digits and _, and start with a letter");
    if (declaration.kind != JsonNode::Kind::object)
        return report.error(declaration.location, path,
                            fmt::format(R"(is {}; write {{"default": {}}})", declaration.summary(),
                                        excerpt(serialize_node(declaration))));
    Parameter parameter{declaration.key};
    const size_t earlier_errors = report.error_count();
    read_slot(declaration, slot(parameter), assets, report, path);
    if (report.error_count() > earlier_errors) return;

    const auto resolve = [&](const JsonNode& node, bool is_text, const std::string& where) {
        const bool is_literal = !is_expression(node) || (is_text && named_by(node, report) == nullptr);
        JsonNode value =
            is_literal ? node : evaluate(node, where, report).value_or(JsonNode{.kind = JsonNode::Kind::number});
        for (JsonNode& item : value.children) {
            if (value.kind == JsonNode::Kind::array && is_expression(item))
                item = evaluate(item, where, report).value_or(item);
        }
        return value;
    };
    JsonNode value = resolve(*parameter.value.node, false, path);
    const std::string value_path = given != nullptr ? join_path("with", parameter.name) : path;
    const bool is_number = value.kind == JsonNode::Kind::number || parameter.min || parameter.max;
    const bool is_list = value.kind == JsonNode::Kind::array;
    if (given != nullptr) value = resolve(*given, value.kind == JsonNode::Kind::string, value_path);
    if (nesting_depth(value) > max_parameter_depth)
        return report.error(value.location, value_path,
                            fmt::format("nests lists more than {} deep", max_parameter_depth));
    if (is_number && report.error_count() == earlier_errors) check_range(parameter, value, is_list, value_path, report);

    if (value.kind == JsonNode::Kind::number) numbers_[parameter.name] = value.number;
    if (value.kind == JsonNode::Kind::boolean) numbers_[parameter.name] = value.boolean ? 1 : 0;
    for (size_t axis = 0; value.kind == JsonNode::Kind::array && axis < std::min<size_t>(value.children.size(), 3);
         ++axis) {
        if (value.children[axis].kind == JsonNode::Kind::number)
            numbers_[parameter.name + '.' + "xyz"[axis]] = value.children[axis].number;
    }
    parameter.value = {serialize_node(value), std::make_shared<const JsonNode>(value)};
    list_.push_back(std::move(parameter));
}

void Parameters::set_index(int index) {
    if (std::ranges::count(list_, "index", &Parameter::name) == 0) numbers_["index"] = index;
}

void Parameters::spend(size_t values, SourceLocation location, const DiagnosticReport& report) {
    if (const Parameters* outermost = report.file_of({}).parameters) outermost->budget_.spend(values, location, report);
}

const JsonNode* Parameters::named_by(const JsonNode& expression, const DiagnosticReport& report) {
    const Parameters* scope = report.file_of(expression.location).parameters;
    if (scope == nullptr) return nullptr;
    const size_t first = std::min(expression.text.find_first_not_of(' ', 1), expression.text.size());
    const std::string name = expression.text.substr(first, expression.text.find_last_not_of(' ') + 1 - first);
    const auto found = std::ranges::find(scope->list_, name, &Parameter::name);
    return found != scope->list_.end() ? found->value.node.get() : nullptr;
}

std::optional<JsonNode> Parameters::evaluate(const JsonNode& expression, const std::string& path,
                                             DiagnosticReport& report) {
    if (const JsonNode* value = named_by(expression, report)) {
        spend(count_values(*value), expression.location, report);
        return *value;
    }
    spend(1 + expression.text.size() / 4, expression.location, report);  // about a value for each token
    const Parameters* scope = report.file_of(expression.location).parameters;
    try {
        static const std::map<std::string, double> no_numbers;
        const double number =
            evaluate_expression(expression.text.substr(1), scope != nullptr ? scope->numbers_ : no_numbers);
        return JsonNode{.kind = JsonNode::Kind::number, .number = number, .location = expression.location};
    } catch (const InputError& cause) {
        std::vector<std::string_view> names;
        for (size_t index = 0; scope != nullptr && index < scope->list_.size(); ++index)
            names.push_back(scope->list_[index].name);
        const std::string word = expression.text.substr(1);
        report.error(expression.location, path,
                     fmt::format("is {}; {}", expression.summary(),
                                 is_identifier(word) ? suggest(word, names, cause.what()) : cause.what()));
        return std::nullopt;
    }
}

}  // namespace plume
