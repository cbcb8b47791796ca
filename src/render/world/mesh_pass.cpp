#include "render/world/mesh_pass.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "core/parallel_bin.h"
#include "render/shaders.h"

namespace plume {
namespace {

/// As shaders/mesh.vert reads it.
std::array<glm::vec4, 4> instance_record(const MeshInstance& instance) {
    const glm::quat rotation = glm::quat_cast(instance.rotation);
    return {{{instance.position, instance.size},
             {rotation.x, rotation.y, rotation.z, rotation.w},
             {instance.albedo, 0},
             {instance.emission, 0}}};
}

/// The radius of the empty space around the eye.
double clearance_from(std::span<const MeshInstance> instances, const Vec3& eye) {
    const auto gap_to = [&](size_t index) {
        const MeshInstance& instance = instances[index];
        return glm::distance(Vec3(instance.position), eye) - instance.size * instance.mesh->radius;
    };
    return std::max(parallel_reduce(instances.size(), infinity, gap_to, std::ranges::min), 0.0);
}

/// From the map's origin to texels, and to depths from 0 to 1.
glm::mat4 to_shadow_texels(const MeshShadowFit& fit) {
    return glm::scale(glm::mat4(1), glm::vec3(1, 1, -1 / fit.depth_range)) * glm::mat4(fit.to_map);
}

glm::mat4 to_shadow_clip(const MeshShadowFit& fit) {
    constexpr float texel = 2.F / MeshShadowFit::max_side;
    const glm::mat4 to_corner = glm::translate(glm::mat4(1), glm::vec3(0.5F * texel - 1, 0.5F * texel - 1, -1));
    return glm::scale(to_corner, glm::vec3(texel, texel, 2)) * to_shadow_texels(fit);
}

/// Of shaders/mesh_shadow.glsl and mesh.glsl, besides the maps.
gl::Uniforms shadow_uniforms(const std::optional<MeshShadowFit>& fit) {
    if (!fit) return {{"mesh_shadow_size", glm::vec2(0)}, {"mesh_shadow_texel_size", 0.F}};
    return {{"mesh_shadow_size", glm::vec2(fit->light.size.width, fit->light.size.height)},
            {"mesh_shadow_texel_size", fit->texel_size()},
            {"mesh_shadow_origin", fit->origin},
            {"to_mesh_shadow", to_shadow_texels(*fit)}};
}

}  // namespace

MeshPass::MeshPass(const RenderScene& scene, const WorldScene& world)
    : sun_(scene.world.lights.sun),
      prop_shadow_(scene.world),
      depth_program_(load_program("mesh.vert", "depth.frag")),
      shade_program_(load_program("mesh.vert", "mesh.frag", {}, world.features())),
      merge_program_(load_program("fullscreen.vert", "mesh_merge.frag", {}, world.features())),
      merged_(scene.size, world.has_glass()) {}

const gl::Mesh& MeshPass::mesh_of(const ParticleMesh::Level& level) {
    if (const auto found = meshes_.find(&level); found != meshes_.end()) return found->second;
    std::vector<std::array<glm::vec3, 2>> vertices;
    for (size_t triangle = 0; triangle < level.triangles.size(); ++triangle) {
        for (size_t corner = 0; corner < 3; ++corner)
            vertices.push_back({level.points[level.triangles[triangle][corner]], level.normals[triangle][corner]});
    }
    gl::Mesh mesh({{3}, {3}}, gl::InputRate::per_vertex);
    mesh.upload(std::as_bytes(std::span(vertices)));
    return meshes_.emplace(&level, std::move(mesh)).first->second;
}

std::vector<MeshPass::Batch> MeshPass::add_batches(std::span<const MeshInstance> instances, const View& view,
                                                   float max_error) {
    std::vector<Batch> batches;
    // An emitter's instances are together, and share a mesh.
    for (size_t first = 0; first < instances.size();) {
        const ParticleMesh& mesh = *instances[first].mesh;
        const std::span rest = instances.subspan(first);
        const auto has_mesh = [&](const MeshInstance& instance) { return instance.mesh == &mesh; };
        const std::span own(rest.begin(), std::ranges::partition_point(rest, has_mesh));
        const std::vector lists = parallel_bin(own.size(), mesh.levels.size(), [&](size_t index) {
            const ptrdiff_t level = &level_in_view(own[index], view, max_error) - mesh.levels.data();
            return std::pair(level, level + 1);
        });
        const auto in_frame = [first](uint32_t index) { return static_cast<uint32_t>(first + index); };
        first += own.size();

        for (size_t level = 0; level < lists.size(); ++level) {
            const size_t count = lists[level].size();
            if (count == 0) continue;
            const gl::Uniforms uniforms{
                {"first_list_texel", frame_data_.add(parallel_transform(lists[level], in_frame))},
                {"gloss", mesh.gloss},
                {"is_metal", mesh.is_metal},
                {"is_closed", mesh.is_closed}};
            batches.push_back({mesh_of(mesh.levels[level]), count, mesh.is_closed, uniforms});
        }
    }
    return batches;
}

gl::Uniforms MeshPass::add_prop_shadow(const WorldFrame& frame) {
    prop_shadow_.update(frame.lighting.view, frame.time);
    const ShadowMap& map = prop_shadow_.map();
    std::vector<glm::vec4> record;
    prop_maps_.clear();
    prop_maps_.add(map, record);
    prop_maps_.send(prop_shadow_.moves());
    return {{"shadow_maps", prop_maps_.texture()},
            {"first_shadow_map_texel", frame_data_.add(std::move(record))},
            {"prop_shadow_blur", map.coverage.empty() ? 0.F : static_cast<float>(map.blur_reach)}};
}

void MeshPass::draw_batches(std::span<const Batch> batches, const gl::Framebuffer& target, const gl::Program& program,
                            const gl::Uniforms& uniforms, bool is_depth_only) {
    for (const Batch& batch : batches) {
        gl::draw({.target = target,
                  .program = program,
                  .mesh = batch.mesh,
                  .uniforms = uniforms + batch.uniforms,
                  .blend = is_depth_only ? gl::BlendMode::none : gl::BlendMode::sum_and_max,
                  .depth = is_depth_only ? gl::DepthMode::test_and_write : gl::DepthMode::test,
                  .instances = batch.count,
                  .cull_back_faces = batch.is_closed});
    }
}

void MeshPass::draw(const WorldFrame& frame, const WorldScene& world, const GBuffer& behind,
                    const SampleBuffers& samples) {
    const View& view = frame.lighting.view;
    const std::optional<MeshShadowFit> fit = fit_mesh_shadow(frame.meshes, view, sun_);

    frame_data_.clear();
    frame_data_.add(parallel_transform(frame.meshes, instance_record));
    const std::vector<Batch> seen = add_batches(frame.meshes, view, max_mesh_error_pixels);
    const std::vector<Batch> casters =
        fit ? add_batches(frame.meshes, fit->light, MeshShadowFit::max_error_texels) : std::vector<Batch>();
    gl::Uniforms uniforms = world.uniforms() + behind.uniforms() + shadow_uniforms(fit) + add_prop_shadow(frame);
    frame_data_.send();
    uniforms = uniforms + gl::Uniforms{{"frame_data", frame_data_.texture()}, {"mesh_shadow_map", &shadow_map_}};

    if (fit) {
        const gl::Framebuffer target({}, &shadow_map_);
        target.clear_depth();
        draw_batches(casters, target, depth_program_,
                     uniforms + gl::Uniforms{{"origin", fit->origin}, {"to_clip", to_shadow_clip(*fit)}}, true);
    }

    samples.clear();
    const double clearance = clearance_from(frame.meshes, view.eye);
    for (const glm::vec2 jitter : {glm::vec2(-1, -1), glm::vec2(1, -1), glm::vec2(-1, 1), glm::vec2(1, 1)}) {
        const gl::Uniforms sample =
            uniforms + gl::Uniforms{{"origin", glm::vec3(view.eye)},
                                    {"to_clip", view_projection(view, clearance, 0.25F * jitter)}};
        // A depth pre-pass, so that only visible surfaces are summed.
        samples.depth_only().clear_depth();
        draw_batches(seen, samples.depth_only(), depth_program_, sample, true);
        draw_batches(seen, samples.solids(), shade_program_, sample, false);
    }
    gl::draw({merged_.framebuffer(), merge_program_, fullscreen_, uniforms + samples.uniforms()});
}

}  // namespace plume
