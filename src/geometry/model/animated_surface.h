#pragma once

#include "geometry/model/rig.h"
#include "geometry/triangle_mesh.h"

namespace plume {

/// The visible meshes of a node and its descendants, posed in world space: nodes, skins and morphs.
class AnimatedSurface {
public:
    /// One instance of one primitive.
    struct Part {
        int node;
        const Primitive* primitive;
        const glm::dmat4* instance;
        bool moves;
        bool is_mirrored = false;  ///< At time 0.
    };

    /// The surface as a mesh that never deforms, and the frame that carries it.
    struct RigidForm {
        std::shared_ptr<const TriangleMesh> mesh;
        std::shared_ptr<const MovingFrame> frame;  ///< Null if it stands still.
    };

    AnimatedSurface(std::shared_ptr<const Rig> rig, int node);

    const Model& model() const { return rig_->model(); }
    const std::vector<Part>& parts() const { return parts_; }
    /// Indices into `vertices_at`, anticlockwise from the front.
    const std::vector<std::array<uint32_t, 3>>& triangles() const { return start_->triangles; }

    std::vector<Vec3> vertices_at(double time) const;
    /// One for each of `indices` into `parts()`.
    std::vector<PosedVertices> pose_parts(std::span<const size_t> indices, double time, bool with_normals) const;
    /// At time 0. It is not welded.
    const std::shared_ptr<const TriangleMesh>& start_mesh() const { return start_; }

    /// Empty if it never moves.
    TimeRange active_range() const { return moves_ ? rig_->active_range() : TimeRange{}; }
    /// Empty if it deforms, or if its parts move apart.
    const std::optional<RigidForm>& rigid_form() const { return rigid_; }
    /// The bounds of its poses, from a few dozen of them.
    const Bounds& bounds() const { return bounds_; }
    /// Roughly its middle, as a curve over time.
    const VectorValue& center_path() const { return center_path_; }

private:
    bool is_skinned(const Part& part) const {
        return model().nodes[part.node].skin >= 0 && !part.primitive->influences.empty();
    }
    std::optional<int> common_carrier() const;
    std::optional<RigidForm> find_rigid_form() const;
    void sample_poses();

    std::shared_ptr<const Rig> rig_;
    std::vector<Part> parts_;
    std::vector<size_t> all_indices_;
    bool moves_ = false;
    std::shared_ptr<const TriangleMesh> start_;
    std::optional<RigidForm> rigid_;
    Bounds bounds_;
    VectorValue center_path_;
};

}  // namespace plume
