/// Generates bash and zsh completion scripts from the commands' declarations.

#include <fmt/format.h>

#include "cli/options.h"
#include "core/replaced.h"

namespace plume::cli {
namespace {

enum class Shell { bash, zsh };
constexpr std::array<std::string_view, 2> shell_names{"bash", "zsh"};

/// The completions for an option's value.
struct Offer {
    std::string words;  ///< Separated by spaces.
    bool files = false;
};

Offer offer_for(const Option& option) {
    const std::string& value = option.value_name;
    const bool lists_choices = value.find('|') != std::string::npos && value == lower_case(value);
    if (lists_choices) return {replaced(value, "|", " ")};
    if (!option.is_operand()) return {"", value == "FILE" || value == "OUT"};
    if (value != "SCENE" && value != "NAME") return {"", true};
    std::vector<std::string> names;
    for (const SceneSource& scene : bundled_scenes()) names.push_back(scene.name);
    return {fmt::format("{}", fmt::join(names, " ")), value == "SCENE"};
}

std::string bash_offer(const Offer& offer) {
    return fmt::format("words='{}' files={}", offer.words, offer.files ? "yes" : "");
}

std::string bash_case(const Command& command) {
    std::string flags = "--help";
    std::string values;
    Offer operand;
    for (const Option& option : command.options) {
        if (option.is_operand()) {
            operand = offer_for(option);
            continue;
        }
        flags += " " + option.spellings().back();
        if (option.value_name.empty()) continue;
        values +=
            fmt::format("        {}) {} ;;\n", fmt::join(option.spellings(), " | "), bash_offer(offer_for(option)));
    }
    return fmt::format(
        "    {})\n        case $before in\n{}        *) if [[ $typed == -* ]]; then words='{}'; else {}; fi ;;\n"
        "        esac ;;\n",
        command.name, values, flags, bash_offer(operand));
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
std::string zsh_text(std::string text) {
    for (const std::string mark : {"\\", "[", "]", ":"}) text = replaced(text, mark, "\\" + mark);
    return replaced(replaced(text, "`", ""), "'", R"('\'')");
}

std::string zsh_value(const Option& option) {
    const Offer offer = offer_for(option);
    std::string action = offer.words.empty() ? " " : "(" + offer.words + ")";
    if (offer.files) action = offer.words.empty() ? "_files" : "{compadd " + offer.words + "; _files}";
    return fmt::format(":{}:{}", zsh_text(option.value_name), action);
}

std::string zsh_case(const Command& command) {
    std::string line = fmt::format("{}) _arguments '--help[Print help.]'", command.name);
    for (const Option& option : command.options) {
        const char* repeat = option.count == Count::any || option.count == Count::one_or_more ? "*" : "";
        const std::string value = option.value_name.empty() ? "" : zsh_value(option);
        for (const std::string& spelling : option.spellings()) {
            const std::string flag = option.is_operand() ? "" : fmt::format("{}[{}]", spelling, zsh_text(option.help));
            line += fmt::format(" \\\n    '{}{}{}'", repeat, flag, value);
        }
    }
    return line + " ;;\n";
}

std::string zsh_script(std::span<const Command> commands) {
    std::string summaries;
    std::string cases;
    for (const Command& command : commands) {
        summaries += fmt::format("    '{}:{}'\n", command.name, zsh_text(command.summary));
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

struct Completion {
    Shell shell = Shell::bash;

    Options options() {
        return {{"SHELL", "bash|zsh", "bash or zsh. For zsh, save it as `_plume` in a folder of `$fpath`.",
                 [this](const std::string& value) { shell = parse_choice<Shell>("SHELL", value, shell_names); },
                 Count::required}};
    }

    ExitStatus run() const {
        print_result(shell == Shell::bash ? bash_script(all_commands()) : zsh_script(all_commands()));
        return success;
    }
};

}  // namespace

Command completion_command() {
    return make_command<Completion>("completion", "Print a shell completion script for bash or zsh.",
                                    {"source <(plume completion bash)"});
}

}  // namespace plume::cli
