#include "raster/mesh/mesh_shading.h"

#include "stage/panorama_light.h"

namespace plume {
namespace {

/// The shading normal at a point of a triangle, on the side of the eye. All three are in the mesh's frame.
glm::vec3 facing_normal(const ParticleMesh::Level& level, uint32_t triangle, const glm::vec3& point,
                        const glm::vec3& to_eye) {
    const auto& [a, b, c] = level.triangles[triangle];
    const glm::vec3 first = level.points[b] - level.points[a];
    const glm::vec3 second = level.points[c] - level.points[a];
    const glm::vec3 area = glm::cross(first, second);
    const std::array<glm::vec3, 3>& normals = level.normals[triangle];
    glm::vec3 normal = normals[0];
    if (normals[1] != normal || normals[2] != normal) {
        const glm::vec3 offset = point - level.points[a];
        const glm::vec2 weights = glm::clamp(
            glm::vec2(glm::dot(glm::cross(offset, second), area), glm::dot(glm::cross(first, offset), area)) /
                (glm::dot(area, area) + 1e-30F),
            0.F, 1.F);
        normal = glm::normalize(normal * std::max(1 - weights.x - weights.y, 1e-3F) + normals[1] * weights.x +
                                normals[2] * weights.y);
    }
    return glm::dot(area, to_eye) < 0 ? -normal : normal;
}

/// Lambert and normalized Blinn-Phong. A mesh with no inside is thin, and lets some light through.
struct Surface {
    Surface(const MeshInstance& instance, const glm::vec3& facing, const glm::vec3& view)
        : mesh(*instance.mesh),
          normal(facing),
          to_eye(view),
          diffuse(instance.albedo * (mesh.is_metal ? 0.15F : 1.F)),
          reflectance(mesh.is_metal ? instance.albedo : glm::vec3(0.04F)) {}

    /// Schlick 1994.
    glm::vec3 fresnel(float cosine) const {
        const float grazing = 1 - std::clamp(cosine, 0.F, 1.F);
        return glm::mix(reflectance, glm::vec3(1), grazing * grazing * grazing * grazing * grazing);
    }

    glm::vec3 reflected(const glm::vec3& to_light) const {
        constexpr float translucency = 0.6F;
        const float cosine = glm::dot(normal, to_light);
        if (cosine <= 0) return mesh.is_closed ? glm::vec3(0) : diffuse * (-cosine * translucency);
        if (mesh.gloss == 0 && !mesh.is_metal) return diffuse * cosine;
        const glm::vec3 halfway = glm::normalize(to_eye + to_light + 1e-6F);
        const float shininess = std::exp2(3 + 7 * mesh.gloss);
        const float lobe = (shininess + 8) / 8 * std::pow(std::max(glm::dot(normal, halfway), 0.F), shininess);
        return cosine * (diffuse + fresnel(glm::dot(halfway, to_eye)) * lobe *
                                       (mesh.is_metal ? 1 : std::min(2 * mesh.gloss, 1.F)));
    }

    const ParticleMesh& mesh;
    glm::vec3 normal, to_eye, diffuse, reflectance;
};

}  // namespace

MeshShading::MeshShading(const RenderScene& scene)
    : world_(scene.world),
      to_sun_(world_.lights.sun.unit_direction()),
      sun_(world_.lights.sun.irradiance()),
      sky_(world_.lights.sky.rgb),
      bounce_(world_.bounce_light()),
      haze_color_(world_.haze_color()),
      gain_(static_cast<float>(scene.post.gain())),
      prop_shadow_(world_) {}

void MeshShading::begin(std::span<const MeshInstance> instances, const View& view, double time) {
    lamps_ = world_.lights.at(time).points;
    if (sun_ == glm::vec3(0)) return;
    shadow_.draw(instances, view, world_.lights.sun.unit_direction());
    prop_shadow_.update(view, time);
}

glm::vec3 MeshShading::ambient(const glm::vec3& normal) const {
    if (const PanoramaLight* panorama = world_.panorama_light()) return panorama->ambient(normal);
    return glm::mix(bounce_, sky_, 0.5F + 0.5F * normal.y);
}

/// What a mirror shows. A sharp horizon is what makes a surface look polished.
glm::vec3 MeshShading::environment(const glm::vec3& direction, float gloss) const {
    if (world_.panorama_light() != nullptr) return ambient(direction);
    glm::vec3 above = sky_;
    if (world_.sky && !world_.sky->file)
        above = glm::max(above, glm::vec3(glm::mix(world_.sky->horizon.rgb, world_.sky->zenith.rgb,
                                                   std::sqrt(std::max(direction.y, 0.F)))));
    return glm::mix(bounce_, above, std::clamp(0.5F + direction.y * (0.5F + 4 * gloss), 0.F, 1.F));
}

[[gnu::flatten]] MeshShading::Sample MeshShading::shade(const MeshInstance& instance, const ParticleMesh::Level& level,
                                                        uint32_t triangle, const glm::vec3& position,
                                                        const glm::vec3& to_eye) const {
    const ParticleMesh& mesh = *instance.mesh;
    const float distance = glm::length(to_eye);
    const glm::vec3 view = to_eye / distance;
    const glm::vec3 normal =
        instance.rotation * facing_normal(level, triangle,
                                          (position - instance.position) * instance.rotation / instance.size,
                                          view * instance.rotation);
    const Surface surface(instance, normal, view);

    Sample sample{.albedo = instance.albedo * (mesh.is_metal ? 0.5F : 1.F), .normal = normal};
    if (const float cosine = glm::dot(normal, to_sun_); sun_ != glm::vec3(0) && (cosine > 0 || !mesh.is_closed)) {
        // The shadow map is coarser than the image, and may have a coarser mesh.
        const glm::vec3 bias = 1.5F * shadow_.texel_size() * (to_sun_ + (cosine > 0 ? normal : -normal));
        sample.sun_light = sun_ * surface.reflected(to_sun_) *
                           (shadow_.visibility(position + bias) * prop_shadow_.visibility(position + bias));
    }
    sample.light = sample.sun_light + instance.emission + surface.diffuse * ambient(normal);
    if (mesh.gloss > 0 || mesh.is_metal) {
        const glm::vec3 mirrored = environment(glm::reflect(-view, normal), mesh.gloss);
        sample.light += surface.fresnel(glm::dot(normal, view)) * mirrored * (mesh.is_metal ? 1 : mesh.gloss);
    }
    for (const PointLight& lamp : lamps_) {
        const glm::vec3 offset = glm::vec3(lamp.position) - position;
        sample.light +=
            glm::vec3(lamp.color.rgb * (lamp.intensity / (glm::dot(offset, offset) + lamp.radius * lamp.radius))) *
            surface.reflected(offset / (glm::length(offset) + 1e-20F));
    }
    const float clear = world_.haze ? std::exp(-distance / static_cast<float>(world_.haze->distance)) : 1;
    sample.light = gain_ * glm::mix(haze_color_, sample.light, clear);
    sample.sun_light *= gain_ * clear;
    sample.albedo *= clear;
    return sample;
}

}  // namespace plume
