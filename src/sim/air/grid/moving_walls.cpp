#include "sim/air/grid/moving_walls.h"

#include <glm/matrix.hpp>

#include "sim/collide/collider.h"

namespace plume::air {
namespace {

template <class Visit>
void for_each_corner(const Bounds& box, const Visit& visit) {
    for (const double x : {box.min.x, box.max.x}) {
        for (const double y : {box.min.y, box.max.y}) {
            for (const double z : {box.min.z, box.max.z}) visit(Vec3(x, y, z));
        }
    }
}

double max_speed_in(const Bounds& box, const RigidVelocity& velocity) {
    double speed = 0;
    if (box.empty()) return speed;
    for_each_corner(box,
                    [&](const Vec3& corner) { speed = std::max(speed, max_component(glm::abs(velocity.at(corner)))); });
    return speed;
}

}  // namespace

Vec3 WallVelocity::nearest_to(const Vec3& point) const {
    const Vec3 velocity = surface->velocity_of(*surface->closest({point, 1}, infinity));
    return velocity / std::max(max_component(glm::abs(velocity)) / max_speed, 1.0);
}

MovingWalls::MovingWalls(MacGrid& grid, std::span<const Collider* const> colliders)
    : grid_(grid), bodies_(colliders.size()) {
    for (const Collider* collider : colliders) {
        Shape shape{AnimatedTransform(collider->motion),
                    collider->motion.pivot,
                    collider->infinite_plane(),
                    collider->sphere(),
                    {},
                    {},
                    {}};
        if (collider->deforms()) {
            shape.deforming = std::make_shared<const DeformingMesh>(std::span(collider, 1), std::array{0U});
        } else if (shape.sphere) {
            shape.bounds = Bounds{shape.sphere->center, shape.sphere->center}.padded(shape.sphere->radius);
        } else if (!shape.plane) {
            append_triangles(collider->facets(), shape.triangles);
            for (const WallTriangle& triangle : shape.triangles) {
                for (const Vec3& corner : triangle) shape.bounds.grow(corner);
            }
        }
        shapes_.push_back(std::move(shape));
    }
}

RigidVelocity MovingWalls::mean_velocity(const Shape& shape, const Pose& from, const Pose& to, double seconds) {
    // The antisymmetric part of a small rotation is its axis times its angle.
    const Rotation turn = to.rotation * glm::transpose(from.rotation);
    const Vec3 angles = 0.5 * Vec3(turn[1][2] - turn[2][1], turn[2][0] - turn[0][2], turn[0][1] - turn[1][0]);
    const Vec3 pivot = to.to_world(shape.pivot);
    return {pivot, (pivot - from.to_world(shape.pivot)) / seconds, angles / seconds};
}

Bounds MovingWalls::swept_bounds(const Shape& shape, const Pose& from, const Pose& to) const {
    const Bounds box = grid_.bounds().padded(grid_.cell_size());
    if (shape.plane) return box;
    if (shape.bounds.empty()) return {};
    Bounds swept;
    for_each_corner(shape.bounds, [&](const Vec3& corner) {
        swept.grow(from.to_world(corner));
        swept.grow(to.to_world(corner));
    });
    swept = {glm::max(swept.min, box.min), glm::min(swept.max, box.max)};
    return max_component(swept.min - swept.max) > 0 ? Bounds{} : swept;
}

double MovingWalls::travel(double time, double seconds) const {
    // In pieces, or a body that turns back or goes full circle would seem to stand still.
    constexpr int pieces = 5;
    double furthest = 0;
    for (const Shape& shape : shapes_) {
        if (shape.deforming) {
            const std::vector<Vec3> start = shape.deforming->vertices_at(time);
            const std::vector<Vec3> end = shape.deforming->vertices_at(time + seconds);
            for (size_t index = 0; index < end.size(); ++index) {
                if (squared_distance_to(grid_.bounds(), end[index]) > 0) continue;
                furthest = std::max(furthest, max_component(glm::abs(end[index] - start[index])));
            }
            continue;
        }
        double speed = 0;
        Pose from = shape.transform.at(time);
        for (int piece = 1; piece <= pieces; ++piece) {
            const Pose to = shape.transform.at(time + seconds * piece / pieces);
            speed = std::max(
                speed, max_speed_in(swept_bounds(shape, from, to), mean_velocity(shape, from, to, seconds / pieces)));
            from = to;
        }
        furthest = std::max(furthest, speed * seconds);
    }
    return furthest;
}

void MovingWalls::triangulate(const Shape& shape, const Pose& pose, Body& body) const {
    const Bounds region = grid_.bounds().padded(2 * grid_.cell_size());
    body.triangles.clear();
    if (shape.plane) {
        const Collider posed{.geometry = Plane{.center = pose.to_world(shape.plane->center),
                                               .normal = pose.rotation * shape.plane->normal}};
        body.triangles = wall_triangles(std::array{&posed}, region);
    } else if (shape.sphere) {
        const Sphere posed{pose.to_world(shape.sphere->center), shape.sphere->radius};
        append_triangles(posed.facets_in(region, std::min(posed.radius, grid_.cell_size()) / 16), body.triangles);
    } else if (!swept_bounds(shape, pose, pose).empty()) {
        for (const auto& [a, b, c] : shape.triangles)
            body.triangles.push_back({pose.to_world(a), pose.to_world(b), pose.to_world(c)});
    }
}

bool MovingWalls::move_rigid(Shape& shape, TimeRange interval, double max_speed, Body& body) const {
    const Pose to = shape.transform.at(interval.last);
    RigidVelocity& velocity = body.velocity.rigid;
    velocity = mean_velocity(shape, shape.transform.at(interval.first), to, last_move_[1]);
    if (const double speed = max_speed_in(swept_bounds(shape, to, to), velocity); speed > max_speed) {
        velocity.linear *= max_speed / speed;
        velocity.angular *= max_speed / speed;
    }
    const std::optional<Pose> old_pose = std::exchange(shape.voxelized_pose, to);
    if (old_pose && old_pose->rotation == to.rotation && old_pose->translation == to.translation) return false;
    triangulate(shape, to, body);
    return true;
}

bool MovingWalls::deform(const DeformingMesh& mesh, TimeRange interval, double max_speed, Body& body) const {
    body.velocity.surface = std::make_shared<const SweptMesh>(mesh.sweep(interval));
    body.velocity.max_speed = max_speed;
    const SweptMesh& surface = *body.velocity.surface;
    body.triangles.resize(boxes_overlap(surface.bounds(), grid_.bounds()) ? surface.triangle_count() : 0);
    for (size_t index = 0; index < body.triangles.size(); ++index) body.triangles[index] = surface.triangle(index, 1);
    return true;
}

void MovingWalls::move(double time, double seconds, double max_speed) {
    last_move_ = {time, seconds, max_speed};
    changed_boxes_.clear();
    const TimeRange interval{time, time + seconds};
    for (size_t k = 0; k < shapes_.size(); ++k) {
        Shape& shape = shapes_[k];
        Body& body = bodies_[k];
        const bool has_moved = shape.deforming ? deform(*shape.deforming, interval, max_speed, body)
                                               : move_rigid(shape, interval, max_speed, body);
        if (!has_moved) continue;
        const std::vector<GridFace> old_faces = std::exchange(body.crossed, crossed_faces(grid_, body.triangles));
        Bounds changed = std::exchange(body.crossed_bounds, {});
        for (const GridFace& face : body.crossed) body.crossed_bounds.grow(Vec3(grid_.cell_at(face.index)));
        changed.grow(body.crossed_bounds);
        if (body.crossed != old_faces) changed_boxes_.push_back({CellCoord(changed.min), CellCoord(changed.max)});
    }
    close_faces();
}

void MovingWalls::close_faces() {
    std::swap(faces_, previous_faces_);
    for (const Face& face : previous_faces_) grid_.reopen_face(face);
    for (const Cell& cell : cells_) grid_.flags[cell.index] &= ~flag::beside_moving_wall;
    faces_.clear();
    cells_.clear();
    for (const Body& body : bodies_) {
        const auto add_cell = [&](size_t index, const Vec3& centre) {
            if (!grid_.has(index, flag::inside) || grid_.has(index, flag::beside_moving_wall)) return;
            grid_.flags[index] |= flag::beside_moving_wall;
            cells_.push_back({static_cast<uint32_t>(index), body.velocity.at(centre)});
        };
        for (const GridFace& face : body.crossed) {
            if (grid_.has(face.index, flag::closed_face(face.axis))) continue;
            grid_.close_face(face);
            const Vec3 upper = grid_.to_world(grid_.cell_at(face.index));
            Vec3 lower = upper;
            lower[face.axis] -= grid_.cell_size();
            // A rigid velocity's component along an axis does not vary along that axis.
            faces_.push_back({face, static_cast<float>(body.velocity.at(upper)[face.axis])});
            add_cell(face.index, upper);
            add_cell(face.index - grid_.stride(face.axis), lower);
        }
    }

    swept_cells_.clear();
    for (const Face& face : previous_faces_) {
        if (!grid_.has(face.index, flag::open_face(face.axis))) continue;
        const auto stride = static_cast<uint32_t>(grid_.stride(face.axis));
        const uint32_t closed = flag::closed_face(face.axis);
        if (face.velocity > 0 && grid_.has(face.index + stride, closed))
            swept_cells_.push_back({face.index, face.index - stride});
        if (face.velocity < 0 && grid_.has(face.index - stride, closed))
            swept_cells_.push_back({face.index - stride, face.index});
    }
}

void MovingWalls::save_state(std::vector<float>& state) const {
    // A double is exactly the sum of three floats.
    for (double rest : last_move_) {
        for (int part = 0; part < 3; ++part) {
            state.push_back(static_cast<float>(rest));
            rest -= state.back();
        }
    }
}

void MovingWalls::restore_state(std::span<const float> state) {
    for (size_t k = 0; k < last_move_.size(); ++k)
        last_move_[k] = double{state[3 * k]} + state[3 * k + 1] + state[3 * k + 2];
    const auto [time, seconds, max_speed] = last_move_;
    if (seconds > 0) return move(time, seconds, max_speed);
    for (Shape& shape : shapes_) shape.voxelized_pose.reset();
    std::ranges::fill(bodies_, Body{});
    close_faces();
}

}  // namespace plume::air
