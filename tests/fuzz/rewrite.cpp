/// Fuzzes saving from the preview. The input is two scenes split by a form feed; the first is edited into the second.

#include "scene/rewrite.h"

#include <cassert>

#include "core/errors.h"
#include "scene/asset_cache.h"
#include "scene/load.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string input(data, size);
    const size_t split = input.find('\f');
    const std::string text = input.substr(0, split);
    if (split == std::string::npos || text.find('\0') != std::string::npos) return 0;
    std::string before;
    std::string after;
    try {
        before = expanded_json_of(load_scene({"before.json", text}).scene);
        after = expanded_json_of(load_scene({"after.json", input.substr(split + 1)}).scene);
    } catch (const InputError&) {
        return 0;
    }
    AssetCache assets({});
    assert(expanded_json_of(load_scene({"saved.json", rewrite_scene_text(text, before, after, assets)}).scene) ==
           after);
    return 0;
}
