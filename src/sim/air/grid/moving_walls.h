#pragma once

#include <optional>

#include "geometry/rigid_motion.h"
#include "geometry/shapes/plane.h"
#include "geometry/shapes/sphere.h"
#include "sim/air/grid/mac_grid.h"

namespace plume::air {

/// The velocity field of a rigid body, in m/s.
struct RigidVelocity {
    Vec3 pivot{0.0};
    Vec3 linear{0.0};
    Vec3 angular{0.0};  ///< In radians a second.

    Vec3 at(const Vec3& point) const { return linear + glm::cross(angular, point - pivot); }
};

/// The animated colliders of a box of air. In each substep they are voxelized afresh into the grid's flags, as the
/// static ones are once.
class MovingWalls {
public:
    /// One collider, as of the last `move`.
    struct Body {
        std::vector<WallTriangle> triangles;  ///< In world space.
        RigidVelocity velocity;
        std::vector<GridFace> crossed;
        Bounds crossed_bounds;  ///< In grid space.
    };
    /// A face that a body closes, and the body's velocity along its axis.
    struct Face : GridFace {
        float velocity;
    };
    /// A cell with such a face, and the body's velocity at its centre.
    struct Cell {
        uint32_t index;
        glm::vec3 wall_velocity;
    };
    /// A cell whose centre a wall has just passed, and a neighbour on the side where it now is.
    struct SweptCell {
        uint32_t index;
        uint32_t neighbour;
    };

    /// `grid` must outlive this. It stays as it is until the first `move`.
    MovingWalls(MacGrid& grid, std::span<const Collider* const> colliders);

    /// Roughly the furthest that any part of a wall in the box moves, in metres.
    double travel(double time, double seconds) const;

    /// Puts the walls where they are at `time` + `seconds`, with their mean velocity since `time`. That of a body whose
    /// parts in the box would exceed `max_speed` is scaled down.
    void move(double time, double seconds, double max_speed);

    std::span<const Body> bodies() const { return bodies_; }
    /// Without those that a static wall closes.
    std::span<const Face> faces() const { return faces_; }
    std::span<const Cell> cells() const { return cells_; }
    std::span<const SweptCell> swept_cells() const { return swept_cells_; }
    /// Boxes round the faces that the last `move` opened or closed.
    std::span<const CellBox> changed_boxes() const { return changed_boxes_; }

    /// Appends `state_size` floats, which hold the arguments of the last `move`.
    void save_state(std::vector<float>& state) const;
    void restore_state(std::span<const float> state);
    static constexpr size_t state_size = 9;

private:
    /// A collider in its local frame.
    struct Shape {
        AnimatedTransform transform;
        Vec3 pivot;
        std::optional<Plane> plane;
        std::optional<Sphere> sphere;
        std::vector<WallTriangle> triangles;  ///< If it is neither an infinite plane nor a sphere.
        Bounds bounds;
        std::optional<Pose> voxelized_pose;
    };

    static RigidVelocity mean_velocity(const Shape& shape, const Pose& from, const Pose& to, double seconds);
    /// A bound on the part of the box that the shape passes through. It may be empty.
    Bounds swept_bounds(const Shape& shape, const Pose& from, const Pose& to) const;
    void voxelize(const Shape& shape, const Pose& pose, Body& body) const;
    void close_faces();

    MacGrid& grid_;
    std::vector<Shape> shapes_;
    std::vector<Body> bodies_;
    std::vector<Face> faces_;
    std::vector<Face> previous_faces_;
    std::vector<Cell> cells_;
    std::vector<SweptCell> swept_cells_;
    std::vector<CellBox> changed_boxes_;
    std::array<double, 3> last_move_{};
};

}  // namespace plume::air
