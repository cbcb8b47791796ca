#include "scene/effects/expression.h"

#include <fmt/core.h>
#include <muParser.h>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>
#include "core/errors.h"
#include "core/math/portable_math.h"
#include "scene/text.h"

namespace plume {
namespace {

constexpr const char* name_characters = "0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// Small whole powers are exact, and may have any base.
double raise_to(double base, double exponent) {
    if (exponent != std::floor(exponent) || std::abs(exponent) > 64) {
        if (!std::isfinite(base) || !std::isfinite(exponent)) return no_value;
        return base > 0 ? portable::pow(base, exponent) : base == 0 && exponent > 0 ? 0 : no_value;
    }
    double product = 1;
    for (int factor = 0; factor < std::abs(exponent); ++factor) product *= base;
    return exponent < 0 ? 1 / product : product;
}

class PortableParser : public mu::Parser {
public:
    PortableParser() {
        ClearFun();
        ClearConst();
        EnableOptimizer(false);  // it reorders sums and products
        EnableBuiltInOprt(false);
        DefineNameChars(name_characters);
        DefineConst("pi", std::numbers::pi);
        define_operators();
        define_functions();
    }

private:
    void define_operators() {
        const auto define = [this](const char* name, mu::EOprtPrecedence precedence, mu::fun_type2 function) {
            DefineOprt(name, function, precedence, precedence == mu::prPOW ? mu::oaRIGHT : mu::oaLEFT);
        };
        define("+", mu::prADD_SUB, [](double a, double b) { return a + b; });
        define("-", mu::prADD_SUB, [](double a, double b) { return a - b; });
        define("*", mu::prMUL_DIV, [](double a, double b) { return a * b; });
        define("/", mu::prMUL_DIV, [](double a, double b) { return a / b; });
        define("^", mu::prPOW, raise_to);
        define("<", mu::prCMP, [](double a, double b) { return a < b ? 1.0 : 0.0; });
        define(">", mu::prCMP, [](double a, double b) { return a > b ? 1.0 : 0.0; });
        define("<=", mu::prCMP, [](double a, double b) { return a <= b ? 1.0 : 0.0; });
        define(">=", mu::prCMP, [](double a, double b) { return a >= b ? 1.0 : 0.0; });
        define("==", mu::prCMP, [](double a, double b) { return a == b ? 1.0 : 0.0; });
        define("!=", mu::prCMP, [](double a, double b) { return a != b ? 1.0 : 0.0; });
    }

    void define_functions() {
        DefineFun(
            "abs", +[](double x) { return std::abs(x); });
        DefineFun(
            "sqrt", +[](double x) { return std::sqrt(x); });
        DefineFun(
            "floor", +[](double x) { return std::floor(x); });
        DefineFun(
            "ceil", +[](double x) { return std::ceil(x); });
        DefineFun(
            "round", +[](double x) { return std::round(x); });
        DefineFun(
            "exp", +[](double x) { return x < 700 ? portable::exp(std::max(x, -700.0)) : no_value; });
        DefineFun(
            "log", +[](double x) { return x > 0 && std::isfinite(x) ? portable::log(x) : no_value; });
        DefineFun(
            "sin", +[](double x) { return std::abs(x) < 1e15 ? portable::sin_turns(x / 360) : no_value; });
        DefineFun(
            "cos", +[](double x) { return std::abs(x) < 1e15 ? portable::cos_turns(x / 360) : no_value; });
        DefineFun("pow", raise_to);
        DefineFun(
            "min", +[](const double* values, int count) { return *std::min_element(values, values + count); });
        DefineFun(
            "max", +[](const double* values, int count) { return *std::max_element(values, values + count); });
        DefineFun(
            "clamp", +[](double x, double low, double high) { return std::min(std::max(x, low), high); });
        DefineFun(
            "mix", +[](double from, double to, double t) { return from + (to - from) * t; });
    }
};

/// To define a variable takes as long as to evaluate a short expression, and a file may have a thousand.
std::map<std::string, double> variables_named_in(const std::string& expression,
                                                 const std::map<std::string, double>& variables) {
    std::map<std::string, double> named;
    for (size_t start = 0; (start = expression.find_first_of(name_characters, start)) != std::string::npos;) {
        const size_t end = expression.find_first_not_of(name_characters, start);
        if (const auto found = variables.find(expression.substr(start, end - start)); found != variables.end())
            named.insert(*found);
        start = end;
    }
    return named;
}

}  // namespace

double evaluate_expression(const std::string& expression, const std::map<std::string, double>& variables) {
    std::map<std::string, double> named = variables_named_in(expression, variables);
    static thread_local PortableParser parser;
    try {
        parser.ClearVar();
        for (auto& [name, value] : named) parser.DefineVar(name, &value);
        parser.SetExpr(expression);
        const double result = parser.Eval();
        if (parser.GetNumResults() != 1) throw InputError("it has a comma outside a function; write 0.5, not 0,5");
        if (!std::isfinite(result)) throw InputError("it has no finite value");
        return result + 0.0;  // which turns -0 into 0
    } catch (const mu::Parser::exception_type& error) {
        const std::string token = error.GetToken().substr(0, error.GetToken().find_first_not_of(name_characters));
        if (error.GetCode() != mu::ecUNASSIGNABLE_TOKEN || token.empty())
            throw InputError(excerpt(error.GetMsg(), 120));
        std::vector<std::string_view> names;
        for (const auto& [name, value] : variables) names.push_back(name);
        for (const auto& [name, function] : parser.GetFunDef()) names.push_back(name);
        throw InputError(fmt::format("no parameter that is a number is named {}; {}", in_quotes(token),
                                     suggest(token, names, R"(declare it in "parameters")")));
    }
}

}  // namespace plume
