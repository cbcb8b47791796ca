#pragma once

#include "gl/mesh.h"
#include "gl/program.h"
#include "render/world.h"
#include "splat/view.h"

namespace plume {

/// The world's ground and props as GL meshes for shaders/geometry.vert, grouped into draw batches.
class Geometry {
public:
    /// Infinite solids cast no shadows, or one above the scene would leave it dark.
    enum class Role { solid, endless_solid, ground, pane };

    /// One draw call: all static spheres of a kind, all its other static props, one moving prop, or one infinite plane.
    struct Piece {
        Role role;
        gl::Mesh mesh;
        Facets facets;  ///< In local space.
        std::optional<Course> course;  ///< Only if it moves.
        Pose pose;
        std::optional<Prop> endless;  ///< Tessellated again for each view.
        /// In local space. Empty unless the batch is nothing but spheres.
        std::vector<Sphere> spheres;

        /// True if the batch is all spheres and `eye` is outside each, so that it sees only front faces.
        bool shows_only_fronts(const Vec3& eye) const;
        gl::Uniforms uniforms() const;
    };

    explicit Geometry(const World& world);

    /// Poses the moving props, and tessellates the infinite planes so that they are finest near the camera.
    void arrange(const View& view, double time);

    const std::vector<Piece>& pieces() const { return pieces_; }
    bool has(Role role) const;
    /// No surface is nearer to `point` than this, in metres. 0 if there is no surface.
    double clearance(const Vec3& point) const;

private:
    std::vector<Piece> pieces_;
};

/// The facets, in world space, that cast shadows and never move.
Facets solid_facets(const World& world);
/// Encloses every pose of the moving shadow casters.
Bounds moving_solids_reach(const World& world);

}  // namespace plume
