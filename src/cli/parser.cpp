#include "cli/parser.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "core/errors.h"
#include "core/strings.h"
#include "scene/text.h"

namespace plume::cli {
namespace {

std::string top_level_help(std::span<const Command> commands) {
    std::string text = "Plume renders particle effects from a scene file.\n\nUsage: plume COMMAND [OPTIONS]\n\n";
    size_t width = 0;
    for (const Command& command : commands) width = std::max(width, command.name.size());
    for (const Command& command : commands) text += fmt::format("  {:<{}}  {}\n", command.name, width, command.summary);
    return text + "\n`plume COMMAND --help` lists a command's options; `plume --version` prints the version.\n" +
           fmt::format("\nExample:\n  {}\n", commands.front().examples.front());
}

[[noreturn]] void throw_usage_error(const Command& command, std::string_view problem) {
    throw InputError(fmt::format("plume {0}: {1}\nFor example: {2}\n`plume {0} --help` lists the options.",
                                 command.name, problem, command.examples.front()));
}

/// Lists each option with only its value's name, as a man page does.
struct HelpFormatter : CLI::Formatter {
    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_positional() || option->get_expected_max() == 0 ? "" : " " + option->get_type_name();
    }
};

CLI::Option* declare_option(CLI::App& app, const Option& option) {
    if (option.value_name.empty()) return app.add_flag(option.name, option.help)->disable_flag_override();
    CLI::Option* declared = app.add_option(option.name)->description(option.help)->type_name(option.value_name);
    declared->required(option.occurrence == Occurrence::required || option.occurrence == Occurrence::one_or_more);
    if (option.occurrence == Occurrence::zero_or_more || option.occurrence == Occurrence::one_or_more)
        declared->take_all();
    if (option.occurrence == Occurrence::one_or_more) declared->expected(1, -1)->allow_extra_args();
    return declared;
}

std::string describe_unexpected_arg(const std::string& arg, const CLI::App& app) {
    if (!arg.starts_with('-')) {
        const CLI::Option* output = app.get_option_no_throw("--output");
        const bool may_be_output = output != nullptr && output->empty() && arg.find('=') == std::string::npos;
        return fmt::format("{} is one word too many{}", in_quotes(arg),
                           may_be_output ? "; to write to it, put -o before it" : "");
    }
    std::vector<std::string_view> names;
    for (const CLI::Option* option : app.get_options()) {
        names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
    }
    const std::string typed = arg.substr(0, arg.find('='));
    const auto nearest = nearest_name(typed.substr(std::min(typed.find_first_not_of('-'), typed.size())), names);
    return fmt::format("{} is not an option{}", excerpt(typed),
                       nearest ? fmt::format("; did you mean --{}?", *nearest) : "");
}

ExitStatus parse_and_run(const Command& command, std::span<const std::string> args) {
    CLI::App app(command.summary, "plume " + command.name);
    app.formatter(std::make_shared<HelpFormatter>());
    app.footer(
        fmt::format("Example{}:\n  {}", command.examples.size() > 1 ? "s" : "", fmt::join(command.examples, "\n  ")));
    app.set_help_flag("-h,--help", "Print this help.");
    app.allow_extras();
    std::vector<const CLI::Option*> declared;
    declared.reserve(command.options.size());
    for (const Option& option : command.options) declared.push_back(declare_option(app, option));

    try {
        app.parse(std::vector<std::string>(args.rbegin(), args.rend()));
    } catch (const CLI::CallForHelp&) {
        print_result(app.help());
        return success;
    } catch (const CLI::ParseError& error) {
        if (app.remaining_size() == 0) throw_usage_error(command, error.what());
    }
    for (const std::string& arg : app.remaining()) {
        if (arg != "--") throw_usage_error(command, describe_unexpected_arg(arg, app));
    }

    for (size_t index = 0; index < declared.size(); ++index) {
        const Option& option = command.options[index];
        const std::vector<std::string>& values = declared[index]->results();
        if (values.size() > 1 && !option.value_name.empty() &&
            (option.occurrence == Occurrence::optional || option.occurrence == Occurrence::required)) {
            throw_usage_error(command, declared[index]->get_name() + " is given more than once");
        }
        for (const std::string& value : values) option.parse(value);
    }
    return command.run();
}

}  // namespace

ExitStatus dispatch(std::span<const Command> commands, std::vector<std::string> args) {
    if (args.empty()) throw InputError(top_level_help(commands));
    if (args.size() == 2 && args[0] == "help") args = {args[1], "--help"};
    const std::string& first = args.front();
    if (first == "--version") {
        print_result("plume " PLUME_VERSION "\n");
        return success;
    }
    if (first == "--help" || first == "-h" || first == "help") {
        print_result(top_level_help(commands));
        return success;
    }
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        if (command.name == first) return parse_and_run(command, std::span(args).subspan(1));
        names.push_back(command.name);
    }
    throw InputError(fmt::format("plume: {} is not a command; {}", in_quotes(first),
                                 suggest(first, names, "start with " + prose_list(names, "or"))));
}

}  // namespace plume::cli
