#include <cstring>

#include "core/parallel.h"
#include "render/splats/splat_pass.h"
#include "render/volume/volume_pass.h"

namespace plume {
namespace {

class QuadPass final : public SplatPass {
public:
    QuadPass(const RenderScene& scene, const TextureAtlas& atlas)
        // 32-bit floats, since thousands of faint splats would each round to nothing in a half-float sum.
        : accumulation_(scene.size, gl::Format::rgba32f),
          defines_{{"TEXTURES", !atlas.words().empty()}, {"WORLD", scene.has_world()}},
          program_(load_program("splat.vert", "splat.frag", defines_)),
          scene_uniforms_{{"frame_center", 0.5F * glm::vec2(scene.size.width, scene.size.height)}},
          has_world_(scene.has_world()) {
        if (!atlas.words().empty())
            scene_uniforms_.push_back({"atlas", &atlas_.emplace(gl::Texture::uint_buffer(atlas.words()))});
    }

    Result draw(const Splats& splats, const VolumeFrame& volumes, const gl::Uniforms& gbuffer_uniforms) override {
        accumulation_.framebuffer.clear_colors({0, 0, 0, 1});
        const gl::Uniforms uniforms = scene_uniforms_ + gbuffer_uniforms;
        std::span<const uint32_t> rows = splats.order;
        if (volumes.empty()) {
            draw_rows(splats, rows, program_, uniforms);
            return {accumulation_.texture};
        }

        if (!volume_pass_) {
            behind_volumes_program_ =
                load_program("splat.vert", "splat.frag", defines_ + ShaderDefines{{"VOLUMES", true}});
            volume_pass_.emplace(accumulation_.texture.size(), has_world_);
        }
        volume_pass_->begin(volumes, gbuffer_uniforms);
        while (!rows.empty()) {
            const VolumePass::Slab slab = volume_pass_->slab_at(splats.splats[rows.front()].depth);
            const auto is_within = [&](uint32_t row) { return splats.splats[row].depth < slab.back; };
            const size_t count = std::ranges::partition_point(rows.subspan(1), is_within) - rows.begin();
            draw_rows(splats, rows.first(count), *behind_volumes_program_, uniforms + slab.uniforms);
            rows = rows.subspan(count);
        }
        volume_pass_->finish(accumulation_);
        return {accumulation_.texture, &volume_pass_->ray_colors(), &volume_pass_->ray_transmittances()};
    }

private:
    /// The inputs of shaders/splat.vert.
    struct QuadInstance {
        std::array<std::byte, sizeof(Splat)> splat;
        PixelBox box;
    };

    void draw_rows(const Splats& splats, std::span<const uint32_t> rows, const gl::Program& program,
                   const gl::Uniforms& uniforms) {
        constexpr size_t batch_size = 1 << 18;  // bounds the memory, here and in the driver
        for (size_t first = 0; first < rows.size(); first += batch_size) {
            quads_.resize(std::min(batch_size, rows.size() - first));
            parallel_chunks(
                quads_.size(), chunk_count(quads_.size(), 4096), [&](size_t /*chunk*/, size_t begin, size_t end) {
                    for (size_t index = begin; index < end; ++index) {
                        std::memcpy(quads_[index].splat.data(), &splats.splats[rows[first + index]], sizeof(Splat));
                        quads_[index].box = splats.boxes[rows[first + index]];
                    }
                });
            mesh_.upload(std::as_bytes(std::span(quads_)));
            gl::draw({accumulation_.framebuffer, program, mesh_, uniforms, gl::BlendMode::under});
        }
    }

    gl::RenderTarget accumulation_;
    ShaderDefines defines_;
    gl::Program program_;
    gl::Mesh mesh_{{{4}, {4}, {4}, {2}, {2, gl::ComponentType::uint32}, {4, gl::ComponentType::uint16}},
                   gl::InputRate::per_quad};
    std::optional<gl::Texture> atlas_;
    gl::Uniforms scene_uniforms_;
    std::vector<QuadInstance> quads_;
    bool has_world_;

    // Made for the first frame that has a volume.
    std::optional<VolumePass> volume_pass_;
    std::optional<gl::Program> behind_volumes_program_;
};

}  // namespace

std::unique_ptr<SplatPass> make_quad_pass(const RenderScene& scene, const TextureAtlas& atlas) {
    return std::make_unique<QuadPass>(scene, atlas);
}

}  // namespace plume
