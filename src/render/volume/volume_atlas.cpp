#include "render/volume/volume_atlas.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "core/errors.h"
#include "core/parallel.h"

namespace plume {
namespace {

/// As near to a cube as may be.
glm::ivec3 choose_grid(const VolumeFrame& frame) {
    size_t count = 0;
    for (const ViewVolume& volume : frame.volumes()) count += volume.packed.boxes.size();
    const size_t max_side = std::min(gl::Texture::max_volume_side() / packed_brick_side, 1024);
    const size_t max_count = max_side * max_side * max_side;
    if (count > max_count) {
        throw MachineError(fmt::format(
            "the volumes have {} bricks, and this OpenGL driver holds {}; use --splatter cpu", count, max_count));
    }
    const size_t side = std::min(static_cast<size_t>(std::cbrt(count)) + 1, max_side);
    return {side, side, (count + side * side - 1) / (side * side)};
}

glm::ivec3 place_of(size_t brick, const glm::ivec3& grid) {
    return {brick % grid.x, brick / grid.x % grid.y, brick / grid.x / grid.y};
}

/// One layer of bricks at a time, which bounds the copy.
gl::Texture upload_bricks(const VolumeFrame& frame, const glm::ivec3& grid) {
    std::vector<const PackedBrick*> bricks;
    for (const ViewVolume& volume : frame.volumes()) {
        for (size_t index = 0; index < volume.packed.boxes.size(); ++index)
            bricks.push_back(&volume.packed.bricks[index]);
    }
    const glm::ivec3 size = grid * packed_brick_side;
    gl::Texture texture = gl::Texture::volume(size, gl::Format::rgba16f);
    const size_t layer_bricks = static_cast<size_t>(grid.x) * grid.y;
    std::vector<HalfPixel> layer(layer_bricks * PackedBrick::voxel_count);
    for (size_t first = 0; first < bricks.size(); first += layer_bricks) {
        parallel_for(std::min(layer_bricks, bricks.size() - first), [&](size_t index) {
            const glm::ivec3 corner = place_of(index, grid) * packed_brick_side;
            const HalfPixel* row = bricks[first + index]->voxels.data();
            for (size_t z = 0; z < packed_brick_side; ++z) {
                for (size_t y = 0; y < packed_brick_side; ++y, row += packed_brick_side)
                    std::copy_n(row, packed_brick_side, &layer[(z * size.y + corner.y + y) * size.x + corner.x]);
            }
        });
        texture.upload_layers(place_of(first, grid).z * packed_brick_side, layer);
    }
    return texture;
}

void append_floats(std::vector<uint32_t>& words, const glm::vec3& values) {
    for (int index = 0; index < 3; ++index) words.push_back(std::bit_cast<uint32_t>(values[index]));
}

/// The first two words are left for the caller.
void append_record(std::vector<uint32_t>& words, const ViewVolume& volume) {
    words.resize(words.size() + 2);
    for (int axis = 0; axis < 3; ++axis) words.push_back(volume.packed.brick_resolution[axis]);
    for (int column = 0; column < 4; ++column) append_floats(words, volume.view_to_voxel[column]);
    append_floats(words, {volume.step, volume.material.sheet_width, volume.material.sheet_density});
    words.push_back(std::bit_cast<uint32_t>(volume.material.sheet_temperature));
    for (int column = 0; column < 3; ++column) append_floats(words, volume.material.glow[column]);
    assert(words.size() % volume_record_words == 0);
}

std::vector<uint32_t> make_records(const VolumeFrame& frame, const glm::ivec3& grid) {
    std::vector<uint32_t> words;
    for (const ViewVolume& volume : frame.volumes()) append_record(words, volume);
    for (const Slice& slice : frame.slices()) append_floats(words, {slice.front, slice.thickness, frame.fade(slice)});
    size_t record = 0;
    size_t first_brick = 0;
    for (const ViewVolume& volume : frame.volumes()) {
        words[record] = static_cast<uint32_t>(words.size());
        for (const SliceRange& range : volume.tile_slices) {
            words.push_back(range.begin);
            words.push_back(range.end);
        }
        words[record + 1] = static_cast<uint32_t>(words.size());
        const auto encode = [&](int32_t index) {
            if (index == SparseGrid::no_brick) return index;
            const glm::ivec3 place = place_of(first_brick + index, grid);
            return place.x | place.y << 10 | place.z << 20;
        };
        for (const PackedBrickIndices& indices : volume.packed.table) {
            words.push_back(encode(indices.smoke));
            words.push_back(encode(indices.fire));
        }
        record += volume_record_words;
        first_brick += volume.packed.boxes.size();
    }
    return words;
}

}  // namespace

VolumeAtlas::VolumeAtlas(const VolumeFrame& frame)
    : grid_(choose_grid(frame)),
      volume_count_(static_cast<int>(frame.volumes().size())),
      tile_columns_(frame.tile_columns()),
      bricks_(upload_bricks(frame, grid_)),
      records_(gl::Texture::uint_buffer(make_records(frame, grid_))) {}

gl::Uniforms VolumeAtlas::uniforms() const {
    return {{"bricks", &bricks_},
            {"records", &records_},
            {"volume_count", volume_count_},
            {"first_slice_word", volume_count_ * volume_record_words},
            {"tile_columns", tile_columns_}};
}

}  // namespace plume
