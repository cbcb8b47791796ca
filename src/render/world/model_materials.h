#pragma once

#include <map>

#include "geometry/model/model.h"
#include "gl/texture.h"
#include "render/shaders.h"

namespace plume {

/// The materials of a world's models, as the textures and uniforms of shaders/model.frag. One program draws them all.
class ModelMaterials {
public:
    /// The uniforms are valid as long as this is.
    gl::Uniforms add(const ModelMaterial& material);
    /// For the materials added so far.
    ShaderDefines defines() const;

private:
    using TextureKey = std::tuple<const Image*, bool, std::array<ModelMaterial::Wrap, 2>>;

    /// A map that is null is one white texel.
    const gl::Texture* texture_of(const std::shared_ptr<const Image>& map, bool is_srgb, const ModelMaterial& material);

    std::map<TextureKey, gl::Texture> textures_;
    std::vector<ModelMaterial> materials_;
};

}  // namespace plume
