#pragma once

#include "core/image/frame.h"

namespace plume {

/// A flipbook's image: a grid of frames, row by row from the top left.
class SpriteSheet {
public:
    /// `cell` is a frame's size in pixels, and `grid` the number of columns and rows.
    SpriteSheet(Size cell, Size grid) : cell_(cell), grid_(grid) {}

    /// Copies whichever buffers the frame has.
    void copy_to_cell(const Frame& frame, int64_t cell_index);
    const Frame& image() const { return image_; }

private:
    Size cell_;
    Size grid_;
    Frame image_;
};

}  // namespace plume
