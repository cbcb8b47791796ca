#include "render/passes/splat_pass.h"
#include "render/passes/world_pass.h"
#include "render/staging.h"
#include "splat/tile_splatter.h"

namespace plume {
namespace {

class TilePass final : public SplatPass {
public:
    TilePass(const Staging& staging, const Atlas& atlas)
        : atlas_(atlas),
          frame_(staging.size, gl::Format::rgba16f, gl::Sampling::linear),
          splatter_(staging.size, staging.background()) {}

    void set_world(const WorldLayers& world) override {
        splatter_.set_backdrop({world.steady.download(), world.sunlit.download(), world.albedo.download(),
                                world.normal.download(), world.depths.download(), world.glass.download()});
    }

    const gl::Texture& draw(const Splats& splats, const WorldLight& light) override {
        frame_.upload(splatter_.draw(splats, atlas_, light));
        return frame_;
    }

private:
    const Atlas& atlas_;
    gl::Texture frame_;
    TileSplatter splatter_;
};

}  // namespace

std::unique_ptr<SplatPass> make_tile_pass(const Staging& staging, const Atlas& atlas) {
    return std::make_unique<TilePass>(staging, atlas);
}

}  // namespace plume
