#pragma once

/// The cli module is the command line. Each file in commands/ declares one `Command` with its options; parser.cpp
/// parses by those declarations, and the help, the man page and shell completion are generated from them. Commands are
/// plain data, so that only parser.cpp pays for compiling CLI11. Start at commands/render.cpp.

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace plume::cli {

enum ExitStatus : int { success = 0, machine_failed = 1, bad_input = 2, frames_differ = 3, signalled = 128 };

/// How often an option may be given.
enum class Occurrence { optional, required, zero_or_more, one_or_more };

struct Option {
    std::string name;        ///< "--size", "-o,--output", or without a dash for a positional argument.
    std::string value_name;  ///< Such as "WxH". Empty for a flag that takes no value.
    std::string help;
    std::function<void(const std::string&)> parse;  ///< Stores a value. Throws InputError for a bad one.
    Occurrence occurrence = Occurrence::optional;

    bool is_positional() const { return !name.starts_with('-'); }
    /// Splits the name: "-o,--output" gives "-o" and "--output".
    std::vector<std::string> spellings() const;
};

using Options = std::vector<Option>;

struct Command {
    std::string name;
    std::string summary;
    std::vector<std::string> examples;
    Options options;  ///< Applied in this order, whatever the order on the command line.
    std::function<ExitStatus()> run;
};

/// Builds a command from a struct whose `options()` store their values in it, and whose `run()` acts on them.
template <class State>
Command make_command(std::string name, std::string summary, std::vector<std::string> examples) {
    const auto state = std::make_shared<State>();
    return {std::move(name), std::move(summary), std::move(examples), state->options(),
            [state] { return state->run(); }};
}

Command render_command();
Command preview_command();
Command simulate_command();
Command encode_command();
Command compare_command();
Command check_command();
Command list_command();
Command new_command();
Command schema_command();
Command doctor_command();
Command manual_command();
Command completion_command();

/// In the order that the help lists them.
std::vector<Command> all_commands();

/// Writes to standard output. Throws MachineError if that fails.
void print_result(std::string_view text);

}  // namespace plume::cli
