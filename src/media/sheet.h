#pragma once

#include "core/frame.h"

namespace plume {

/// A flipbook's image: a grid of frames, row by row from the top left.
class Sheet {
public:
    /// `cell` is a frame's size in pixels, and `grid` the number of columns and rows.
    Sheet(Size cell, Size grid) : cell_(cell), grid_(grid) {}

    /// Copies whichever buffers the frame has.
    void paste(const Frame& frame, int64_t cell);
    const Frame& picture() const { return picture_; }

private:
    Size cell_;
    Size grid_;
    Frame picture_;
};

}  // namespace plume
