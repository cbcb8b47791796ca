#include "render/passes/splat_pass.h"
#include "render/passes/world_pass.h"
#include "splat/tile_splatter.h"

namespace plume {
namespace {

class TilePass final : public SplatPass {
public:
    TilePass(Size size, const Atlas& atlas) : atlas_(atlas), layer_(size, gl::Format::rgba32f), splatter_(size) {}

    void set_world(const WorldLayers& world) override {
        splatter_.set_backdrop(world.depths.download(), world.glass.download());
    }

    const gl::Texture& draw(const Splats& splats) override {
        layer_.upload(splatter_.draw(splats, atlas_));
        return layer_;
    }

private:
    const Atlas& atlas_;
    gl::Texture layer_;
    TileSplatter splatter_;
};

}  // namespace

std::unique_ptr<SplatPass> make_tile_pass(Size size, const Atlas& atlas) {
    return std::make_unique<TilePass>(size, atlas);
}

}  // namespace plume
