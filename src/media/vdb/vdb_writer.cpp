#include "media/vdb/vdb_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/errors.h"
#include "core/strings.h"
#include "media/output/atomic_file.h"
#include "media/output/content_hasher.h"
#include "media/vdb/material_metadata.h"
#include "media/vdb/merge_volumes.h"
#include "media/vdb/protocol.h"

namespace plume {
namespace {

struct NamedGrid {
    std::string_view name;
    const SparseGrid* grid;  ///< Null for an empty one.
    glm::dmat4 to_world;
    int first_channel;
    int components = 1;
    float scale = 1;
};

void send_grid(const NamedGrid& named, vdb::ConverterProcess& converter) {
    std::vector<size_t> filled;
    for (size_t index = 0; named.grid != nullptr && index < named.grid->brick_count(); ++index) {
        bool is_filled = false;
        for (int channel = named.first_channel; channel < named.first_channel + named.components; ++channel)
            is_filled |= std::ranges::any_of(named.grid->brick(index, channel), [](float value) { return value != 0; });
        if (is_filled) filled.push_back(index);
    }

    vdb::GridRecord record{};
    std::ranges::copy(named.name, record.name.begin());
    std::copy_n(glm::value_ptr(named.to_world), record.transform.size(), record.transform.begin());
    record.components = named.components;
    record.brick_count = filled.size();
    converter.send(record);
    for (const size_t index : filled) {
        const glm::ivec3 origin = named.grid->brick_coord(index) * brick_side;
        converter.send(vdb::BrickOrigin{origin.x, origin.y, origin.z});
        for (int component = 0; component < named.components; ++component) {
            Brick values = named.grid->brick(index, named.first_channel + component);
            for (float& value : values) value *= named.scale;
            converter.send(values);
        }
    }
}

std::string encode_grids(std::span<const NamedGrid> grids, const VolumeMaterial& material,
                         vdb::ConverterProcess& converter) {
    vdb::FileRecord header{.grid_count = grids.size(), .material = {}};
    vdb::material_to_text(material).copy(header.material.data(), header.material.size() - 1);
    try {
        converter.send(vdb::Request{.kind = vdb::Request::write});
        converter.send(header);
        for (const NamedGrid& grid : grids) send_grid(grid, converter);
        std::string bytes(converter.receive<uint64_t>(), '\0');
        converter.receive(bytes.data(), bytes.size());
        return bytes;
    } catch (const vdb::ConverterStopped& stop) {
        const bool has_message = stop.exit_status == vdb::failed;
        throw MachineError(fmt::format("OpenVDB could not encode the grids: {}",
                                       has_message ? stop.what() : "it probably ran out of memory"));
    }
}

/// OpenVDB writes a random UUID, by which programs tell that a file has changed. A hash of the rest does that too.
void replace_uuid_with_hash(std::string& bytes) {
    constexpr size_t uuid_start = 21;  // after the signature, three version numbers and a flag
    constexpr size_t uuid_length = 36;
    ContentHasher hasher;
    hasher.update(std::string_view(bytes).substr(uuid_start + uuid_length));
    std::string uuid = hasher.hex_digest();
    for (const size_t dash : {8, 13, 18, 23}) uuid.insert(dash, 1, '-');
    bytes.replace(uuid_start, uuid_length, uuid);
}

}  // namespace

bool is_vdb_path(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".vdb";
}

VdbWriter::VdbWriter() {
    encode_grids({}, {}, converter_);
}

void VdbWriter::write(std::span<const Volume> volumes, AtomicFile& file) {
    const Volume volume = volumes.size() == 1 ? volumes.front() : vdb::merge_volumes(volumes);
    const SparseGrid* voxels = volume.voxels.get();
    const SparseGrid* fire = volume.has_fire() ? voxels : nullptr;
    std::vector<NamedGrid> grids{
        {"density", voxels, volume.voxel_to_world, VolumeChannel::density, 1, volume.material.density_scale},
        {"temperature", fire, volume.voxel_to_world, VolumeChannel::temperature},
        {"flame", fire, volume.voxel_to_world, VolumeChannel::flame},
        {"velocity", volume.velocity.get(), volume.velocity ? volume.velocity_to_world : volume.voxel_to_world, 0, 3}};
    if (volume.has_color()) grids.push_back({"color", voxels, volume.voxel_to_world, VolumeChannel::red, 3});
    std::string bytes = encode_grids(grids, volume.material, converter_);
    replace_uuid_with_hash(bytes);
    file.write(bytes);
}

}  // namespace plume
