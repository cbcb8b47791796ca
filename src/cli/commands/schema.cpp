#include "scene/docgen/schema.h"

#include "cli/command.h"
#include "scene/docgen/reference.h"

namespace plume::cli {
namespace {

struct SchemaCommand {
    bool as_markdown = false;

    Options options() {
        return {{"--markdown", "", "Print the reference page, for people to read.",
                 [this](const std::string&) { as_markdown = true; }}};
    }

    ExitStatus run() const {
        print_result(as_markdown ? scene_reference() : scene_schema());
        return success;
    }
};

}  // namespace

Command schema_command() {
    return make_command<SchemaCommand>("schema", "Print the JSON Schema of a scene, for editors.",
                                       {"plume schema > plume.schema.json", "plume schema --markdown > reference.md"});
}

}  // namespace plume::cli
