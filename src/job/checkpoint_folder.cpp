#include "job/checkpoint_folder.h"

#include <fmt/format.h>
#include <charconv>
#include <cstring>

#include "core/errors.h"
#include "core/files.h"
#include "job/render/scene_clip.h"
#include "media/output/atomic_file.h"
#include "media/output/content_hasher.h"
#include "scene/scene.h"

namespace plume {

namespace {

constexpr std::string_view checkpoint_extension = ".checkpoint";
/// Its number goes up whenever `transfer` changes.
constexpr std::string_view first_line = "Plume checkpoint 1\n";
constexpr std::string_view release_line = "release " PLUME_VERSION "\n";
constexpr size_t max_checkpoint_mebibytes = 1 << 16;
constexpr const char* damaged_message = "it is damaged; save it again";

struct CheckpointWriter {
    void bytes(void* data, size_t count) { text.append(static_cast<const char*>(data), count); }
    void require(bool /*condition*/) const {}
    size_t remaining() const { return SIZE_MAX; }

    std::string text;
};

struct CheckpointReader {
    void bytes(void* data, size_t count) {
        require(count <= text.size());
        if (count > 0) std::memcpy(data, text.data(), count);
        text.remove_prefix(count);
    }
    void require(bool condition) const {
        if (!condition) throw InputError(damaged_message);
    }
    size_t remaining() const { return text.size(); }

    std::string_view text;
};

// Each `transfer` serializes or deserializes, as its archive is a writer or a reader, so the two cannot disagree.

template <class Archive, class... Values>
void transfer_values(Archive& archive, Values&... values) {
    (archive.bytes(&values, sizeof values), ...);
}

template <class Archive, class Item>
void transfer_size(Archive& archive, std::vector<Item>& items) {
    uint64_t size = items.size();
    transfer_values(archive, size);
    archive.require(size <= archive.remaining());
    items.resize(size);
}

template <class Archive>
void transfer(Archive& archive, Column& column, size_t rows) {
    transfer_values(archive, column.mask);
    archive.require(column.is_uniform() || column.mask == ~size_t{0});
    archive.bytes(column.rows.data(), sizeof(float) * (column.is_uniform() ? max_lanes : rows));
}

template <class Archive>
void transfer(Archive& archive, Block& block) {
    transfer_values(archive, block.count, block.has_runaways);
    archive.require(block.count <= block_capacity);
    for (Column* column : block.columns()) transfer(archive, *column, block.count);
    for (UintColumn* column : {&block.first_step, &block.ids, &block.seeds})
        archive.bytes(column->data(), sizeof(uint32_t) * block.count);
    for (std::vector<Column>* group : block.optional_columns()) {
        transfer_size(archive, *group);
        for (Column& column : *group) transfer(archive, column, block.count);
    }
}

/// What follows from the scene is left out: the names, the layouts and the terrain.
template <class Archive>
void transfer(Archive& archive, Checkpoint& checkpoint) {
    transfer_values(archive, checkpoint.tick, checkpoint.last_air_step, checkpoint.particle_steps, checkpoint.crushed);
    for (auto& [name, pool] : checkpoint.pools) {
        transfer_values(archive, pool.counts, pool.scheduled_births);
        transfer_size(archive, pool.blocks);
        for (Block& block : pool.blocks) transfer(archive, block);
        transfer_size(archive, pool.deferred);
        for (SpawnEvent& event : pool.deferred) {
            transfer_values(archive, event.step, event.tick, event.parent_id, event.first_seed, event.count,
                            event.first_id, event.position, event.velocity, event.up, event.color, event.scale,
                            event.root_height, event.has_room);
        }
    }
    for (auto& [label, state] : checkpoint.air_states) {
        transfer_size(archive, state);
        archive.bytes(state.data(), sizeof(float) * state.size());
    }
    if (!checkpoint.snow) return;
    for (const std::span<std::byte> part : checkpoint.snow->state_bytes()) archive.bytes(part.data(), part.size());
}

std::string hash_of_bytes(std::string_view bytes) {
    ContentHasher hasher;
    hasher.update(bytes);
    return hasher.hex_digest();
}

/// The serialized state in a checkpoint file. Throws InputError unless the file is intact and starts with `header`.
std::string_view verified_state(std::string_view file, std::string_view header) {
    if (!file.starts_with(first_line.substr(0, first_line.rfind(' ')))) throw InputError("it is not a checkpoint");
    const size_t hash_length = hash_of_bytes("").size();
    const std::string_view hashed = file.substr(0, file.size() - std::min(file.size(), hash_length));
    if (!file.ends_with(hash_of_bytes(hashed))) throw InputError(damaged_message);
    if (!hashed.starts_with(fmt::format("{}{}", first_line, release_line)))
        throw InputError("it was saved by another release of Plume; save it again with this one");
    if (!hashed.starts_with(header))
        throw InputError("it was saved from another scene, or with other settings or assets; save it again");
    return hashed.substr(header.size());
}

/// `step` is the one in the file's name.
void deserialize_checkpoint(std::string_view state, int64_t step, Checkpoint& checkpoint) {
    CheckpointReader reader{state};
    transfer(reader, checkpoint);
    reader.require(reader.text.empty());
    if (checkpoint.tick != step)
        throw InputError(fmt::format("it holds step {}, and must be named for it", checkpoint.tick));
}

/// Leaves out the camera, the post-processing and the output, so that one checkpoint serves any of those.
std::string simulation_digest(Scene scene, const JobOptions& options) {
    const bool loops = scene.output.loop;
    scene.output = {.fps = loops ? scene.output.fps : FrameRate(), .detail = scene.output.detail, .loop = loops};
    if (!loops) scene.duration = Scene().duration;
    scene.retime.reset();
    scene.camera = {};
    scene.post = {};
    const ClipInfo clip = clip_of(scene, options);
    return hash_of_bytes(clip.digest + clip.asset_digest +
                         (scene.loop ? fmt::format(" {} {}", scene.loop->steps, scene.loop->warmup_cycles) : ""));
}

std::map<int64_t, std::filesystem::path> list_checkpoints(const std::filesystem::path& folder) {
    std::map<int64_t, std::filesystem::path> files;
    std::error_code error;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename();
        int64_t step = 0;
        const auto [rest, failure] = std::from_chars(name.data(), name.data() + name.size(), step);
        if (failure == std::errc() && rest == checkpoint_extension) files[step] = entry.path();
    }
    if (!files.empty()) return files;
    throw InputError(fmt::format("--checkpoints {}: {}; `plume simulate --checkpoints` saves them", folder.string(),
                                 error ? error.message() : "there are none in it"));
}

}  // namespace

CheckpointFolder::CheckpointFolder(std::filesystem::path folder, const Scene& scene, const JobOptions& options)
    : folder_(std::move(folder)), digest_(simulation_digest(scene, options)) {}

std::string CheckpointFolder::header() const {
    return fmt::format("{}{}scene {}\n", first_line, release_line, digest_);
}

size_t CheckpointFolder::save(Checkpoint checkpoint) const {
    AtomicFile file(folder_ / fmt::format("{:06}{}", checkpoint.tick, checkpoint_extension));
    CheckpointWriter writer{header()};
    writer.text.reserve(checkpoint.bytes());
    transfer(writer, checkpoint);
    const std::string hash = hash_of_bytes(writer.text);
    file.write(writer.text);
    file.write(hash);
    file.commit();
    return writer.text.size() + hash.size();
}

bool CheckpointFolder::load(int64_t step, Checkpoint& checkpoint) const {
    const std::map<int64_t, std::filesystem::path> files = list_checkpoints(folder_);
    // If all are too late, the first is still checked, so that every shard refuses a wrong folder.
    const auto& [file_step, path] = files.begin()->first > step ? *files.begin() : *std::prev(files.upper_bound(step));
    try {
        const std::string bytes = read_file(path, max_checkpoint_mebibytes);
        const std::string_view state = verified_state(bytes, header());
        if (file_step > step) return false;
        deserialize_checkpoint(state, file_step, checkpoint);
        return true;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

}  // namespace plume
