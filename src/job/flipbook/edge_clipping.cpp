#include "job/flipbook/edge_clipping.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "core/strings.h"
#include "media/image/image_diff.h"

namespace plume {
namespace {

/// In 8-bit levels. Dither and the tail of a bloom stay below it.
constexpr float edge_threshold = 8;

}  // namespace

void EdgeClippingCheck::add_cell(const Image& cell) {
    const auto differs = [&](size_t pixel) {
        const auto levels = [&](const Image& image) {
            const uint8_t* bytes = &image.rgba[4 * pixel];
            return composite_over_black(glm::vec4(bytes[0], bytes[1], bytes[2], bytes[3]), alpha_);
        };
        const glm::vec4 difference = glm::abs(levels(cell) - levels(empty_));
        return std::max({difference.r, difference.g, difference.b, difference.a}) > edge_threshold;
    };
    struct Edge {
        size_t first, step, length;
    };
    const auto width = static_cast<size_t>(cell.size.width);
    const auto height = static_cast<size_t>(cell.size.height);
    const std::array<Edge, 4> edges{
        {{0, 1, width}, {(height - 1) * width, 1, width}, {0, width, height}, {width - 1, width, height}}};

    bool is_clipped = false;
    for (size_t side = 0; side < edges.size(); ++side) {
        for (size_t along = 0; along < edges[side].length; ++along) {
            if (differs(edges[side].first + along * edges[side].step)) is_clipped = touched_[side] = true;
        }
    }
    ++cells_;
    clipped_cells_ += is_clipped ? 1 : 0;
}

std::string EdgeClippingCheck::warning() const {
    if (clipped_cells_ == 0) return {};
    constexpr std::array<const char*, 4> names{"top", "bottom", "left", "right"};
    std::vector<std::string> sides;
    for (size_t side = 0; side < names.size(); ++side) {
        if (touched_[side]) sides.emplace_back(names[side]);
    }
    return fmt::format(
        "warning: the effect touches the {} edge of {} of {}, and will look cut off; widen the camera's view, or hide "
        "what stands there with --solids hidden",
        prose_list(sides, "and"), clipped_cells_, counted(cells_, "cell"));
}

}  // namespace plume
