#include <fmt/core.h>

#include "cli/command.h"
#include "core/errors.h"
#include "media/pending_file.h"
#include "scene/source.h"

namespace plume::cli {
namespace {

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
        std::error_code ignored;  // Writing the file tells of it.
        if (!path.has_filename() || std::filesystem::is_directory(path, ignored)) {
            throw InputError(fmt::format("{}: is a folder; give -o a file's name", path.string()));
        }
        if (std::filesystem::is_regular_file(path, ignored)) {
            throw InputError(fmt::format("{}: exists already; remove it, or give -o another name", path.string()));
        }
        PendingFile file(path);
        file.write(source.bytes);
        file.commit();
        print_message(fmt::format("Wrote {}", path.string()));
        return success;
    }
};

}  // namespace

Command new_command() {
    return make_command<New>("new", "Copy a bundled scene to start from.", {"plume new campfire -o my-fire.json"});
}

}  // namespace plume::cli
