#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <utility>
#include <vector>

namespace plume {

/// Keeps the part of a convex polygon where `distance_of(point)` is not negative (Sutherland and Hodgman 1974).
template <class Point, class DistanceOf>
void clip_polygon(std::vector<Point>& polygon, const DistanceOf& distance_of) {
    using glm::mix;  // or the `Point`'s own
    const auto is_inside = [&](const Point& point) { return distance_of(point) >= 0; };
    if (std::ranges::all_of(polygon, is_inside)) return;
    const std::vector<Point> whole = std::exchange(polygon, {});
    polygon.reserve(whole.size() + 1);
    for (size_t corner = 0; corner < whole.size(); ++corner) {
        Point from = whole[corner];
        Point to = whole[(corner + 1) % whole.size()];
        if (is_inside(from)) polygon.push_back(from);
        if (is_inside(from) == is_inside(to)) continue;
        if (!is_inside(from)) std::swap(from, to);  // so that both triangles of an edge cut it at one point
        polygon.push_back(mix(from, to, distance_of(from) / (distance_of(from) - distance_of(to))));
    }
}

}  // namespace plume
