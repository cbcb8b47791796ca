#include <cstring>

#include "core/parallel.h"
#include "render/passes/compose.h"
#include "render/passes/splat_pass.h"
#include "render/passes/world_pass.h"
#include "render/shaders.h"

namespace plume {
namespace {

/// The inputs of shaders/splat.vert.
struct Quad {
    std::array<std::byte, sizeof(Splat)> splat;
    PixelBox box;
};

class QuadPass final : public SplatPass {
public:
    QuadPass(const Staging& staging, const Atlas& atlas)
        // 32-bit floats, since thousands of faint splats would each round to nothing in a half-float sum.
        : layer_(staging.size, gl::Format::rgba32f),
          program_(load_program("splat.vert", "splat.frag",
                                {{"TEXTURES", !atlas.words().empty()}, {"WORLD", staging.has_world()}})),
          settings_{{"frame_center", 0.5F * glm::vec2(staging.size.width, staging.size.height)}},
          compose_(staging) {
        if (!atlas.words().empty()) settings_.push_back({"atlas", &atlas_.emplace(gl::Texture::words(atlas.words()))});
    }

    void set_world(const WorldLayers& world) override {
        world_ = {{"static_light", &world.steady}, {"sun_light", &world.sunlit}, {"albedo", &world.albedo},
                  {"normal", &world.normal}, {"depths", &world.depths}, {"glass", &world.glass}};
    }

    const gl::Texture& draw(const Splats& splats, const WorldLight& light) override {
        constexpr size_t batch = 1 << 18;  // bounds the memory, here and in the driver
        layer_.target.clear_colors({0, 0, 0, 1});
        for (size_t first = 0; first < splats.order.size(); first += batch) {
            gather(splats, std::span(splats.order).subspan(first, std::min(batch, splats.order.size() - first)));
            mesh_.fill(std::as_bytes(std::span(quads_)));
            gl::draw({layer_.target, program_, mesh_, settings_ + world_, gl::Blending::under});
        }
        return compose_.draw(layer_.texture, world_, light);
    }

private:
    void gather(const Splats& splats, std::span<const uint32_t> rows) {
        quads_.resize(rows.size());
        parallel_chunks(rows.size(), chunk_count(rows.size(), 4096), [&](size_t /*chunk*/, size_t begin, size_t end) {
            for (size_t index = begin; index < end; ++index) {
                std::memcpy(quads_[index].splat.data(), &splats.splats[rows[index]], sizeof(Splat));
                quads_[index].box = splats.boxes[rows[index]];
            }
        });
    }

    gl::Surface layer_;
    gl::Program program_;
    gl::Mesh mesh_{{{4}, {4}, {4}, {2}, {2, gl::Scalar::uint32}, {4, gl::Scalar::uint16}}, gl::Record::quad};
    std::optional<gl::Texture> atlas_;
    gl::Uniforms settings_;
    gl::Uniforms world_;
    std::vector<Quad> quads_;
    ComposePass compose_;
};

}  // namespace

std::unique_ptr<SplatPass> make_quad_pass(const Staging& staging, const Atlas& atlas) {
    return std::make_unique<QuadPass>(staging, atlas);
}

}  // namespace plume
