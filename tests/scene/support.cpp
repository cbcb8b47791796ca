#include "scene/support.h"

#include <sstream>

#include "scene/write.h"

namespace plume {

LoadedScene load_text(const std::string& text, const Lines& assignments) {
    LoadOptions options;
    for (const std::string& assignment : assignments)
        options.overrides.push_back(Override::from_assignment(assignment));
    return load_scene({"s.json", text, {}}, options);
}

Lines errors_in(const std::string& text, const Lines& assignments) {
    Lines lines;
    try {
        load_text(text, assignments);
    } catch (const InputError& error) {
        std::istringstream message(error.what());
        for (std::string line; std::getline(message, line);) lines.push_back(line);
    }
    return lines;
}

std::string only_error_in(const std::string& text, const Lines& assignments) {
    const Lines lines = errors_in(text, assignments);
    EXPECT_THAT(lines, testing::SizeIs(1)) << text.substr(0, 200);
    return lines.empty() ? "" : lines.front();
}

std::string with_emitter(const std::string& members) {
    return R"({"emitters": [{)" + members + "}]}";
}

SceneEmitter emitter_with(const std::string& members) {
    return load_text(with_emitter(members)).scene.emitters.at(0);
}

std::string json_of(Scene scene) {
    return to_json_text(slot(scene));
}

}  // namespace plume
