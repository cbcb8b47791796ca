#include "sim/collide/deforming/deforming_mesh.h"

#include "geometry/model/animated_surface.h"
#include "sim/collide/collider.h"

namespace plume {

DeformingMesh::DeformingMesh(std::span<const Collider> colliders, std::span<const uint32_t> indices, Clock clock)
    : clock_(clock) {
    SweptMesh::Topology topology;
    uint32_t base = 0;
    for (const uint32_t index : indices) {
        const auto& surface = std::get<ModelSurface>(colliders[index].geometry).surface;
        members_.push_back({surface, AnimatedTransform(colliders[index].motion)});
        for (const auto& [a, b, c] : surface->triangles()) topology.triangles.push_back({base + a, base + b, base + c});
        topology.colliders.resize(topology.triangles.size(), index);
        base += static_cast<uint32_t>(surface->start_mesh()->points.size());
    }
    topology_ = std::make_shared<const SweptMesh::Topology>(std::move(topology));
    const std::vector<Vec3> start = vertices_at(0);
    tree_ = SweptMesh(topology_, start, start, {0, 1}, nullptr).tree();
}

std::vector<Vec3> DeformingMesh::vertices_at(double time) const {
    std::vector<Vec3> vertices;
    for (const Member& member : members_) {
        const Pose pose = member.transform.at(time);
        for (const Vec3& vertex : member.surface->vertices_at(time)) vertices.push_back(pose.to_world(vertex));
    }
    return vertices;
}

SweptMesh DeformingMesh::sweep(TimeRange interval) const {
    // An interval mostly starts where the last one ended.
    const auto pose = [this](double time) {
        return *poses_.get(std::bit_cast<int64_t>(time), [&] { return vertices_at(time); });
    };
    std::vector<Vec3> from = pose(interval.first);
    return {topology_, std::move(from), pose(interval.last), interval, &*tree_};
}

std::shared_ptr<const SweptMesh> DeformingMesh::step_from(double start_time) const {
    const double tick = std::round(clock_.tick_of(start_time));
    return steps_.get(static_cast<int64_t>(tick), [&] {
        return sweep({clock_.time_of(tick), clock_.time_of(tick + 1)});
    });
}

}  // namespace plume
