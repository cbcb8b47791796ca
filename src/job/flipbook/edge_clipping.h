#pragma once

#include <optional>
#include <string>

#include "core/image/frame.h"

namespace plume {

/// Detects an effect that is clipped by the edge of its flipbook cell, which an engine would show as a straight cut.
class EdgeClippingCheck {
public:
    /// `empty` is a cell without the effect.
    EdgeClippingCheck(Image empty, std::optional<AlphaMode> alpha)
        : empty_(std::move(empty)), alpha_(alpha.value_or(AlphaMode::premultiplied)) {}

    void add_cell(const Image& cell);
    /// Empty if no cell's edge was touched.
    std::string warning() const;

private:
    Image empty_;
    AlphaMode alpha_;
    std::array<bool, 4> touched_{};  ///< Top, bottom, left and right.
    int64_t cells_ = 0;
    int64_t clipped_cells_ = 0;
};

}  // namespace plume
