/// Fuzzes the reader of checkpoints, behind its hash. The input edits a sound file, so that no seed depends on the
/// format: each three bytes are an offset and the byte to put there. One or two left over cut the file short.

#include <cassert>

#include "core/errors.h"
#include "core/files.h"
#include "job/checkpoint_folder.h"
#include "media/import/little_endian.h"
#include "media/output/content_hasher.h"
#include "scene/load.h"
#include "scratch_folder.h"
#include "sim/simulation.h"

namespace plume {
namespace {

constexpr const char* checkpoint_scene =
    R"({"forces": [{"type": "air", "size": [1, 1, 1], "cell": 0.25, "sources": [{"heat": 1}]}],
    "emitters": [{"name": "a", "rate": 60, "life": 0.05, "draw": {"type": "trail"}}, {"parent": {"name": "a", "on": "death"}}]})";

struct SavedRun {
    SavedRun() {
        simulation.advance_to(0.1);
        checkpoints.save(simulation.checkpoint());
        file = std::filesystem::directory_iterator(folder.path())->path();
        state = read_file(file, 1);
        state.resize(state.size() - ContentHasher().hex_digest().size());
    }

    ScratchFolder folder;
    Scene scene = load_scene({"fuzz.json", checkpoint_scene}).scene;
    Simulation simulation{to_simulation_setup(scene)};
    CheckpointFolder checkpoints{folder.path(), scene, {}};
    std::filesystem::path file;
    std::string state;  ///< The file without its hash.
};

}  // namespace
}  // namespace plume

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    static const SavedRun run;
    std::string bytes = run.state;
    for (size_t at = 0; at + 3 <= size; at += 3)
        bytes[load_little_endian<uint16_t>(data + at) % bytes.size()] = data[at + 2];
    if (size % 3 != 0) bytes.resize(bytes.size() * static_cast<uint8_t>(data[size - 1]) / 256);
    ContentHasher hasher;
    hasher.update(bytes);
    run.folder.save(run.file, bytes + hasher.hex_digest());

    Checkpoint checkpoint = run.simulation.checkpoint();
    try {
        run.checkpoints.load(INT64_MAX, checkpoint);
    } catch (const InputError&) {
        assert(bytes != run.state);
        return 0;
    }
    for (const auto& [name, pool] : checkpoint.pools) {
        for (const Block& block : pool.blocks) {
            assert(block.count <= block_capacity);
            for (const Column* column : block.columns()) assert(column->is_uniform() || ~column->mask == 0);
        }
    }
    return 0;
}
