#include "job/flipbook/motion_cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/packing.hpp>

namespace plume {
namespace {

/// What moves more than two cells has left the cell anyway, and must not take all the precision from the rest.
constexpr double max_span = 4;
static_assert(max_span / 2 < AovRenderer::max_displacement, "so that clipping can be told");
/// For a flipbook in which nothing moves by more than rounding.
constexpr double still_span = 1e-3;

}  // namespace

void MotionCells::add(const MotionImage& image) {
    Cell& cell = cells_.emplace_back(Cell{image.size, {}, image.coverage});
    cell.displacement.reserve(image.displacement.size());
    for (size_t index = 0; index < image.displacement.size(); ++index) {
        const glm::vec2 displacement = image.displacement[index];
        cell.displacement.push_back(glm::packHalf2x16(displacement));
        if (image.coverage[index] == 0) continue;
        max_component_ = std::max<double>({max_component_, std::abs(displacement.x), std::abs(displacement.y)});
    }
}

double MotionCells::span() const {
    const double needed = std::clamp(2 * max_component_, still_span, max_span);
    double scale = 1;
    while (needed * scale < 10) scale *= 10;
    return std::ceil(needed * scale) / scale;
}

std::string MotionCells::warning() const {
    if (2 * max_component_ <= max_span) return {};
    return fmt::format(
        "warning: the motion sheet clips what moves more than {} cell widths or heights from one cell to the next; "
        "use more cells or a shorter duration",
        max_span / 2);
}

Image MotionCells::take(size_t cell) {
    const Cell taken = std::move(cells_[cell]);
    const double range = span();
    const auto level = [range](float displacement) {
        return static_cast<uint8_t>(std::lround(255 * std::clamp(0.5 + displacement / range, 0.0, 1.0)));
    };
    Image image{taken.size};
    image.rgba.reserve(4 * taken.coverage.size());
    for (size_t index = 0; index < taken.coverage.size(); ++index) {
        const glm::vec2 displacement = glm::unpackHalf2x16(taken.displacement[index]);
        image.rgba.insert(image.rgba.end(), {level(displacement.x), level(displacement.y), 0, taken.coverage[index]});
    }
    return image;
}

}  // namespace plume
