#include "render/world/model_materials.h"

#include <algorithm>

namespace plume {

const gl::Texture* ModelMaterials::texture_of(const std::shared_ptr<const Image>& map, bool is_srgb,
                                              const ModelMaterial& material) {
    const TextureKey key{map.get(), is_srgb, material.wrap};
    if (const auto found = textures_.find(key); found != textures_.end()) return &found->second;
    const Image white{{1, 1}, {255, 255, 255, 255}};
    const std::array wrap{static_cast<WrapMode>(material.wrap[0]), static_cast<WrapMode>(material.wrap[1])};
    return &textures_.emplace(key, gl::Texture::from_levels(map ? *map : white, is_srgb, wrap)).first->second;
}

gl::Uniforms ModelMaterials::add(const ModelMaterial& material) {
    materials_.push_back(material);
    return {{"base_color_factor", material.base_color},
            {"alpha_cutoff", material.alpha_cutoff},
            {"metallic_roughness", glm::vec2(material.metallic, material.roughness)},
            {"emission", material.emission},
            {"normal_scale", material.normal_scale},
            {"has_base_color_map", material.base_color_map != nullptr},
            {"has_emission_map", material.emission_map != nullptr},
            {"has_metallic_roughness_map", material.metallic_roughness_map != nullptr},
            {"has_normal_map", material.normal_map != nullptr},
            {"base_color_map", texture_of(material.base_color_map, true, material)},
            {"emission_map", texture_of(material.emission_map, true, material)},
            {"metallic_roughness_map", texture_of(material.metallic_roughness_map, false, material)},
            {"normal_map", texture_of(material.normal_map, false, material)}};
}

std::optional<AlphaMask> ModelMaterials::mask_of(const ModelMaterial& material) {
    if (material.alpha_cutoff <= 0) return std::nullopt;
    return AlphaMask{texture_of(material.base_color_map, true, material), material.base_color.a, material.alpha_cutoff};
}

}  // namespace plume
