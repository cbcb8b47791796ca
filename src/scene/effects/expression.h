#pragma once

#include <map>
#include <string>

namespace plume {

/// Evaluates arithmetic with muparser. Every operator and function is replaced by one that gives the same bits on all
/// machines. Throws InputError with the cause.
double evaluate_expression(const std::string& expression, const std::map<std::string, double>& variables);

}  // namespace plume
