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

/// As near to a cube as may be. It seldom changes, but depends on this frame alone, as the rounding of lookups does.
glm::ivec3 choose_grid(size_t count) {
    const size_t max_side = std::min(gl::Texture::max_volume_side() / packed_brick_side, 1024);
    const size_t max_count = max_side * max_side * max_side;
    if (count > max_count) {
        throw MachineError(fmt::format(
            "the volumes have {} bricks, and this OpenGL driver holds {}; use --splatter cpu", count, max_count));
    }
    count = std::min(std::bit_ceil(count), max_count);
    const size_t side = std::min(static_cast<size_t>(std::cbrt(count)) + 1, max_side);
    return {side, side, (count + side * side - 1) / (side * side)};
}

glm::ivec3 place_of(size_t brick, const glm::ivec3& grid) {
    return {brick % grid.x, brick / grid.x % grid.y, brick / grid.x / grid.y};
}

/// Lays the bricks out as the texture's first layers, row by row, and returns how many layers those are.
int stream_bricks(const VolumeFrame& frame, const glm::ivec3& grid, gl::StreamBuffer& stream) {
    std::vector<const PackedBrick*> bricks;
    for (const ViewVolume& volume : frame.volumes()) {
        for (size_t index = 0; index < volume.packed.boxes.size(); ++index)
            bricks.push_back(&volume.packed.bricks[index]);
    }

    const glm::ivec3 size = grid * packed_brick_side;
    const int layers = std::min((place_of(bricks.size() - 1, grid).z + 1) * packed_brick_side + 1, size.z);
    const size_t layer_texels = static_cast<size_t>(size.x) * size.y;
    auto* const texels = reinterpret_cast<HalfPixel*>(stream.map(layers * layer_texels * sizeof(HalfPixel)).data());
    parallel_for(layers, [&](size_t z) {
        for (size_t y = 0; y < static_cast<size_t>(size.y); ++y) {
            const size_t first = (z / packed_brick_side * grid.y + y / packed_brick_side) * grid.x;
            const size_t within =
                (z % packed_brick_side * packed_brick_side + y % packed_brick_side) * packed_brick_side;
            HalfPixel* row = texels + z * layer_texels + y * size.x;
            // A filter may touch the next brick with no weight, so an unused place must be finite too.
            for (size_t brick = first; brick < first + grid.x; ++brick)
                row = std::copy_n(&bricks[std::min(brick, bricks.size() - 1)]->voxels[within], packed_brick_side, row);
        }
    });
    return layers;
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

gl::Uniforms VolumeAtlas::upload(const VolumeFrame& frame) {
    size_t brick_count = 0;
    for (const ViewVolume& volume : frame.volumes()) brick_count += volume.packed.boxes.size();
    if (const glm::ivec3 grid = choose_grid(brick_count); std::exchange(grid_, grid) != grid)
        bricks_ = gl::Texture::volume(grid * packed_brick_side, gl::Format::rgba16f);
    if (frame.for_device() == nullptr) {
        const int layers = stream_bricks(frame, grid_, stream_);
        bricks_->upload_layers(layers, stream_.unmap());
    }
    records_ = gl::Texture::uint_buffer(make_records(frame, grid_));

    const auto count = static_cast<int>(frame.volumes().size());
    return {{"bricks", &*bricks_},
            {"records", &*records_},
            {"volume_count", count},
            {"first_slice_word", count * volume_record_words},
            {"tile_columns", frame.tile_columns()}};
}

}  // namespace plume
