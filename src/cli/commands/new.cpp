#include <fmt/core.h>

#include <optional>

#include "cli/command.h"
#include "cli/console.h"
#include "core/errors.h"
#include "media/output/atomic_file.h"
#include "scene/docgen/schema.h"
#include "scene/scene_source.h"

namespace plume::cli {
namespace {

constexpr const char* schema_file_name = "plume.schema.json";

/// The file URL of the schema that was installed with this program, if there is one.
std::optional<std::string> installed_schema_url() {
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
    const std::filesystem::path path = (folder / PLUME_DATA_FROM_PROGRAM / schema_file_name).lexically_normal();
    if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
    std::string url = "file://";
    for (const char c : path.string()) {
        const auto byte = static_cast<unsigned char>(c);
        const bool is_unreserved = std::isalnum(byte) != 0 || std::string_view("/.-_").find(c) != std::string::npos;
        url += is_unreserved ? std::string(1, c) : fmt::format("%{:02X}", byte);
    }
    return url;
}

void write_and_report(const std::filesystem::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
    print_summary(fmt::format("Wrote {}", path.string()));
}

struct NewCommand {
    std::string name;
    std::string output;

    Options options() {
        return {{"NAME", "NAME", "A bundled scene; `plume list` shows them.",
                 [this](const std::string& value) { name = value; }, Occurrence::required},
                {"-o,--output", "FILE", "The copy, which must not exist yet. By default NAME.json.",
                 [this](const std::string& value) { output = value; }}};
    }

    ExitStatus run() const {
        const SceneSource source = bundled_scene(name);
        const std::filesystem::path path =
            output.empty() ? std::filesystem::path(name).filename().string() + ".json" : output;
        std::error_code ignored;  // Writing the file reports any error.
        if (!path.has_filename() || std::filesystem::is_directory(path, ignored)) {
            throw InputError(fmt::format("{}: is a folder; give -o a file's name", path.string()));
        }
        if (std::filesystem::is_regular_file(path, ignored)) {
            throw InputError(fmt::format("{}: exists already; remove it, or give -o another name", path.string()));
        }
        const std::optional<std::string> installed = installed_schema_url();
        const std::string line = fmt::format("\n  \"$schema\": \"{}\",", installed.value_or(schema_file_name));
        write_and_report(path, std::string(source.bytes).insert(source.bytes.find('{') + 1, line));

        const std::filesystem::path local_schema = path.parent_path() / schema_file_name;
        const bool is_file = std::filesystem::is_regular_file(std::filesystem::symlink_status(path, ignored));
        if (!installed && is_file && !std::filesystem::exists(local_schema, ignored))
            write_and_report(local_schema, scene_schema());
        return success;
    }
};

}  // namespace

Command new_command() {
    return make_command<NewCommand>("new", "Copy a bundled scene to start from, with a schema for editors.",
                                    {"plume new campfire -o my-fire.json"});
}

}  // namespace plume::cli
