#include "render/splats/gpu_splats.h"

#include <cstring>

#include "core/parallel.h"
#include "render/shader_constants.h"
#include "render/shaders.h"
#include "render/splats/sprite_uniforms.h"

namespace plume {

namespace {

/// Arrays that go one after another into a buffer, each from a whole texel on.
class BufferLayout {
public:
    static constexpr size_t texel_bytes = 16;

    /// Returns its first texel. `items` must last until `write`.
    template <class Item>
    int add(std::span<const Item> items) {
        parts_.emplace_back(texels_ * texel_bytes, std::as_bytes(items));
        return static_cast<int>(std::exchange(texels_, texels_ + groups_for(items.size_bytes(), texel_bytes)));
    }
    size_t texels() const { return texels_; }

    void write(std::byte* memory) const {
        constexpr size_t piece = 1 << 18;
        parallel_for(parts_.size(), [&](size_t part) {
            const std::span<const std::byte> bytes = parts_[part].second;
            parallel_for(groups_for(bytes.size(), piece), [&](size_t index) {
                std::memcpy(memory + parts_[part].first + index * piece, &bytes[index * piece],
                            std::min(piece, bytes.size() - index * piece));
            });
        });
    }

private:
    std::vector<std::pair<size_t, std::span<const std::byte>>> parts_;
    size_t texels_ = 0;
};

/// Adds the grids to `layout`, and returns their records, as shaders/sprite_look.glsl describes them.
std::vector<glm::vec4> add_cascades(const SmokeLight& light, BufferLayout& layout) {
    std::vector<glm::vec4> records;
    for (size_t index = 0; const LitCascade& cascade : light.lit_cascades()) {
        const glm::ivec4 extent =
            cascade.light == nullptr
                ? glm::ivec4(0)
                : glm::ivec4(cascade.grid.count, layout.add(std::span(cascade.light, cascade.grid.point_count())));
        records.insert(records.end(), {glm::vec4(cascade.grid.origin(), 1 / cascade.grid.cell_size),
                                       glm::intBitsToFloat(extent),
                                       {cascade.density_scale, light.layout().inverse_limits[index++], 0, 0}});
    }
    return records;
}

}  // namespace

void GpuSplats::build(const Splats& frame) {
    splats.resize(frame.count * sizeof(Splat));
    boxes.resize(frame.count * sizeof(PixelBox));
    keys.resize(frame.count * sizeof(uint32_t));
    copy_finished(frame);
    if (frame.device_sprites != nullptr && !frame.device_sprites->emitters.empty())
        make_sprites(*frame.device_sprites, frame.count);
}

void GpuSplats::copy_finished(const Splats& frame) {
    // They fill the gaps between the device's own rows.
    std::vector<std::pair<size_t, size_t>> gaps{{0, frame.count}};
    size_t count = frame.count;
    for (size_t index = 0; frame.device_sprites != nullptr && index < frame.device_sprites->emitters.size(); ++index) {
        const SpriteState& state = *frame.device_sprites->emitters[index];
        gaps.back().second = state.first_row;
        gaps.emplace_back(state.first_row + state.rows, frame.count);
        count -= state.rows;
    }
    if (count == 0) return;

    const size_t first_box = count * sizeof(Splat);
    const size_t first_key = first_box + count * sizeof(PixelBox);
    std::byte* const memory = finished_stream_.map(first_key + count * sizeof(uint32_t)).data();
    parallel_chunks(count, chunk_count(count, 4096), [&](size_t /*chunk*/, size_t begin, size_t end) {
        std::memcpy(memory + begin * sizeof(Splat), &frame.splats[begin], (end - begin) * sizeof(Splat));
        std::memcpy(memory + first_box + begin * sizeof(PixelBox), &frame.boxes[begin],
                    (end - begin) * sizeof(PixelBox));
        for (size_t row = begin; row < end; ++row)
            reinterpret_cast<uint32_t*>(memory + first_key)[row] =
                frame.boxes[row].empty() ? UINT32_MAX : frame.keys[row];
    });

    const unsigned source = finished_stream_.unmap();
    size_t copied = 0;
    for (const std::pair<size_t, size_t>& gap : gaps) {
        const auto copy = [&](gl::Buffer& buffer, size_t offset, size_t row_bytes) {
            buffer.copy_from(source, offset + copied * row_bytes, gap.first * row_bytes,
                             (gap.second - gap.first) * row_bytes);
        };
        copy(splats, 0, sizeof(Splat));
        copy(boxes, first_box, sizeof(PixelBox));
        copy(keys, first_key, sizeof(uint32_t));
        copied += gap.second - gap.first;
    }
}

void GpuSplats::make_sprites(const DeviceSprites& sprites, size_t rows) {
    BufferLayout layout;
    std::vector<gl::Uniforms> emitters;
    for (const SpriteState* state : sprites.emitters) {
        emitters.push_back(
            sprite_emitter_uniforms(*state, sprites.smoke_light != nullptr) +
            gl::Uniforms{{"first_table_word", 4 * layout.add(std::span(state->table))},
                         {"first_column_word",
                          4 * layout.add(std::span(state->columns).first(state->column_count * state->rows))}});
    }
    std::vector<glm::vec4> lights;
    for (const SphereLight& light : sprites.unshadowed.sphere_lights)
        lights.insert(lights.end(),
                      {glm::vec4(light.position, light.radius * light.radius), glm::vec4(light.intensity, 0)});
    const std::vector<glm::vec4> cascades =
        sprites.smoke_light != nullptr ? add_cascades(*sprites.smoke_light, layout) : std::vector<glm::vec4>();
    const gl::Uniforms offsets{{"first_light_texel", layout.add<glm::vec4>(lights)},
                               {"first_cascade_texel", layout.add<glm::vec4>(cascades)}};

    const size_t bytes = layout.texels() * BufferLayout::texel_bytes;
    layout.write(state_stream_.map(bytes).data());
    frame_data_.resize(bytes);
    frame_data_.copy_from(state_stream_.unmap(), 0, 0, bytes);

    if (!sprite_program_) sprite_program_ = load_compute_program("sprites.comp");
    const gl::Texture data_texels = gl::Texture::view_of(frame_data_, layout.texels());
    const gl::Texture splat_texels = gl::Texture::view_of(splats, 4 * rows);
    sprite_program_->use(sprite_frame_uniforms(sprites) + offsets +
                         gl::Uniforms{{"frame_data", &data_texels},
                                      {"splats", gl::ImageBinding{&splat_texels}},
                                      {"Boxes", &boxes},
                                      {"Keys", &keys}});
    for (size_t index = 0; index < emitters.size(); ++index) {
        constexpr size_t groups_per_row = 1024;
        const size_t groups = groups_for(sprites.emitters[index]->rows, group_size);
        gl::dispatch(*sprite_program_, emitters[index], std::min(groups, groups_per_row),
                     groups_for(groups, groups_per_row));
    }
}

}  // namespace plume
