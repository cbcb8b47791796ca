#include "cli/command.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/errors.h"

namespace plume::cli {

std::vector<std::string> Option::spellings() const {
    const size_t comma = name.find(',');
    if (comma == std::string::npos) return {name};
    return {name.substr(0, comma), name.substr(comma + 1)};
}

std::vector<Command> all_commands() {
    return {
        render_command(),  preview_command(), simulate_command(), encode_command(),
        compare_command(), check_command(),   list_command(),     new_command(),
        schema_command(),  doctor_command(),  manual_command(),   completion_command(),
    };
}

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
    throw MachineError("cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace plume::cli
