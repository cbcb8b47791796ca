#include "media/import/gltf/material_reader.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/files.h"
#include "core/math/portable_math.h"
#include "media/import/gltf/accessor.h"
#include "media/import/gltf/primitive.h"
#include "media/import/gltf/uri.h"
#include "media/import/image_loader.h"
#include "media/import/mesh_builder.h"
#include "media/import/png_jpeg.h"

namespace plume::gltf {
namespace {

/// Larger maps are scaled down, or a few 8K ones would take gigabytes.
constexpr int max_texture_side = 2048;
constexpr size_t max_total_texels = 500'000'000;

double number_or(const tinygltf::Value& value, double fallback) {
    return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

Vec2 pair_or(const tinygltf::Value& value, double fallback) {
    if (value.ArrayLen() != 2) return Vec2(fallback);
    return {number_or(value.Get(0), fallback), number_or(value.Get(1), fallback)};
}

/// The texture whose coordinates and sampler serve for all of a material's.
struct LeadTexture {
    int index = -1;
    int uv_set = 0;
    const tinygltf::Value* transform = nullptr;

    explicit LeadTexture(const tinygltf::Material& material) {
        const auto consider = [this](const auto& info) {
            if (index >= 0 || info.index < 0) return;
            index = info.index;
            transform = find_extension(info.extensions, "KHR_texture_transform");
            uv_set = transform != nullptr && transform->Has("texCoord") ? integer_member(*transform, "texCoord")
                                                                        : info.texCoord;
        };
        consider(material.pbrMetallicRoughness.baseColorTexture);
        consider(material.emissiveTexture);
        consider(material.normalTexture);
        consider(material.pbrMetallicRoughness.metallicRoughnessTexture);
    }

    glm::vec2 apply(Vec2 uv) const {
        if (transform == nullptr) return uv;
        uv *= pair_or(member_of(*transform, "scale"), 1);
        const double turns = number_or(member_of(*transform, "rotation"), 0) / glm::two_pi<double>();
        const double cosine = portable::cos_turns(turns);
        const double sine = portable::sin_turns(turns);
        return pair_or(member_of(*transform, "offset"), 0) +
               Vec2(cosine * uv.x + sine * uv.y, cosine * uv.y - sine * uv.x);
    }
};

/// Decodes each image once, when a material first uses it.
class TextureCache {
public:
    TextureCache(const Document& document, std::filesystem::path folder, ImportReport& report)
        : document_(document), folder_(std::move(folder)), report_(report) {}

    std::shared_ptr<const Image> get(int texture) {
        if (texture < 0) return nullptr;
        const int source = item_at(document_.textures, texture, "texture").source;
        const auto [entry, is_new] = images_.try_emplace(source);
        if (!is_new) return entry->second;
        try {
            if (source < 0) throw InputError("it is neither a PNG nor a JPEG");
            entry->second = std::make_shared<const Image>(
                decode_texture(bytes_of(item_at(document_.images, source, "image")), max_image_side, max_texture_side));
            texels_ += entry->second->size.area();
        } catch (const InputError& cause) {
            report_.warnings.push_back(fmt::format("is drawn without its texture {}: {}", texture, cause.what()));
        }
        if (texels_ > max_total_texels) throw InputError("its textures have over 500 million pixels");
        return entry->second;
    }

private:
    std::string bytes_of(const tinygltf::Image& image) {
        const auto as_text = [](const auto& bytes) { return std::string(bytes.begin(), bytes.end()); };
        if (image.uri.empty()) return as_text(view_bytes(document_, image.bufferView));
        if (is_data_uri(image.uri)) return as_text(decode_data_uri(image.uri));
        const std::optional<std::filesystem::path> path = resolve_file_uri(image.uri, folder_);
        if (!path) throw InputError(fmt::format("{:.200} is not a local file", image.uri));
        report_.referenced_files.push_back(*path);
        try {
            return read_file(*path, max_mesh_mebibytes);
        } catch (const InputError& cause) {
            throw InputError(fmt::format("{}: {}", path->string(), cause.what()));
        }
    }

    const Document& document_;
    std::filesystem::path folder_;
    ImportReport& report_;
    std::map<int, std::shared_ptr<const Image>> images_;
    size_t texels_ = 0;
};

ModelMaterial::Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return ModelMaterial::Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? ModelMaterial::Wrap::mirror : ModelMaterial::Wrap::repeat;
}

ModelMaterial read_material(const Document& document, const tinygltf::Material& source, TextureCache& textures) {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    const auto unit = [](double number) { return static_cast<float>(std::clamp(number, 0.0, 1.0)); };
    ModelMaterial material{.metallic = unit(pbr.metallicFactor),
                           .roughness = unit(pbr.roughnessFactor),
                           .normal_scale = static_cast<float>(source.normalTexture.scale),
                           .base_color_map = textures.get(pbr.baseColorTexture.index),
                           .emission_map = textures.get(source.emissiveTexture.index),
                           .metallic_roughness_map = textures.get(pbr.metallicRoughnessTexture.index),
                           .normal_map = textures.get(source.normalTexture.index)};
    if (pbr.baseColorFactor.size() == 4)
        material.base_color = glm::clamp(glm::make_vec4(pbr.baseColorFactor.data()), 0.0, 1.0);
    if (source.emissiveFactor.size() == 3) {
        const tinygltf::Value* extension = find_extension(source.extensions, "KHR_materials_emissive_strength");
        const double strength = extension != nullptr ? number_or(member_of(*extension, "emissiveStrength"), 1) : 1;
        material.emission = glm::clamp(glm::make_vec3(source.emissiveFactor.data()) * strength, 0.0, 1e6);
    }
    if (source.alphaMode != "OPAQUE")
        material.alpha_cutoff = source.alphaMode == "MASK" ? static_cast<float>(source.alphaCutoff) : 0.5F;
    if (find_extension(source.extensions, "KHR_materials_unlit") != nullptr) {
        material.emission = material.base_color;
        material.emission_map = material.base_color_map;
        material.base_color = {0, 0, 0, material.base_color.a};
        material.metallic = 1;  // a black metal reflects nothing
    }
    const LeadTexture lead(source);
    if (const int sampler = lead.index >= 0 ? document.textures[lead.index].sampler : -1; sampler >= 0) {
        const tinygltf::Sampler& modes = item_at(document.samplers, sampler, "sampler");
        material.wrap = {wrap_of(modes.wrapS), wrap_of(modes.wrapT)};
    }
    return material;
}

}  // namespace

std::vector<ModelMaterial> read_materials(const Document& document, const std::filesystem::path& folder,
                                          ImportReport& report) {
    TextureCache textures(document, folder, report);
    std::vector<ModelMaterial> materials;
    materials.reserve(document.materials.size());
    for (const tinygltf::Material& source : document.materials)
        materials.push_back(read_material(document, source, textures));
    return materials;
}

void read_shading(const Document& document, const tinygltf::Primitive& source, Primitive& primitive) {
    const size_t count = primitive.positions.size();
    const auto check_size = [count](size_t size) {
        if (size != 0 && size != count) throw InputError("a primitive's attributes have different counts");
    };
    primitive.normals = read_vectors(document, source.attributes, "NORMAL");
    check_size(primitive.normals.size());
    for (size_t target = 0; target < source.targets.size() && !primitive.normals.empty(); ++target)
        check_size(
            primitive.morph_normals.emplace_back(read_vectors(document, source.targets[target], "NORMAL")).size());

    if (const auto colors = source.attributes.find("COLOR_0"); colors != source.attributes.end()) {
        const bool has_alpha = item_at(document.accessors, colors->second, "accessor").type == TINYGLTF_TYPE_VEC4;
        const std::vector<double> numbers =
            read_accessor(document, colors->second, has_alpha ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3);
        for (size_t i = 0; i < numbers.size(); i += has_alpha ? 4 : 3)
            primitive.colors.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2], has_alpha ? numbers[i + 3] : 1);
        check_size(primitive.colors.size());
    }

    if (source.material < 0) return;
    primitive.material = source.material;
    const LeadTexture lead(item_at(document.materials, source.material, "material"));
    const auto uvs = source.attributes.find(fmt::format("TEXCOORD_{}", lead.uv_set));
    if (lead.index < 0 || uvs == source.attributes.end()) return;
    const std::vector<double> numbers = read_accessor(document, uvs->second, TINYGLTF_TYPE_VEC2);
    for (size_t i = 0; i < numbers.size(); i += 2) primitive.uvs.push_back(lead.apply({numbers[i], numbers[i + 1]}));
    check_size(primitive.uvs.size());
}

}  // namespace plume::gltf
