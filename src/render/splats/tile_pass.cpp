#include "gl/context.h"
#include "render/shader_constants.h"
#include "render/splats/gpu_sort.h"
#include "render/splats/gpu_splats.h"
#include "render/splats/splat_pass.h"
#include "render/volume/gpu_volume_light.h"
#include "render/volume/volume_layer.h"

namespace plume {
namespace {

/// The splats that are binned at once, which bounds the bins and the length of a dispatch. llvmpipe ends a shader's
/// loops after 65,535 turns in all.
size_t splats_per_batch() {
    return gl::current_driver().is_software ? 1 << 14 : 1 << 20;
}

/// What shaders/tile_rays.glsl needs.
struct TileRays {
    TileRays(Size size, bool has_world, const ShaderDefines& defines)
        : program(load_compute_program("draw_tiles.comp", defines + ShaderDefines{{"VOLUMES", true}})),
          layer(has_world, ShaderStage::compute),
          colors(size, gl::Format::rgba32f),
          colors_before(size, gl::Format::rgba32f),
          states(size, gl::Format::rgba32f) {}

    /// Returns the uniforms of each slab.
    std::vector<gl::Uniforms> begin(const VolumeFrame& frame, const gl::Uniforms& gbuffer_uniforms) {
        layer.begin(frame, gbuffer_uniforms);
        colors.framebuffer.clear_colors({0, 0, 0, 1});
        colors_before.framebuffer.clear_colors({0, 0, 0, 1});
        states.framebuffer.clear_colors({1, 0, 0, 0});

        const std::span<const Slice> slices = frame.slices();
        const auto count = static_cast<int>(slices.size());
        const auto front_of = [&](int slice) {
            return slice == 0      ? 0
                   : slice < count ? std::max(slices[slice].front, 0.F)
                                   : std::numeric_limits<float>::max();
        };
        std::vector<gl::Uniforms> slabs;
        for (int first = 0; first < count; first += layer.slices_per_call()) {
            const int end = std::min(first + layer.slices_per_call(), count);
            slabs.push_back(layer.uniforms() +
                            gl::Uniforms{{"ray_colors", gl::ImageBinding{&colors.texture}},
                                         {"ray_colors_before", gl::ImageBinding{&colors_before.texture}},
                                         {"ray_states", gl::ImageBinding{&states.texture}},
                                         {"end_slice", end},
                                         {"slab_depths", glm::vec2(front_of(first), front_of(end))}});
        }
        return slabs;
    }

    gl::Program program;
    VolumeLayer layer;
    gl::RenderTarget colors, colors_before, states;
};

class TilePass final : public SplatPass {
public:
    TilePass(const RenderScene& scene, const TextureAtlas& atlas)
        : accumulation_(scene.size, gl::Format::rgba32f),
          has_world_(scene.has_world()),
          columns_(groups_for(scene.size.width, screen_group_side)),
          rows_(groups_for(scene.size.height, screen_group_side)),
          defines_{{"TEXTURES", !atlas.words().empty()}, {"WORLD", has_world_}},
          bin_program_(load_compute_program("bin_splats.comp")),
          draw_program_(load_compute_program("draw_tiles.comp", defines_)) {
        if (!atlas.words().empty()) atlas_ = gl::Texture::uint_buffer(atlas.words());
    }

    std::optional<PooledShadow> begin(const Splats& splats, const VolumeFrame& volumes) override {
        const DeviceVolumes* unlit = volumes.for_device();
        if (unlit == nullptr) return splats_.build(splats, {});
        if (!volume_light_) volume_light_.emplace();
        smoke_shadow_ = splats_.build(splats, volume_light_->cast_shadows(*unlit));
        if (!smoke_shadow_) smoke_shadow_ = volume_light_->sun_shadow();
        return smoke_shadow_;
    }

    Result draw(const Splats& splats, const VolumeFrame& volumes, const gl::Uniforms& gbuffer_uniforms) override {
        gl::Uniforms uniforms =
            gbuffer_uniforms +
            gl::Uniforms{{"splats", splats_.splats.texture()},
                         {"splat_count", static_cast<int>(splats.count)},
                         {"Boxes", &splats_.boxes},
                         {"SortedKeys", &splats_.keys},
                         {"is_sorted", splats.needs_sort},
                         {"Order", splats.needs_sort ? &sort_.sort(splats_.keys, splats.count) : &splats_.keys},
                         {"accumulation", gl::ImageBinding{&accumulation_.texture}}};
        if (atlas_) uniforms.push_back({"atlas", &*atlas_});
        accumulation_.framebuffer.clear_colors({0, 0, 0, 1});

        if (volumes.empty()) {
            draw_batches(splats.count, draw_program_, uniforms, std::vector<gl::Uniforms>(1));
            return {accumulation_.texture};
        }
        if (!rays_) rays_.emplace(accumulation_.texture.size(), has_world_, defines_);
        const std::vector<gl::Uniforms> slabs = rays_->begin(volumes, gbuffer_uniforms);
        if (volumes.for_device() != nullptr) volume_light_->fill(volumes, *smoke_shadow_, rays_->layer.atlas());
        draw_batches(splats.count, rays_->program, uniforms, slabs);
        rays_->layer.blend_under(rays_->colors.texture, accumulation_);
        return {accumulation_.texture, &rays_->colors.texture, &rays_->states.texture};
    }

private:
    /// Only the device knows which slabs a batch reaches, so it is given each.
    void draw_batches(size_t count, const gl::Program& program, const gl::Uniforms& uniforms,
                      const std::vector<gl::Uniforms>& slabs) {
        const size_t words_per_line = groups_for(std::min(count, batch_size_), group_size) * (group_size / 32);
        bins_.resize((columns_ + rows_) * words_per_line * sizeof(uint32_t));
        for (size_t begin = 0; begin < std::max<size_t>(count, 1); begin += batch_size_) {
            const size_t end = std::min(begin + batch_size_, count);
            const gl::Uniforms batch = uniforms + gl::Uniforms{{"Bins", &bins_},
                                                               {"batch_begin", static_cast<int>(begin)},
                                                               {"batch_end", static_cast<int>(end)},
                                                               {"words_per_line", static_cast<int>(words_per_line)},
                                                               {"bin_columns", static_cast<int>(columns_)},
                                                               {"bin_rows", static_cast<int>(rows_)}};
            gl::dispatch(bin_program_, batch, groups_for(end - begin, group_size));
            for (const gl::Uniforms& slab : slabs) gl::dispatch(program, batch + slab, columns_, rows_);
        }
    }

    gl::RenderTarget accumulation_;
    bool has_world_;
    size_t columns_, rows_;
    size_t batch_size_ = splats_per_batch();
    ShaderDefines defines_;
    gl::Program bin_program_, draw_program_;
    std::optional<gl::Texture> atlas_;
    GpuSplats splats_;
    GpuSort sort_;
    gl::Buffer bins_;
    std::optional<PooledShadow> smoke_shadow_;

    // Made for the first frame that has a volume.
    std::optional<GpuVolumeLight> volume_light_;
    std::optional<TileRays> rays_;
};

}  // namespace

std::unique_ptr<SplatPass> make_tile_pass(const RenderScene& scene, const TextureAtlas& atlas) {
    return std::make_unique<TilePass>(scene, atlas);
}

}  // namespace plume
