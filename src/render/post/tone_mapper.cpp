#include "render/post/tone_mapper.h"

#include "raster/tile.h"

namespace plume {

ToneMapper::ToneMapper(Size size, Tonemap tonemap, std::optional<AlphaMode> alpha, PixelFormats formats)
    : radiance_(size, gl::Format::rgba32f),
      post_({.size = size,
             .post = {.tonemap = tonemap},
             .matte = alpha ? std::optional(Matte{}) : std::nullopt,
             .alpha = alpha.value_or(AlphaMode::straight)},
            formats) {}

void ToneMapper::finish(Frame& frame, int64_t number) {
    LinearImage image = std::exchange(frame.linear, {});
    for (glm::vec4& pixel : image.pixels) {
        pixel = glm::clamp(glm::mix(pixel, glm::vec4(0), glm::isnan(pixel)), 0.F, max_half_float);
        pixel.a = 1 - pixel.a;  // the transmittance
    }
    radiance_.upload(image.pixels);
    post_.draw(radiance_, nullptr, number, 0);
    post_.read(frame);
}

}  // namespace plume
