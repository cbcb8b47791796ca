#include <fmt/core.h>

#include <optional>

#include "cli/command.h"
#include "core/errors.h"
#include "media/pending_file.h"
#include "scene/schema.h"
#include "scene/source.h"

namespace plume::cli {
namespace {

constexpr const char* schema_name = "plume.schema.json";

/// The file URL of the schema that was installed with this program, if there is one.
std::optional<std::string> installed_schema() {
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
    const std::filesystem::path path = (folder / PLUME_DATA_FROM_PROGRAM / schema_name).lexically_normal();
    if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
    std::string url = "file://";
    for (const char letter : path.string()) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool is_plain = std::isalnum(byte) != 0 || std::string_view("/.-_").find(letter) != std::string::npos;
        url += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return url;
}

void write_new(const std::filesystem::path& path, std::string_view bytes) {
    PendingFile file(path);
    file.write(bytes);
    file.commit();
    print_message(fmt::format("Wrote {}", path.string()));
}

struct New {
    std::string name;
    std::string output;

    Options options() {
        return {{"NAME", "NAME", "A bundled scene; `plume list` shows them.",
                 [this](const std::string& value) { name = value; }, Count::required},
                {"-o,--output", "FILE", "The copy, which must not exist yet. By default NAME.json.",
                 [this](const std::string& value) { output = value; }}};
    }

    ExitStatus run() const {
        const SceneSource source = bundled_scene(name);
        const std::filesystem::path path = output.empty() ? name + ".json" : output;
        std::error_code ignored;  // Writing the file reports any error.
        if (!path.has_filename() || std::filesystem::is_directory(path, ignored)) {
            throw InputError(fmt::format("{}: is a folder; give -o a file's name", path.string()));
        }
        if (std::filesystem::is_regular_file(path, ignored)) {
            throw InputError(fmt::format("{}: exists already; remove it, or give -o another name", path.string()));
        }
        const std::optional<std::string> installed = installed_schema();
        const std::string line = fmt::format("\n  \"$schema\": \"{}\",", installed.value_or(schema_name));
        write_new(path, std::string(source.bytes).insert(source.bytes.find('{') + 1, line));

        const std::filesystem::path beside = path.parent_path() / schema_name;
        const bool is_file = std::filesystem::is_regular_file(std::filesystem::symlink_status(path, ignored));
        if (!installed && is_file && !std::filesystem::exists(beside, ignored)) write_new(beside, scene_schema());
        return success;
    }
};

}  // namespace

Command new_command() {
    return make_command<New>("new", "Copy a bundled scene to start from, with a schema for editors.",
                             {"plume new campfire -o my-fire.json"});
}

}  // namespace plume::cli
