#pragma once

#include <algorithm>

#include "core/image/image.h"

namespace plume {

/// A rectangle of pixels. `right` and `bottom` are exclusive.
struct Rect {
    int left = 0, top = 0, right = 0, bottom = 0;

    static Rect of(Size size) { return {0, 0, size.width, size.height}; }
    int width() const { return right - left; }
    int height() const { return bottom - top; }
    bool empty() const { return left >= right || top >= bottom; }
    Rect padded(int margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
    Rect intersection(const Rect& other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
    bool overlaps(const Rect& other) const { return !intersection(other).empty(); }
    Rect enclosing(const Rect& other) const {
        if (empty() || other.empty()) return empty() ? other : *this;
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
};

/// Cuts `whole` into rectangles of at most `piece`, by rows.
inline std::vector<Rect> split(const Rect& whole, Size piece) {
    std::vector<Rect> pieces;
    for (int top = whole.top; top < whole.bottom; top += piece.height) {
        for (int left = whole.left; left < whole.right; left += piece.width)
            pieces.push_back(whole.intersection({left, top, left + piece.width, top + piece.height}));
    }
    return pieces;
}

}  // namespace plume
