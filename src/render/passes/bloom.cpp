#include "render/passes/bloom.h"

#include "render/shaders.h"

namespace plume {
namespace {

/// The smallest level has about this many rows, and the glow is the mean of at most so many levels.
constexpr int fewest_rows = 6;
constexpr size_t most_widths = 5;

Size shrunk_by(Size size, int factor) {
    return {(size.width + factor - 1) / factor, (size.height + factor - 1) / factor};
}

}  // namespace

Bloom::Bloom(Size frame)
    : down_(load_program("screen.vert", "bloom_down.frag")), up_(load_program("screen.vert", "bloom_up.frag")) {
    for (Size size = shrunk_by(frame, 4);; size = shrunk_by(size, 2)) {
        shrunk_.emplace_back(size, gl::Format::rgba16f, gl::Sampling::linear);
        if (size.height < fewest_rows * 3 / 2) break;
        // The finest level is only a step on the way down.
        if (shrunk_.size() > 1) mixed_.emplace_back(size, gl::Format::rgba16f, gl::Sampling::linear);
    }
}

const gl::Texture& Bloom::blur(const gl::Texture& frame) const {
    const gl::Texture* source = &frame;
    for (const gl::Surface& level : shrunk_) {
        gl::draw({level.target,
                  down_,
                  screen_,
                  {{"source", source}, {"pixel_size", level.texture.pixel_size()}, {"reach", source->pixel_size()}}});
        source = &level.texture;
    }
    for (size_t level = mixed_.size(); level-- > 0;) {
        const size_t widths = mixed_.size() - level + 1;
        gl::draw({mixed_[level].target,
                  up_,
                  screen_,
                  {{"own", &shrunk_[level + 1].texture},
                   {"wider", source},
                   {"pixel_size", mixed_[level].texture.pixel_size()},
                   {"own_share", widths <= most_widths ? 1.F / static_cast<float>(widths) : 0.F}}});
        source = &mixed_[level].texture;
    }
    return *source;
}

}  // namespace plume
