#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace plume {

class Parameters;

/// One use of a scene file: as the scene itself, or as one effect.
struct SourceFile {
    std::string name;
    std::string_view text;
    std::filesystem::path folder;            ///< What its paths are relative to. Only set for an effect.
    const Parameters* parameters = nullptr;  ///< What its expressions may name.
};

/// Where something was written: in the scene's text, or on the command line.
struct SourceLocation {
    size_t offset = 0;                 ///< In bytes, from the start of the text.
    std::string_view flag;             ///< As typed, such as "--size 640x360". Empty for the scene's text.
    const SourceFile* file = nullptr;  ///< Null for the outermost scene.
};

/// Collects a scene's errors and warnings with their source locations, so that all can be shown together.
class DiagnosticReport {
public:
    static constexpr size_t max_entries = 100;

    /// `text` must outlive the report, as must the flags of all locations.
    DiagnosticReport(std::string file, std::string_view text) : file_{std::move(file), text} {}

    const SourceFile& file_of(SourceLocation location) const {
        return location.file != nullptr ? *location.file : file_;
    }
    /// Those of the outermost scene.
    void set_parameters(const Parameters* parameters) { file_.parameters = parameters; }
    /// Sets the chain of uses that is added to each later message, and returns the one before.
    std::string set_chain(std::string chain) { return std::exchange(chain_, std::move(chain)); }
    std::string format_location(SourceLocation location) const;

    void error(SourceLocation location, std::string path, std::string message);
    void warn(SourceLocation location, std::string path, std::string message);

    bool has_errors() const { return !errors_.empty(); }
    size_t error_count() const { return errors_.size(); }
    /// Withdraws all but the first `count` errors, so that a better message can replace them.
    void keep_errors(size_t count) { errors_.resize(count); }
    bool has_error_at(std::string_view path) const;
    /// Once it is full, further errors are dropped, so callers can stop early.
    bool is_full() const { return errors_.size() >= max_entries; }

    /// Throws InputError with a line for each error, in the order of the text.
    void throw_if_errors() const;
    std::vector<std::string> warnings() const { return format_lines(warnings_, "warning: "); }

private:
    struct Entry {
        SourceLocation location;
        std::string path;
        std::string message;
        std::string chain;
    };

    std::vector<std::string> format_lines(std::vector<Entry> entries, std::string_view label) const;

    SourceFile file_;
    std::string chain_;
    std::vector<Entry> errors_;
    std::vector<Entry> warnings_;
};

}  // namespace plume
