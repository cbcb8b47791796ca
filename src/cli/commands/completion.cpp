/// Generates bash and zsh completion scripts from the commands' declarations.

#include <fmt/format.h>

#include "cli/options.h"
#include "core/strings.h"

namespace plume::cli {
namespace {

enum class Shell { bash, zsh };
constexpr std::array<std::string_view, 2> shell_names{"bash", "zsh"};

/// The completions for an option's value.
struct Candidates {
    std::string words;  ///< Separated by spaces.
    bool files = false;
};

Candidates candidates_for(const Option& option) {
    const std::string& value = option.value_name;
    const bool lists_choices = value.find('|') != std::string::npos && value == lower_case(value);
    if (lists_choices) return {replace_all(value, "|", " ")};
    if (!option.is_positional()) return {"", value == "FILE" || value == "OUT"};
    if (value != "SCENE" && value != "NAME") return {"", true};
    std::vector<std::string> names;
    for (const SceneSource& scene : bundled_scenes()) names.push_back(scene.name);
    return {fmt::format("{}", fmt::join(names, " ")), value == "SCENE"};
}

std::string bash_candidates(const Candidates& candidates) {
    return fmt::format("words='{}' files={}", candidates.words, candidates.files ? "yes" : "");
}

std::string bash_case(const Command& command) {
    std::string flags = "--help";
    std::string values;
    Candidates positional;
    for (const Option& option : command.options) {
        if (option.is_positional()) {
            positional = candidates_for(option);
            continue;
        }
        flags += " " + option.spellings().back();
        if (option.value_name.empty()) continue;
        values += fmt::format("        {}) {} ;;\n", fmt::join(option.spellings(), " | "),
                              bash_candidates(candidates_for(option)));
    }
    return fmt::format(
        "    {})\n        case $before in\n{}        *) if [[ $typed == -* ]]; then words='{}'; else {}; fi ;;\n"
        "        esac ;;\n",
        command.name, values, flags, bash_candidates(positional));
}

std::string bash_script(std::span<const Command> commands) {
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += command.name + " ";
        cases += bash_case(command);
    }
    return fmt::format(R"(_plume() {{
    local typed=$2 before=$3 words='' files=''
    if ((COMP_CWORD == 1)); then words='{}--help --version'; else case ${{COMP_WORDS[1]}} in
{}    esac fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed"; [[ -z $files ]] || compgen -f -- "$typed")
    [[ -z $files ]] || compopt -o filenames 2>/dev/null || true
}}
complete -F _plume plume
)",
                       names, cases);
}

/// Escapes a description for use inside single quotes in an `_arguments` specification.
std::string zsh_escape(std::string text) {
    for (const std::string special : {"\\", "[", "]", ":"}) text = replace_all(text, special, "\\" + special);
    return replace_all(replace_all(text, "`", ""), "'", R"('\'')");
}

std::string zsh_value(const Option& option) {
    const Candidates candidates = candidates_for(option);
    std::string action = candidates.words.empty() ? " " : "(" + candidates.words + ")";
    if (candidates.files) action = candidates.words.empty() ? "_files" : "{compadd " + candidates.words + "; _files}";
    return fmt::format(":{}:{}", zsh_escape(option.value_name), action);
}

std::string zsh_case(const Command& command) {
    std::string line = fmt::format("{}) _arguments '--help[Print help.]'", command.name);
    for (const Option& option : command.options) {
        const char* repeat =
            option.occurrence == Occurrence::zero_or_more || option.occurrence == Occurrence::one_or_more ? "*" : "";
        const std::string value = option.value_name.empty() ? "" : zsh_value(option);
        for (const std::string& spelling : option.spellings()) {
            const std::string flag =
                option.is_positional() ? "" : fmt::format("{}[{}]", spelling, zsh_escape(option.help));
            line += fmt::format(" \\\n    '{}{}{}'", repeat, flag, value);
        }
    }
    return line + " ;;\n";
}

std::string zsh_script(std::span<const Command> commands) {
    std::string summaries;
    std::string cases;
    for (const Command& command : commands) {
        summaries += fmt::format("    '{}:{}'\n", command.name, zsh_escape(command.summary));
        cases += zsh_case(command);
    }
    return fmt::format(R"(#compdef plume
local -a subcommands=(
{})
if ((CURRENT == 2)); then _describe command subcommands; return; fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       summaries, cases);
}

struct CompletionCommand {
    Shell shell = Shell::bash;

    Options options() {
        return {{"SHELL", "bash|zsh", "bash or zsh. For zsh, save it as `_plume` in a folder of `$fpath`.",
                 [this](const std::string& value) { shell = parse_choice<Shell>("SHELL", value, shell_names); },
                 Occurrence::required}};
    }

    ExitStatus run() const {
        print_result(shell == Shell::bash ? bash_script(all_commands()) : zsh_script(all_commands()));
        return success;
    }
};

}  // namespace

Command completion_command() {
    return make_command<CompletionCommand>("completion", "Print a shell completion script for bash or zsh.",
                                           {"source <(plume completion bash)"});
}

}  // namespace plume::cli
