#pragma once

#include <optional>
#include <string>

#include "core/frame.h"

namespace plume {

/// Detects an effect that is clipped by the edge of its flipbook cell, which an engine would show as a straight cut.
class CellEdges {
public:
    /// `empty` is a cell without the effect.
    CellEdges(Image empty, std::optional<Alpha> alpha)
        : empty_(std::move(empty)), alpha_(alpha.value_or(Alpha::premultiplied)) {}

    void examine(const Image& cell);
    /// Empty if no cell's edge was touched.
    std::string warning() const;

private:
    Image empty_;
    Alpha alpha_;
    std::array<bool, 4> touched_{};  ///< Top, bottom, left and right.
    int64_t cells_ = 0;
    int64_t cut_cells_ = 0;
};

}  // namespace plume
