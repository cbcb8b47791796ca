#include "render/cpu/prop_motion.h"

#include "core/parallel.h"

namespace plume {

namespace {

/// For each vertex of a mesh, its homogeneous pixel as the span starts and as it ends.
using VertexPaths = std::vector<std::array<glm::vec4, 2>>;

VertexPaths paths_of(const VisibleTriangles::Mesh& mesh, const BlurSpan& span) {
    const WorldGeometry::DrawBatch& batch = mesh.draw->batch;
    VertexPaths paths(mesh.vertices.size());
    parallel_for(2, [&](size_t side) {
        const MotionEnd& end = side == 0 ? span.from : span.to;
        const PropVertices deformed = batch.deforms
                                          ? PropVertices(mesh.part->prop, batch.model_parts, end.time, mesh.part->pose)
                                          : PropVertices();
        const std::vector<WorldVertex>& vertices = (batch.deforms ? deformed : mesh.part->triangles).vertices;
        Pose pose = batch.animation->at(end.time);
        pose.translation -= span.view.eye;
        const glm::mat4 to_pixels = glm::dmat4(span.pixel_matrix(end)) * pose.matrix();
        for (size_t index = 0; index < paths.size(); ++index)
            paths[index][side] = to_pixels * glm::vec4(vertices[index].position, 1);
    });
    return paths;
}

PropMotion motion_at(const VisibleTriangles& triangles, std::span<const VertexPaths> paths, uint32_t id,
                     glm::ivec2 pixel, int sample) {
    const View& view = triangles.view();
    const Vec2 offset =
        (Vec2(pixel) + Vec2(world_sample_offset(sample)) - 0.5 * Vec2(view.size.width, view.size.height)) /
        view.focal_length;
    const Vec3 lateral = view.right * offset.x + view.down * offset.y;
    const glm::vec3 origin = view.perspective ? view.eye : view.eye + lateral;
    const glm::vec3 direction = view.perspective ? view.forward + lateral : view.forward;

    // Each corner's weight is the volume that the ray spans with the opposite edge.
    const std::array<const WorldVertex*, 3> corners = triangles.corners_of(id);
    glm::vec3 weights;
    for (int corner = 0; corner < 3; ++corner) {
        const glm::vec3& start = corners[(corner + 1) % 3]->position;
        weights[corner] = glm::dot(direction, glm::cross(start - origin, corners[(corner + 2) % 3]->position - start));
    }
    weights = glm::abs(weights) + 1e-30F;
    weights /= weights.x + weights.y + weights.z;

    const VisibleTriangles::Mesh& mesh = triangles.mesh_of(id);
    glm::vec4 from(0), to(0);
    glm::vec3 position(0);
    for (int corner = 0; corner < 3; ++corner) {
        const auto& path = paths[&mesh - triangles.meshes().data()][corners[corner] - mesh.vertices.data()];
        from += weights[corner] * path[0];
        to += weights[corner] * path[1];
        position += weights[corner] * corners[corner]->position;
    }
    return {pixel, std::min(from.w, to.w) > 0 ? glm::vec2(to) / to.w - glm::vec2(from) / from.w : glm::vec2(0),
            static_cast<float>(view.depth_of(position))};
}

}  // namespace

void find_prop_motion(const WorldScene& scene, const BlurSpan& span, VisibilityBuffer& visibility,
                      const std::function<void(std::span<const PropMotion>)>& consume) {
    std::vector<SurfaceDraw> moving;
    for (const SurfaceDraw& draw : scene.draws()) {
        if (draw.batch.animation && draw.batch.kind != WorldGeometry::SurfaceKind::glass) moving.push_back(draw);
    }
    if (moving.empty() || span.from.time == span.to.time) return;
    VisibleTriangles triangles;
    triangles.cull(std::move(moving), span.view);
    std::vector<VertexPaths> paths(triangles.meshes().size());
    parallel_for(paths.size(), [&](size_t index) { paths[index] = paths_of(triangles.meshes()[index], span); });

    visibility.draw(triangles, scene.clearance(), [&](const VisibilityBlock& block, Rect tile) {
        const Rect area = tile.intersection(block.solids.in_tile(tile));
        std::vector<PropMotion> found;
        for (int y = area.top; y < area.bottom; ++y) {
            for (int x = area.left; x < area.right; ++x) {
                for (const int sample : {4, 0, 7, 2, 5, 1, 6, 3}) {  // the centre first
                    const uint32_t id = *block.ids(0, x, y, sample);
                    if (id == VisibleTriangles::nothing) continue;
                    found.push_back(motion_at(triangles, paths, id, {x, y}, sample));
                    break;
                }
            }
        }
        consume(found);
    });
}

}  // namespace plume
