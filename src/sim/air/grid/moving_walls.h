#pragma once

#include <optional>

#include "geometry/rigid_motion.h"
#include "geometry/shapes/plane.h"
#include "geometry/shapes/sphere.h"
#include "sim/air/grid/mac_grid.h"
#include "sim/collide/deforming/deforming_mesh.h"

namespace plume::air {

/// The velocity field of a rigid body, in m/s.
struct RigidVelocity {
    Vec3 pivot{0.0};
    Vec3 linear{0.0};
    Vec3 angular{0.0};  ///< In radians a second.

    Vec3 at(const Vec3& point) const { return linear + glm::cross(angular, point - pivot); }
};

/// The velocity of a wall, in m/s.
struct WallVelocity {
    RigidVelocity rigid;
    std::shared_ptr<const SweptMesh> surface;  ///< Replaces `rigid` for a wall that deforms.
    double max_speed = infinity;               ///< Of that surface.

    /// For a point at the wall or near it.
    Vec3 at(const Vec3& point) const { return surface ? nearest_to(point) : rigid.at(point); }

private:
    Vec3 nearest_to(const Vec3& point) const;
};

/// The animated colliders of a box of air. In each substep they are voxelized afresh into the grid's flags, as the
/// static ones are once.
class MovingWalls {
public:
    /// One collider, as of the last `move`.
    struct Body {
        std::vector<WallTriangle> triangles;  ///< In world space.
        WallVelocity velocity;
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
        std::shared_ptr<const DeformingMesh> deforming;  ///< If it deforms, in place of all the above.
    };

    static RigidVelocity mean_velocity(const Shape& shape, const Pose& from, const Pose& to, double seconds);
    /// A bound on the part of the box that the shape passes through. It may be empty.
    Bounds swept_bounds(const Shape& shape, const Pose& from, const Pose& to) const;
    /// Both set the body's velocity and triangles, and return whether those may have moved.
    bool move_rigid(Shape& shape, TimeRange interval, double max_speed, Body& body) const;
    bool deform(const DeformingMesh& mesh, TimeRange interval, double max_speed, Body& body) const;
    void triangulate(const Shape& shape, const Pose& pose, Body& body) const;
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
