/// Fuzzes the scene reader. Text after a form feed is passed as `--set`. A scene that loads must round-trip.

#include <cassert>

#include "core/errors.h"
#include "scene/load.h"
#include "scene/write.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string input(data, size);
    const size_t split = input.find('\f');
    LoadedScene loaded;
    try {
        LoadOptions options;
        if (split != std::string::npos) options.overrides.push_back(Override::from_assignment(input.substr(split + 1)));
        loaded = load_scene({"fuzz.json", input.substr(0, split)}, options);
    } catch (const InputError&) {
        return 0;
    }
    const std::string text = to_json_text(slot(loaded.authored));
    Scene reloaded = load_scene({"again.json", text}).authored;
    assert(to_json_text(slot(reloaded)) == text);
    return 0;
}
