/// Fuzzes used scenes, with their parameters and expressions. Form feeds split the input into the files 0.json, which
/// is loaded, 1.json and 2.json.

#include <cassert>
#include <sstream>

#include "core/errors.h"
#include "number_mutator.h"
#include "scene/load.h"
#include "scratch_folder.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    static const ScratchFolder folder;
    std::istringstream input(std::string(data, size));
    for (const char* name : {"0.json", "1.json", "2.json"}) {
        std::string text;
        std::getline(input, text, '\f');
        folder.save(name, text);
    }
    try {
        const SceneSource source = find_scene(folder.path() / "0.json");
        LoadedScene loaded = load_scene(source);
        assert(loaded.scene.emitters.size() >= loaded.authored.emitters.size());
        assert(to_render_scene(loaded.scene).emitters.size() == loaded.scene.emitters.size());
    } catch (const InputError&) {
    }
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t max_size, unsigned seed) {
    return plume::mutate_bytes_or_number(data, size, max_size, seed);
}
