#pragma once

#include "gl/mesh.h"
#include "gl/program.h"
#include "stage/view.h"
#include "stage/world.h"

namespace plume {

/// The world's ground and props as GL meshes for shaders/geometry.vert, grouped into draw batches.
class WorldGeometry {
public:
    /// Infinite solids cast no shadows, or one above the scene would leave it dark.
    enum class SurfaceKind { solid, infinite_solid, ground, glass };

    /// One draw call: all static spheres of a kind, all its other static props, one moving prop, or one infinite plane.
    struct DrawBatch {
        SurfaceKind kind;
        gl::Mesh mesh;
        Facets facets;                               ///< In local space.
        std::optional<AnimatedTransform> animation;  ///< Only if it moves.
        Pose pose;
        std::optional<Prop> infinite_plane;  ///< Tessellated again for each view.
        /// In local space. Empty unless the batch is nothing but spheres.
        std::vector<Sphere> spheres;

        /// True if the batch is all spheres and `eye` is outside each, so that it sees only front faces.
        bool can_cull_back_faces(const Vec3& eye) const;
        gl::Uniforms uniforms() const;
    };

    explicit WorldGeometry(const World& world);

    /// Poses the moving props, and tessellates the infinite planes so that they are finest near the camera.
    void update(const View& view, double time);

    const std::vector<DrawBatch>& batches() const { return batches_; }
    bool has(SurfaceKind kind) const;
    /// No surface is nearer to `point` than this, in metres. 0 if there is no surface.
    double distance_lower_bound(const Vec3& point) const;

private:
    std::vector<DrawBatch> batches_;
};

}  // namespace plume
