#include "render/cpu/visible_triangles.h"

#include "core/parallel.h"

namespace plume {

void VisibleTriangles::cull(std::vector<SurfaceDraw> draws, const View& view) {
    constexpr uint32_t run_length = 2048;
    view_ = view;
    draws_ = std::move(draws);
    meshes_.clear();
    runs_.clear();
    traced_ground_.reset();
    floor_ = std::numeric_limits<float>::lowest();

    uint32_t next_id = ground + 1;
    uint32_t ground_mesh = 0;
    for (const SurfaceDraw& draw : draws_) {
        for (const WorldGeometry::Part& part : draw.batch.parts) {
            const auto index = static_cast<uint32_t>(meshes_.size());
            meshes_.push_back({&draw, &part, part.triangles.vertices, next_id});
            const double height = draw.batch.kind == WorldGeometry::SurfaceKind::ground
                                      ? std::get<Plane>(part.prop.geometry).center.y
                                      : infinity;
            if (view.eye.y > height && (view.perspective || draw.depth_clamp)) {
                traced_ground_ = height;
                floor_ = static_cast<float>(height - view.eye.y - 1e-6 * (view.eye.y - height + std::abs(height)));
                meshes_.back().first_id = ground;
                ground_mesh = index;
                continue;
            }
            const auto count = static_cast<uint32_t>(part.triangles.indices.size() / 3);
            for (uint32_t first = 0; first < count; first += run_length)
                runs_.push_back({index, first, std::min(first + run_length, count)});
            next_id += count;
        }
    }
    grow_discarding(mesh_indices_, next_id);
    grow_discarding(smoothing_groups_, next_id);
    mesh_indices_[ground] = ground_mesh;
    smoothing_groups_[nothing] = nothing;
    smoothing_groups_[ground] = ground;

    pose_meshes();
    parallel_for(runs_.size(), [this](size_t index) { cull_run(runs_[index]); });
}

void VisibleTriangles::pose_meshes() {
    posed_.resize(meshes_.size());
    parallel_for(meshes_.size(), [this](size_t index) {
        Mesh& mesh = meshes_[index];
        if (mesh.part->smoothing_groups.empty()) mesh.part->smoothing_groups = mesh.part->triangles.smoothing_groups();
        const Pose& pose = mesh.draw->batch.pose;
        if (pose.matrix() == glm::dmat4(1)) return;
        std::vector<WorldVertex>& posed = posed_[index];
        posed.resize(mesh.vertices.size());
        parallel_chunks(posed.size(), chunk_count(posed.size(), 8192), [&](size_t /*chunk*/, size_t begin, size_t end) {
            for (size_t vertex = begin; vertex < end; ++vertex) {
                posed[vertex] = mesh.vertices[vertex];
                posed[vertex].position = pose.to_world(mesh.vertices[vertex].position);
                posed[vertex].normal = pose.rotation * Vec3(mesh.vertices[vertex].normal);
            }
        });
        mesh.vertices = posed;
    });
}

void VisibleTriangles::cull_run(Run& run) {
    const View& view = *view_;
    const Mesh& mesh = meshes_[run.mesh];
    const WorldGeometry::DrawBatch& batch = mesh.draw->batch;
    const bool culls_back_faces = view.perspective && batch.kind != WorldGeometry::SurfaceKind::glass &&
                                  mesh.part->shows_only_front_faces(batch.pose.to_local(view.eye));
    const glm::vec3 eye = view.eye;
    const glm::mat3 to_view =
        glm::transpose(glm::dmat3(view.right * view.focal_length, view.down * view.focal_length, view.forward));
    const glm::vec2 size(view.size.width, view.size.height);
    const auto near = static_cast<float>(view.near_depth());

    for (uint32_t triangle = run.first; triangle < run.end; ++triangle) {
        std::array<glm::vec3, 3> corners;
        for (size_t corner = 0; corner < 3; ++corner)
            corners[corner] = mesh.vertices[mesh.part->triangles.indices[3 * size_t{triangle} + corner]].position - eye;
        if (std::max({corners[0].y, corners[1].y, corners[2].y}) < floor_) continue;
        if (culls_back_faces && glm::dot(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), corners[0]) > 0)
            continue;

        glm::vec2 low(std::numeric_limits<float>::max()), high(std::numeric_limits<float>::lowest());
        int behind = 0;
        for (const glm::vec3& corner : corners) {
            const glm::vec3 seen = to_view * corner;
            const glm::vec2 pixel = glm::vec2(seen) * (view.perspective ? 1 / std::max(seen.z, near) : 1) + 0.5F * size;
            behind += view.perspective && seen.z < near ? 1 : 0;
            low = glm::min(low, pixel);
            high = glm::max(high, pixel);
        }
        if (behind == 3) continue;
        // One pixel beyond the frame is rasterized too, and vertices are snapped a little.
        const glm::ivec2 first =
            behind > 0 ? glm::vec2(-1) : glm::clamp(glm::floor(low - 0.01F), glm::vec2(-1), size + 1.F);
        const glm::ivec2 end = behind > 0 ? size + 1.F : glm::clamp(glm::ceil(high + 0.01F), glm::vec2(-1), size + 1.F);
        const Rect area{first.x, first.y, end.x, end.y};
        if (area.empty()) continue;

        const uint32_t id = mesh.first_id + triangle;
        mesh_indices_[id] = run.mesh;
        smoothing_groups_[id] = mesh.first_id + mesh.part->smoothing_groups[triangle];
        run.triangles.push_back({id, static_cast<int16_t>(first.x), static_cast<int16_t>(first.y),
                                 static_cast<int16_t>(end.x), static_cast<int16_t>(end.y)});
        run.area = run.area.enclosing(area);
    }
}

}  // namespace plume
