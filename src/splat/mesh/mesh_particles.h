#pragma once

#include "core/scratch_array.h"
#include "sim/simulation.h"
#include "splat/appearance.h"
#include "splat/mesh/particle_mesh.h"
#include "stage/emitter_draw_info.h"

namespace plume {

/// One particle that is drawn as a solid.
struct MeshInstance {
    const ParticleMesh* mesh;
    glm::vec3 position;
    glm::mat3 rotation;
    float size;
    glm::vec3 albedo;
    glm::vec3 emission;
};

/// Poses the particles of all emitters that are drawn as meshes. raster/mesh/ draws them.
class MeshParticles {
public:
    explicit MeshParticles(std::span<const EmitterDrawInfo> emitters);

    void gather(const Simulation& simulation);
    /// In the order of their emitters and ids.
    std::span<const MeshInstance> instances() const { return instances_; }

private:
    struct Source {
        ParticleMesh mesh;
        Appearance appearance;
        std::optional<ValueEvaluator> tumble;
        std::vector<Plane> floors;
        size_t first_instance = 0;
    };

    static void pose_block(const Source& source, const ParticleBatch& batch, MeshInstance* instances);

    std::vector<std::unique_ptr<Source>> sources_;  ///< For each emitter. Null for the other styles.
    ScratchArray<MeshInstance> instances_;
};

}  // namespace plume
