#include "media/sheet.h"

#include <algorithm>
#include <cassert>

#include "core/memory.h"

namespace plume {

void Sheet::paste(const Frame& frame, int64_t cell) {
    assert(cell >= 0 && static_cast<size_t>(cell) < grid_.area());
    const auto column = static_cast<size_t>(cell % grid_.width);
    const auto top = static_cast<size_t>(cell / grid_.width * cell_.height);
    const auto copy = [&](const auto& from, auto& to, Size& size) {
        if (from.empty()) return;
        size = {cell_.width * grid_.width, cell_.height * grid_.height};
        // Three times the sheet's size, because compressing it takes up to twice as much again.
        if (to.empty()) claim_memory(3 * sizeof(from[0]) * from.size() * grid_.area());
        to.resize(from.size() * grid_.area());
        const size_t row = from.size() / cell_.height;
        for (size_t y = 0; y < static_cast<size_t>(cell_.height); ++y) {
            std::copy_n(&from[y * row], row, &to[((top + y) * grid_.width + column) * row]);
        }
    };
    copy(frame.bytes.rgba, picture_.bytes.rgba, picture_.bytes.size);
    copy(frame.words.rgba, picture_.words.rgba, picture_.words.size);
    copy(frame.light.pixels, picture_.light.pixels, picture_.light.size);
}

}  // namespace plume
