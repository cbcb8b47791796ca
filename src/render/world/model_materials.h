#pragma once

#include <map>

#include "geometry/model/model.h"
#include "gl/texture.h"
#include "render/shaders.h"

namespace plume {

/// A surface is cut away where the alphas of its map and its vertices, times `factor`, are less than `cutoff`.
struct AlphaMask {
    const gl::Texture* map;
    float factor, cutoff;
};

/// The materials of a world's models, as the textures and uniforms of shaders/model.glsl.
class ModelMaterials {
public:
    /// The uniforms are valid as long as this is.
    gl::Uniforms add(const ModelMaterial& material);
    /// Of a material that has been added.
    std::optional<AlphaMask> mask_of(const ModelMaterial& material);

private:
    using TextureKey = std::tuple<const Image*, bool, std::array<ModelMaterial::Wrap, 2>>;

    /// A map that is null is one white texel.
    const gl::Texture* texture_of(const std::shared_ptr<const Image>& map, bool is_srgb, const ModelMaterial& material);

    std::map<TextureKey, gl::Texture> textures_;
    std::vector<ModelMaterial> materials_;  ///< Keeps alive the images whose addresses are the keys.
};

}  // namespace plume
