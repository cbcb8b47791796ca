#include "geometry/bvh.h"

namespace plume {

int partition_centroids(std::span<Centroid> centroids, size_t lower_count) {
    Bounds bounds;
    for (const Centroid& centroid : centroids) bounds.grow(centroid.position);
    const Vec3 extent = bounds.size();
    const int axis = extent.x == max_component(extent) ? 0 : extent.y == max_component(extent) ? 1 : 2;
    const auto is_lower = [axis](const Centroid& a, const Centroid& b) {
        return a.position[axis] != b.position[axis] ? a.position[axis] < b.position[axis] : a.index < b.index;
    };
    std::nth_element(centroids.begin(), centroids.begin() + static_cast<ptrdiff_t>(lower_count), centroids.end(),
                     is_lower);
    return axis;
}

Bvh::Bvh(const std::vector<Bounds>& boxes) : nodes_(1) {
    std::vector<Centroid> centroids(boxes.size());
    for (uint32_t index = 0; index < boxes.size(); ++index) centroids[index] = {boxes[index].center(), index};
    nodes_.reserve(2 * boxes.size());
    build(0, boxes, centroids);
}

void Bvh::refit(const std::vector<Bounds>& boxes) {
    for (size_t index = nodes_.size(); index-- > 0;) {  // children come after their parent
        Node& node = nodes_[index];
        node.bounds = node.axis == leaf ? boxes[node.index] : nodes_[node.index].bounds;
        if (node.axis == leaf) continue;
        node.bounds.grow(nodes_[node.index + 1].bounds);
        node.split = node.bounds.center()[node.axis];
    }
}

void Bvh::build(size_t node, const std::vector<Bounds>& boxes, std::span<Centroid> centroids) {
    if (centroids.size() == 1) {
        nodes_[node] = {boxes[centroids[0].index], centroids[0].index};
        return;
    }
    const size_t half = centroids.size() / 2;
    const int axis = partition_centroids(centroids, half);
    const size_t first_child = nodes_.size();
    nodes_[node] = {{}, static_cast<uint32_t>(first_child), axis, centroids[half].position[axis]};
    nodes_.resize(first_child + 2);
    build(first_child, boxes, centroids.first(half));
    build(first_child + 1, boxes, centroids.subspan(half));
    for (const size_t child : {first_child, first_child + 1}) nodes_[node].bounds.grow(nodes_[child].bounds);
}

}  // namespace plume
