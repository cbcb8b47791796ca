#pragma once

#include <functional>

#include "gl/mesh.h"
#include "gl/program.h"
#include "render/world/model_materials.h"
#include "render/world/prop_vertices.h"
#include "stage/prop_lods.h"
#include "stage/view.h"
#include "stage/world.h"

namespace plume {

/// The world's ground and props as GL meshes for shaders/geometry.vert, grouped into draw batches.
class WorldGeometry {
public:
    /// Infinite solids cast no shadows, or one above the scene would leave it dark.
    enum class SurfaceKind { solid, infinite_solid, ground, snow, glass };

    /// One prop of a batch. Its triangles and bounds are in the batch's local space.
    struct Part {
        Prop prop;
        Pose pose;                 ///< From the prop's local space to the batch's.
        std::optional<int> level;  ///< Of detail. An infinite plane has none, and is tessellated for each view.
        PropVertices triangles;
        Bounds bounds;  ///< Encloses every level.
        /// Of `triangles`. Found by the first user, and cleared with them.
        mutable std::vector<uint32_t> smoothing_groups;

        /// True if it is closed and `eye`, in the batch's space, is outside it.
        bool shows_only_front_faces(const Vec3& eye) const;
    };

    /// One draw call: all static props of a kind, one moving prop, one infinite plane, or
    /// the parts of a model that share a material.
    struct DrawBatch {
        SurfaceKind kind;
        std::vector<Part> parts;
        std::optional<AnimatedTransform> animation;  ///< Only if it moves.
        Pose pose;

        std::vector<size_t> model_parts;  ///< Empty unless its one part is of a model.
        bool deforms = false;             ///< Whether those are animated. It then has an `animation` too.
        gl::Uniforms material;            ///< Empty unless they have their own.
        std::optional<AlphaMask> mask;

        /// Empty once a part has changed. The CPU back end does not need it.
        mutable std::optional<gl::Mesh> uploaded;

        bool casts_shadows(bool is_moving) const {
            return kind == SurfaceKind::solid && animation.has_value() == is_moving;
        }
        /// All of the parts in GL.
        const gl::Mesh& mesh() const;
        gl::Uniforms uniforms() const;
    };

    /// How far the triangles of a prop may lie from its true surface, in metres, given its bounds in the world.
    using MaxError = std::function<double(const Prop& prop, const Sphere& bounds)>;

    /// `world` must outlive it.
    explicit WorldGeometry(const World& world);

    /// Gives each prop, in its current pose, the coarsest level of detail that is good enough.
    void set_detail(const MaxError& max_error);
    /// Poses the moving props, and tessellates the infinite planes so that they are finest near the camera.
    void update(const View& view, double time);

    const std::vector<DrawBatch>& batches() const { return batches_; }
    bool has(SurfaceKind kind) const;

    /// For drawing depth alone.
    const gl::Program& depth_program(const DrawBatch& batch) const;
    /// No surface is nearer to `point` than this, in metres. 0 if there is no surface.
    double distance_lower_bound(const Vec3& point) const;

private:
    void add_model(const Prop& prop);

    PropLods lods_;
    ModelMaterials materials_;
    mutable std::array<std::optional<gl::Program>, 2> depth_programs_;  ///< Plain and masked. Loaded when first used.
    double posed_time_ = 0;
    std::vector<DrawBatch> batches_;
};

}  // namespace plume
