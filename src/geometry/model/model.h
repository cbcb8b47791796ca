#pragma once

/// Animated models. A `Model` is the contents of a glTF file, as plain data. A `ModelInstance` places it in a scene, a
/// `Rig` poses that at any time, and an `AnimatedSurface` gives the posed triangles of a node and its descendants.
/// Posing keeps to the simulation's rules for maths (docs/internals/architecture.md). docs/guides/models.md is the
/// manual.

#include <memory>
#include <optional>
#include <string>

#include "core/image/image.h"
#include "geometry/model/channel.h"
#include "geometry/model/primitive.h"

namespace plume {

/// glTF's metallic-roughness material. A map multiplies its factor, and is null if there is none.
struct ModelMaterial {
    enum class Wrap { repeat, clamp, mirror };

    glm::vec4 base_color{1.0F};
    float metallic = 0;
    float roughness = 0.6F;
    glm::vec3 emission{0.0F};
    float normal_scale = 1;
    float alpha_cutoff = 0;                                     ///< The surface is cut away where its alpha is lower.
    std::shared_ptr<const Image> base_color_map, emission_map;  ///< In sRGB.
    std::shared_ptr<const Image> metallic_roughness_map, normal_map;  ///< Linear.
    std::array<Wrap, 2> wrap{};                                       ///< Along u and v, for all its maps.
};

/// It looks along its node's -Z, with Y up.
struct ModelCamera {
    double fov = 40;  ///< Vertical, in degrees.
    std::optional<double> ortho_height;
};

/// A directional light or a spot shines along its node's -Z.
struct ModelLight {
    enum class Kind { directional, point, spot };

    Kind kind = Kind::point;
    Vec3 color{1.0};
    double intensity = 1;  ///< In lux if it is directional, and else in candela.
};

struct ModelNode {
    std::string name;
    int parent = -1;
    Vec3 translation{0.0};
    glm::dquat rotation{1, 0, 0, 0};
    Vec3 scale{1.0};
    std::optional<glm::dmat4> matrix;  ///< In place of those three, unless they are animated.
    bool is_visible = true;            ///< False too if it is not in the file's default scene.

    int mesh = -1;
    int skin = -1;
    std::vector<double> morph_weights;
    std::vector<glm::dmat4> instances{glm::dmat4(1)};  ///< Of its mesh, relative to the node.
    std::optional<ModelCamera> camera;
    std::optional<ModelLight> light;
};

struct Skin {
    std::vector<int> joints;
    std::vector<glm::dmat4> inverse_binds;
};

struct Animation {
    std::string name;
    std::vector<Channel> channels;
};

/// Every index in it is valid.
struct Model {
    /// Stands for the whole model where a node is expected.
    static constexpr int root = -1;

    std::vector<ModelNode> nodes;  ///< Depth first, so a node's descendants follow it directly.
    std::vector<std::vector<Primitive>> meshes;
    std::vector<Skin> skins;
    std::vector<ModelMaterial> materials;
    std::vector<Animation> animations;

    /// Each mesh counts once, however many nodes show it.
    size_t triangle_count() const {
        size_t corners = 0;
        for (const std::vector<Primitive>& mesh : meshes) {
            for (const Primitive& primitive : mesh) corners += primitive.triangles.size();
        }
        return corners / 3;
    }

    /// A node and its descendants are those from `max(node, 0)` up to, but not including, this one.
    int subtree_end(int node) const {
        int end = node + 1;
        while (end < std::ssize(nodes) && nodes[end].parent >= node) ++end;
        return end;
    }
};

}  // namespace plume
