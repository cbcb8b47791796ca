/// Generates the man page and docs/reference/commands.md from the commands' declarations.

#include <fmt/format.h>

#include <algorithm>

#include "cli/command.h"
#include "core/strings.h"
#include "scene/text.h"

namespace plume::cli {
namespace {

/// A section of the manual. Its strings may contain Markdown `code` spans.
struct Section {
    std::string title;
    std::string usage;
    std::string text;
    std::string term_heading;
    std::vector<std::pair<std::string, std::string>> terms;
    std::vector<std::string> examples;
};

std::string option_synopsis(const Option& option) {
    if (option.is_positional()) return option.name;
    return fmt::format("{}{}{}", fmt::join(option.spellings(), ", "), option.value_name.empty() ? "" : " ",
                       option.value_name);
}

std::string usage_line(const Command& command) {
    std::string usage = "plume " + command.name;
    bool has_optional = false;
    for (const Option& option : command.options) {
        const bool is_required =
            option.occurrence == Occurrence::required || option.occurrence == Occurrence::one_or_more;
        if (is_required)
            usage += " " + option_synopsis(option) + (option.occurrence == Occurrence::one_or_more ? "..." : "");
        else if (option.is_positional())
            usage += " [" + option_synopsis(option) + "]";
        else
            has_optional = true;
    }
    return usage + (has_optional ? " [OPTIONS]" : "");
}

/// The names of the commands that have an option with the same name and help, separated by commas.
std::string commands_with_option(const Option& option, std::span<const Command> commands) {
    const auto is_same = [&](const Option& other) { return other.name == option.name && other.help == option.help; };
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        if (std::ranges::any_of(command.options, is_same)) names.emplace_back(command.name);
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

/// An option that several commands take is described once, after them all.
std::vector<Section> build_sections(std::span<const Command> commands) {
    std::vector<Section> sections;
    std::vector<Section> shared;
    for (const Command& command : commands) {
        Section section{command.name, usage_line(command), command.summary, "Argument", {}, command.examples};
        std::vector<std::string> shared_names;
        for (const Option& option : command.options) {
            const std::string owners = commands_with_option(option, commands);
            Section* target = &section;
            if (!option.is_positional() && owners != command.name) {
                shared_names.push_back("`" + option.spellings().back() + "`");
                const std::string title = "Options of " + owners;
                const auto found = std::ranges::find(shared, title, &Section::title);
                target = found != shared.end() ? &*found : &shared.emplace_back(Section{title, "", "", "Option"});
            }
            const std::pair term(option_synopsis(option), option.help);
            if (std::ranges::find(target->terms, term) == target->terms.end()) target->terms.push_back(term);
        }
        if (!shared_names.empty())
            section.text += fmt::format(" It shares these options: {}.", fmt::join(shared_names, ", "));
        sections.push_back(std::move(section));
    }
    sections.insert(sections.end(), shared.begin(), shared.end());
    sections.push_back({.title = "Environment",
                        .term_heading = "Variable",
                        .terms = {{"PLUME_SIMD", "`scalar`, `sse4`, `avx2` or `avx512` caps the instruction set."}}});
    sections.push_back(
        {.title = "Exit status",
         .text = "Messages and progress go to standard error. Warnings do not change the status.",
         .term_heading = "Status",
         .terms = {{"0", "Done."},
                   {"1", "The machine failed: no OpenGL, a full disk, a closed pipe, too little memory."},
                   {"2", "Bad usage, or a bad scene or asset."},
                   {"3", "`compare` found frames that differ."},
                   {"128 + N", "Interrupted by signal N."}}});
    return sections;
}

std::string to_markdown(std::span<const Section> sections) {
    std::string page =
        "<!-- Written by scripts/generate from the declarations in src/cli/. -->\n\n# Command reference\n\n"
        "`plume COMMAND --help` and `man plume` say the same, and `plume --version` prints the version. See also\n"
        "[overrides and messages](overrides.md) and [outputs](outputs.md).\n";
    for (const Section& section : sections) {
        page += fmt::format("\n## {}\n", section.title);
        if (!section.usage.empty()) page += fmt::format("\n    {}\n", section.usage);
        if (!section.text.empty()) page += fmt::format("\n{}\n", section.text);
        if (!section.terms.empty()) page += fmt::format("\n| {} | Meaning |\n|---|---|\n", section.term_heading);
        for (const auto& [term, meaning] : section.terms) {
            page += fmt::format("| `{}` | {} |\n", replace_all(term, "|", "\\|"), replace_all(meaning, "|", "\\|"));
        }
        if (!section.examples.empty()) page += fmt::format("\n```sh\n{}\n```\n", fmt::join(section.examples, "\n"));
    }
    return page;
}

/// Escapes what roff would read as a request or typeset as another character, and sets `code` spans in bold.
std::string roff_escape(std::string_view text) {
    std::string line = "\\&";
    bool is_bold = false;
    for (const char c : text) {
        if (c == '`') is_bold = !is_bold;
        switch (c) {
            case '`':
                line += is_bold ? "\\fB" : "\\fR";
                break;
            case '\\':
                line += "\\e";
                break;
            case '-':
                line += "\\-";
                break;
            case '\'':
                line += "\\(aq";
                break;
            default:
                line += c;
        }
    }
    return line + "\n";
}

std::string to_roff(std::span<const Section> sections) {
    std::string page = ".TH PLUME 1 \"\" \"Plume " PLUME_VERSION
                       "\" \"User Commands\"\n.nh\n.ad l\n"
                       ".SH NAME\nplume \\- render particle effects from a scene file\n"
                       ".SH SYNOPSIS\n.B plume\n.I COMMAND\n.RI [ OPTIONS ]\n"
                       ".SH DESCRIPTION\n" +
                       roff_escape(
                           "Plume turns a JSON scene into video, images, flipbooks or point caches. It needs no "
                           "display and no GPU, and gives the same particles on every machine. `plume list` names the "
                           "bundled scenes, and `plume schema --markdown` describes every field.") +
                       ".SH COMMANDS\n";
    for (const Section& section : sections) {
        page += section.usage.empty() ? ".SH " + upper_case(section.title) + "\n" : ".SS " + roff_escape(section.usage);
        if (!section.text.empty()) page += roff_escape(section.text);
        for (const auto& [term, meaning] : section.terms)
            page += ".TP\n" + roff_escape("`" + term + "`") + roff_escape(meaning);
        if (section.examples.empty()) continue;
        page += ".PP\n.EX\n";
        for (const std::string& example : section.examples) page += roff_escape("$ " + example);
        page += ".EE\n";
    }
    return page + ".SH SEE ALSO\nThe manual in\n.IR /usr/share/doc/plume ,\nwhich starts at README.md.\n";
}

struct ManualCommand {
    bool wants_markdown = false;

    Options options() {
        return {{"--markdown", "", "Print it as Markdown.", [this](const std::string&) { wants_markdown = true; }}};
    }

    ExitStatus run() const {
        const std::vector<Section> sections = build_sections(all_commands());
        print_result(wants_markdown ? to_markdown(sections) : to_roff(sections));
        return success;
    }
};

}  // namespace

Command manual_command() {
    return make_command<ManualCommand>("manual", "Print the man page.", {"plume manual > plume.1"});
}

}  // namespace plume::cli
