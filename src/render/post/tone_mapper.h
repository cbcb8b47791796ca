#pragma once

#include "render/cpu/cpu_post.h"

namespace plume {

/// Finishes frames that were saved in linear light, as a render would have.
class ToneMapper {
public:
    /// `alpha` is empty for opaque frames. `formats` must not have `linear`.
    ToneMapper(Size size, Tonemap tonemap, std::optional<AlphaMode> alpha, PixelFormats formats);

    /// Fills the other images of `frame` from its linear one, which it empties. `number` varies the dither.
    void finish(Frame& frame, int64_t number);

private:
    CpuPost post_;
};

}  // namespace plume
