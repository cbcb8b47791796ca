#include "render/post/tone_mapper.h"

namespace plume {

ToneMapper::ToneMapper(Size size, Tonemap tonemap, std::optional<AlphaMode> alpha, PixelFormats formats)
    : post_({.size = size,
             .post = {.tonemap = tonemap},
             .matte = alpha ? std::optional(Matte{}) : std::nullopt,
             .alpha = alpha.value_or(AlphaMode::straight)},
            formats) {}

void ToneMapper::finish(Frame& frame, int64_t number) {
    LinearImage image = std::exchange(frame.linear, {});
    for (glm::vec4& pixel : image.pixels) pixel.a = pixel.a > 0 ? 1 - pixel.a : 1;  // the transmittance
    post_.finish(to_half_pixels(image.pixels), {}, number, 0, frame);
}

}  // namespace plume
