#include "raster/volume/motion_blur.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>

namespace plume {
namespace {

constexpr float no_solid = std::numeric_limits<float>::max();

/// Where a pixel's centre lies between two cells of the motion field.
struct CellPair {
    int first, second;
    float fraction;

    static CellPair at(int pixel, int cells) {
        const float position = std::clamp((static_cast<float>(pixel) + 0.5F) / motion_cell_size - 0.5F, 0.F,
                                          static_cast<float>(cells - 1));
        const auto first = static_cast<int>(position);
        return {first, std::min(first + 1, cells - 1), position - static_cast<float>(first)};
    }
};

}  // namespace

VolumeMotionBlur::VolumeMotionBlur(Rect window)
    : window_(window),
      image_(static_cast<size_t>(window.width()) * (window.height() + 1) + 1),
      solid_depths_(image_.size()) {
    // A tap on the last row reads these, with a weight of 0.
    const ptrdiff_t spare = window.width() + 1;
    std::fill(image_.end() - spare, image_.end(), StoredPixel{});
    std::fill(solid_depths_.end() - spare, solid_depths_.end(), glm::vec2(no_solid));
}

void VolumeMotionBlur::store(const TileJob& job, const ColorTile* volumes) {
    for (int y = 0; y < std::min(tile_height, window_.bottom - job.top); ++y) {
        const size_t start = static_cast<size_t>(job.top + y - window_.top) * window_.width() + job.left - window_.left;
        for (int x = 0; x < std::min(tile_width, window_.right - job.left); ++x) {
            const size_t index = ColorTile::index_of(x, y);
            const auto channel = [&](size_t number) { return volumes->values[index + number * microtile_pixels]; };
            image_[start + x].value =
                volumes != nullptr ? Pixel{channel(0), channel(1), channel(2), channel(3)} : Pixel{0, 0, 0, 1};
            solid_depths_[start + x] =
                job.gbuffer != nullptr
                    ? glm::vec2(job.gbuffer->depths.values[index], job.gbuffer->depths.values[index + microtile_pixels])
                    : glm::vec2(no_solid);
        }
    }
}

/// A box filter along the motion, and over the lens. A tap counts for less the more a solid cuts its ray at another
/// depth than this pixel's, so that nothing is smeared over or out from behind a solid in front.
inline VolumeMotionBlur::Pixel VolumeMotionBlur::blur_pixel(int x, int y, const Pixel& motion, float tolerance) const {
    const size_t width = window_.width();
    const Pixel sharp = image_[y * width + x].value;
    const float length = std::sqrt(motion[0] * motion[0] + motion[1] * motion[1]);
    const float radius = motion[3];
    if (length == 0 && radius == 0) return sharp;
    const float behind = motion[2] + blur_depth_reach * tolerance;
    const glm::vec2 own = glm::min(solid_depths_[y * width + x], behind);
    const auto lesser = [](Pixel one, Pixel other) { return one < other ? one : other; };
    const auto likeness = [&, rate = 1 / tolerance](Pixel nearest, Pixel furthest) {
        const Pixel below = lesser(nearest, Pixel{} + behind) - own.x;
        const Pixel above = own.x - lesser(furthest, Pixel{} + behind);
        return -lesser(-1 - lesser(below, above) * rate, Pixel{});
    };
    const int taps = std::min(static_cast<int>(length * (1 / blur_tap_spacing)) + 2, max_blur_taps) +
                     std::min(static_cast<int>(radius * defocus_taps_per_pixel), max_defocus_taps);
    const float share = 1 / static_cast<float>(taps);
    const glm::vec2 last(window_.width() - 1, window_.height() - 1);
    const glm::vec2 stride = glm::vec2(motion[0], motion[1]) * share;
    glm::vec2 position = glm::vec2(x, y) - stride * (0.5F * static_cast<float>(taps - 1));
    glm::vec2 spoke(radius, 0);
    Pixel change{};
    for (int tap = 0; tap < taps; ++tap, position += stride) {
        const glm::vec2 lens = radius > 0 ? spoke * std::sqrt((static_cast<float>(tap) + 0.5F) * share) : spoke;
        spoke = spoke * golden_angle_cosine + glm::vec2(-spoke.y, spoke.x) * golden_angle_sine;
        const glm::vec2 at = glm::clamp(position + lens, glm::vec2(0), last);
        const glm::ivec2 whole(at);
        const glm::vec2 fraction = at - glm::vec2(whole);
        const size_t first = whole.y * width + whole.x;
        const glm::vec2* depths = &solid_depths_[first];
        const Pixel weights = Pixel{1 - fraction.x, fraction.x, 1 - fraction.x, fraction.x} *
                              Pixel{1 - fraction.y, 1 - fraction.y, fraction.y, fraction.y} *
                              likeness(Pixel{depths[0].x, depths[1].x, depths[width].x, depths[width + 1].x},
                                       Pixel{depths[0].y, depths[1].y, depths[width].y, depths[width + 1].y});
        const auto corner = [&](size_t offset) { return image_[first + offset].value - sharp; };
        change += (corner(0) * weights[0] + corner(1) * weights[1]) +
                  (corner(width) * weights[2] + corner(width + 1) * weights[3]);
    }
    // A pixel on a solid's edge stays as it is, antialiased.
    return sharp + change * (share * likeness(Pixel{} + own.x, Pixel{} + own.y));
}

void VolumeMotionBlur::blur(const MotionField& field, const TileJob& job, ColorTile& result) const {
    std::array<CellPair, tile_width> columns{};
    for (int x = 0; x < tile_width; ++x) columns[x] = CellPair::at(job.left + x, field.cells.x);
    for (int y = 0; y < tile_height; ++y) {
        const CellPair rows = CellPair::at(job.top + y, field.cells.y);
        std::array<StoredPixel, tile_width / motion_cell_size + 2> line{};
        const int first = columns.front().first;
        for (int cell = first; cell <= columns.back().second; ++cell) {
            const glm::vec4 value = glm::mix(field.values[rows.first * field.cells.x + cell],
                                             field.values[rows.second * field.cells.x + cell], rows.fraction);
            line[cell - first].value = Pixel{value.x, value.y, value.z, value.w};
        }
        for (int x = 0; x < tile_width; ++x) {
            const size_t index = ColorTile::index_of(x, y);
            Pixel value{0, 0, 0, 1};
            if (job.left + x < window_.right && job.top + y < window_.bottom) {
                const CellPair& pair = columns[x];
                const Pixel motion = line[pair.first - first].value * (1 - pair.fraction) +
                                     line[pair.second - first].value * pair.fraction;
                value =
                    blur_pixel(job.left + x - window_.left, job.top + y - window_.top, motion, field.depth_tolerance);
            }
            for (size_t channel = 0; channel < 4; ++channel)
                result.values[index + channel * microtile_pixels] = std::max(value[channel], 0.F);
        }
    }
}

}  // namespace plume
