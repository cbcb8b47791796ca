/// Generates the man page and docs/commands.md from the commands' declarations.

#include <fmt/format.h>

#include <algorithm>

#include "cli/command.h"
#include "core/replaced.h"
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

std::string term_of(const Option& option) {
    if (option.is_operand()) return option.name;
    return fmt::format("{}{}{}", fmt::join(option.spellings(), ", "), option.value_name.empty() ? "" : " ",
                       option.value_name);
}

std::string usage_of(const Command& command) {
    std::string usage = "plume " + command.name;
    bool has_more = false;
    for (const Option& option : command.options) {
        const bool is_needed = option.count == Count::required || option.count == Count::one_or_more;
        if (is_needed) usage += " " + term_of(option) + (option.count == Count::one_or_more ? "..." : "");
        has_more = has_more || !is_needed;
    }
    return usage + (has_more ? " [OPTIONS]" : "");
}

/// The names of the commands that have an option with the same name and help, separated by commas.
std::string takers_of(const Option& option, std::span<const Command> commands) {
    const auto is_same = [&](const Option& other) { return other.name == option.name && other.help == option.help; };
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        if (std::ranges::any_of(command.options, is_same)) names.emplace_back(command.name);
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

/// An option that several commands take is described once, after them all.
std::vector<Section> sections_of(std::span<const Command> commands) {
    std::vector<Section> sections;
    std::vector<Section> shared;
    for (const Command& command : commands) {
        Section section{command.name, usage_of(command), command.summary, "Argument", {}, command.examples};
        std::vector<std::string> others;
        for (const Option& option : command.options) {
            const std::string takers = takers_of(option, commands);
            Section* home = &section;
            if (!option.is_operand() && takers != command.name) {
                others.push_back("`" + option.spellings().back() + "`");
                const std::string title = "Options of " + takers;
                const auto found = std::ranges::find(shared, title, &Section::title);
                home = found != shared.end() ? &*found : &shared.emplace_back(Section{title, "", "", "Option"});
            }
            const std::pair term(term_of(option), option.help);
            if (std::ranges::find(home->terms, term) == home->terms.end()) home->terms.push_back(term);
        }
        if (!others.empty()) section.text += fmt::format(" It shares these options: {}.", fmt::join(others, ", "));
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

std::string as_markdown(std::span<const Section> sections) {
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
            page += fmt::format("| `{}` | {} |\n", replaced(term, "|", "\\|"), replaced(meaning, "|", "\\|"));
        }
        if (!section.examples.empty()) page += fmt::format("\n```sh\n{}\n```\n", fmt::join(section.examples, "\n"));
    }
    return page;
}

/// Escapes what roff would read as a request or typeset as another character, and sets `code` spans in bold.
std::string roff_text(std::string_view text) {
    std::string line = "\\&";
    bool is_bold = false;
    for (const char letter : text) {
        if (letter == '`') is_bold = !is_bold;
        switch (letter) {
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
                line += letter;
        }
    }
    return line + "\n";
}

std::string as_roff(std::span<const Section> sections) {
    std::string page = ".TH PLUME 1 \"\" \"Plume " PLUME_VERSION
                       "\" \"User Commands\"\n.nh\n.ad l\n"
                       ".SH NAME\nplume \\- render particle effects from a scene file\n"
                       ".SH SYNOPSIS\n.B plume\n.I COMMAND\n.RI [ OPTIONS ]\n"
                       ".SH DESCRIPTION\n" +
                       roff_text(
                           "Plume turns a JSON scene into video, images, flipbooks or point caches. It needs no "
                           "display and no GPU, and gives the same particles on every machine. `plume list` names the "
                           "bundled scenes, and `plume schema --markdown` describes every field.") +
                       ".SH COMMANDS\n";
    for (const Section& section : sections) {
        page += section.usage.empty() ? ".SH " + upper_case(section.title) + "\n" : ".SS " + roff_text(section.usage);
        if (!section.text.empty()) page += roff_text(section.text);
        for (const auto& [term, meaning] : section.terms)
            page += ".TP\n" + roff_text("`" + term + "`") + roff_text(meaning);
        if (section.examples.empty()) continue;
        page += ".PP\n.EX\n";
        for (const std::string& example : section.examples) page += roff_text("$ " + example);
        page += ".EE\n";
    }
    return page + ".SH SEE ALSO\nThe manual in\n.IR /usr/share/doc/plume ,\nwhich starts at README.md.\n";
}

struct Manual {
    bool wants_markdown = false;

    Options options() {
        return {{"--markdown", "", "Print it as Markdown.", [this](const std::string&) { wants_markdown = true; }}};
    }

    ExitStatus run() const {
        const std::vector<Section> sections = sections_of(all_commands());
        print_result(wants_markdown ? as_markdown(sections) : as_roff(sections));
        return success;
    }
};

}  // namespace

Command manual_command() {
    return make_command<Manual>("manual", "Print the man page.", {"plume manual > plume.1"});
}

}  // namespace plume::cli
