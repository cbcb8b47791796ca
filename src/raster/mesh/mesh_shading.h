#pragma once

#include "raster/mesh/mesh_shadow.h"
#include "raster/mesh/prop_shadow.h"
#include "stage/render_scene.h"

namespace plume {

/// Lights mesh particles as shaders/solid.glsl lights props. shaders/mesh.frag does the same in GL.
class MeshShading {
public:
    /// A sample's part of each channel of the G-buffer, with the exposure and the haze applied.
    struct Sample {
        glm::vec3 light{0.0F};  ///< The sun's included.
        glm::vec3 sun_light{0.0F};
        glm::vec3 albedo{0.0F};
        glm::vec3 normal{0.0F};
    };

    explicit MeshShading(const RenderScene& scene);

    /// Places the lamps, and draws the sun's shadow maps.
    void begin(std::span<const MeshInstance> instances, const View& view, double time);
    const MeshShadow& shadow() const { return shadow_; }

    /// `to_eye` runs from the point to the camera, and is not normalized.
    Sample shade(const MeshInstance& instance, const ParticleMesh::Level& level, uint32_t triangle,
                 const glm::vec3& position, const glm::vec3& to_eye) const;

private:
    glm::vec3 ambient(const glm::vec3& normal) const;
    glm::vec3 environment(const glm::vec3& direction, float gloss) const;

    World world_;
    glm::vec3 to_sun_, sun_, sky_, bounce_, haze_color_;
    float gain_;
    std::vector<PointLight> lamps_;
    MeshShadow shadow_;
    PropShadow prop_shadow_;
};

}  // namespace plume
