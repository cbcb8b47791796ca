#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plume {

/// Where something was written: in the scene's text, or on the command line.
struct Place {
    size_t offset = 0;  ///< In bytes, from the start of the text.
    std::string_view flag;  ///< As typed, such as "--size 640x360". Empty for the scene's text.
};

/// Collects a scene's errors and warnings with their source locations, so that all can be shown together.
class Report {
public:
    static constexpr size_t most_entries = 100;

    /// `text` must outlive the report, as must the flags of all locations.
    Report(std::string file, std::string_view text) : file_(std::move(file)), text_(text) {}

    void error(Place place, std::string path, std::string message);
    void warn(Place place, std::string path, std::string message);

    bool has_errors() const { return !errors_.empty(); }
    bool has_error_at(std::string_view path) const;
    /// Once it is full, further errors are dropped, so callers can stop early.
    bool is_full() const { return errors_.size() >= most_entries; }

    /// Throws InputError with a line for each error, in the order of the text.
    void throw_if_errors() const;
    std::vector<std::string> warnings() const { return lines_of(warnings_, "warning: "); }

private:
    struct Entry {
        Place place;
        std::string path;
        std::string message;
    };

    std::string locate(Place place) const;
    std::vector<std::string> lines_of(std::vector<Entry> entries, std::string_view label) const;

    std::string file_;
    std::string_view text_;
    std::vector<Entry> errors_;
    std::vector<Entry> warnings_;
};

}  // namespace plume
