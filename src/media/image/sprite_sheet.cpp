#include "media/image/sprite_sheet.h"

#include <algorithm>
#include <cassert>

#include "core/memory.h"

namespace plume {

void SpriteSheet::copy_to_cell(const Frame& frame, int64_t cell_index) {
    assert(cell_index >= 0 && static_cast<size_t>(cell_index) < grid_.area());
    const auto column = static_cast<size_t>(cell_index % grid_.width);
    const auto top = static_cast<size_t>(cell_index / grid_.width * cell_.height);
    const auto copy = [&](const auto& source, auto& target, Size& size) {
        if (source.empty()) return;
        size = {cell_.width * grid_.width, cell_.height * grid_.height};
        // Three times the sheet's size, because compressing it takes up to twice as much again.
        if (target.empty()) require_memory(3 * sizeof(source[0]) * source.size() * grid_.area());
        target.resize(source.size() * grid_.area());
        const size_t row_length = source.size() / cell_.height;
        for (size_t y = 0; y < static_cast<size_t>(cell_.height); ++y) {
            std::copy_n(&source[y * row_length], row_length, &target[((top + y) * grid_.width + column) * row_length]);
        }
    };
    copy(frame.srgb8.rgba, image_.srgb8.rgba, image_.srgb8.size);
    copy(frame.srgb16.rgba, image_.srgb16.rgba, image_.srgb16.size);
    copy(frame.linear.pixels, image_.linear.pixels, image_.linear.size);
}

}  // namespace plume
