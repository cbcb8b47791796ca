#include "render/post/post_parameters.h"

#include "core/image/footage.h"

namespace plume {

std::vector<Size> bloom_level_sizes(Size frame) {
    constexpr int min_height = 6;  // the smallest level has about this many rows
    std::vector<Size> sizes{{(frame.width + 3) / 4, (frame.height + 3) / 4}};
    while (sizes.back().height >= min_height * 3 / 2)
        sizes.push_back({(sizes.back().width + 1) / 2, (sizes.back().height + 1) / 2});
    return sizes;
}

float bloom_level_weight(size_t coarser) {
    constexpr size_t max_levels = 5;  // the result is the mean of at most this many of the coarsest
    return coarser < max_levels ? 1.F / static_cast<float>(coarser + 1) : 0.F;
}

PostParameters::PostParameters(const RenderScene& scene)
    : size_(scene.size),
      fps_(scene.fps),
      post_(scene.post),
      plate_(scene.world.plate),
      has_matte_(scene.matte.has_value()),
      has_world_(scene.has_world()),
      alpha_(scene.alpha) {}

gl::Uniforms PostParameters::features(gl::Format format) const {
    return {{"has_bloom", has_bloom()},
            {"has_matte", has_matte_},
            {"has_world", has_world_},
            {"has_plate", plate_.has_value()},
            {"is_filmic", post_.tonemap == Tonemap::filmic},
            {"is_photographic", post_.tonemap == Tonemap::photographic},
            {"is_linear", format == gl::Format::rgba32f},
            {"is_16_bit", format == gl::Format::rgba16},
            {"is_straight", alpha_ == AlphaMode::straight},
            {"is_straight_srgb", alpha_ == AlphaMode::straight_srgb}};
}

gl::Uniforms PostParameters::uniforms(gl::Format format, int64_t frame_number, double time) const {
    constexpr float dither_levels = 0.96F;  // just under one, so that black stays black and white stays white
    const float max_level = format == gl::Format::rgba8 ? 255 : 65535;
    return {{"remaining_gain", static_cast<float>(post_.remaining_gain(time))},
            {"bloom", static_cast<float>(post_.bloom)},
            {"max_level", max_level},
            {"dither", post_.dither ? dither_levels / max_level : 0.F},
            {"dither_phase", static_cast<float>(glm::fract(0.6180339887 * static_cast<double>(frame_number)))}};
}

std::shared_ptr<const LinearImage> PostParameters::plate_at(double time) const {
    return plate_ ? plate_->file.footage->frame_at(time - plate_->start, plate_->fps.value_or(fps_)) : nullptr;
}

gl::Uniforms PostParameters::plate_placement(Size plate) const {
    double width = static_cast<double>(plate.width) * size_.height / plate.height;
    if (std::abs(width - size_.width) <= 2) width = size_.width;  // sizes are rounded
    return {{"plate_uv_per_pixel", glm::vec2(1 / width, 1.0 / size_.height)},
            {"plate_left", static_cast<float>(0.5 * (size_.width - width))}};
}

}  // namespace plume
