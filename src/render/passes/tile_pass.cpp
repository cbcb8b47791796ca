#include "render/passes/splat_pass.h"
#include "render/passes/world_pass.h"
#include "splat/tile_splatter.h"

namespace plume {
namespace {

class TilePass final : public SplatPass {
public:
    TilePass(Size size, const Atlas& atlas, const World& world)
        : atlas_(atlas),
          frame_(size, gl::Format::rgba16f, gl::Sampling::linear),
          splatter_(size, world.background.rgb) {}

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

std::unique_ptr<SplatPass> make_tile_pass(Size size, const Atlas& atlas, const World& world) {
    return std::make_unique<TilePass>(size, atlas, world);
}

}  // namespace plume
