#include "render/world/world_geometry.h"

#include <algorithm>
#include <glm/vec4.hpp>

#include "geometry/infinite_plane.h"
#include "stage/prop_geometry.h"

namespace plume {
namespace {

/// The inputs of shaders/geometry.vert.
struct WorldVertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec4 noise_coord;
    glm::vec4 color_gloss;
    glm::vec4 glow_mottle;
};

/// An infinite plane's facets, which are finest near the camera.
Facets tessellate_for_view(const Plane& plane, const Pose& pose, const View& view) {
    const Vec3 normal = glm::normalize(plane.normal);
    const double height = glm::dot(pose.to_local(view.eye) - plane.center, normal);
    const double extent =
        std::max({std::abs(height), 10 * view.near_depth(), view.perspective ? 0 : view.height_at(1)});
    return tessellate_infinite_plane(pose.to_local(view.eye) - normal * height, normal, extent);
}

/// `grain` is the direction along which a solid's mottle is stretched, or zero.
WorldVertex make_vertex(const Vec3& position, const Vec3& normal, const Vec3& grain, const Material& material) {
    if (const auto* glass = std::get_if<GlassMaterial>(&material)) {
        return {position, normal, {}, glm::dvec4(glass->color.rgb, glass->opacity), {}};
    }
    const auto& solid = std::get<SolidMaterial>(material);
    const Vec3 squashed = position - grain * (glm::dot(position, grain) * (1 - 1 / solid.grain));
    return {position, normal, glm::dvec4(squashed / solid.mottle_size, solid.mottle_size),
            glm::dvec4(solid.color.rgb, solid.gloss), glm::dvec4(solid.glow.rgb, solid.mottle)};
}

Vec3 grain_direction(const Prop& prop) {
    const auto* tube = std::get_if<Tube>(&prop.geometry);
    return tube != nullptr ? normalize_or(tube->path.back() - tube->path.front(), Vec3(0.0)) : Vec3(0.0);
}

/// Noise coordinates are in local space, so that the mottle moves with the prop.
void append_vertices(const Facets& facets, const Prop& prop, const Pose& pose, std::vector<WorldVertex>& vertices) {
    const Vec3 grain = grain_direction(prop);
    for (const Facet& facet : facets) {
        const Vec3 facet_normal = normalize_or(facet.area_vector(), {0, 1, 0});
        for (size_t last = 2; last < facet.vertex_count; ++last) {
            for (const size_t corner : {size_t{0}, last - 1, last}) {
                // The shaders expect the normal on the counter-clockwise side.
                const Vec3 vertex_normal = normalize_or(facet.normals[corner], facet_normal);
                const Vec3 normal =
                    pose.rotation * (glm::dot(vertex_normal, facet_normal) < 0 ? -vertex_normal : vertex_normal);
                vertices.push_back(make_vertex(facet.vertices[corner], normal, grain, prop.material));
                vertices.back().position = pose.to_world(facet.vertices[corner]);
            }
        }
    }
}

WorldGeometry::DrawBatch make_batch(WorldGeometry::SurfaceKind kind, Facets facets,
                                    const std::vector<WorldVertex>& vertices) {
    WorldGeometry::DrawBatch batch{kind, {{{3}, {3}, {4}, {4}, {4}}, gl::InputRate::per_vertex}, std::move(facets)};
    batch.mesh.upload(std::as_bytes(std::span(vertices)));
    return batch;
}

bool needs_own_batch(const Prop& prop) {
    return is_infinite(prop) || !prop.motion.is_static();
}

WorldGeometry::SurfaceKind surface_kind(const Prop& prop) {
    if (std::holds_alternative<GlassMaterial>(prop.material)) return WorldGeometry::SurfaceKind::glass;
    return is_infinite(prop) ? WorldGeometry::SurfaceKind::infinite_solid : WorldGeometry::SurfaceKind::solid;
}

}  // namespace

gl::Uniforms WorldGeometry::DrawBatch::uniforms() const {
    glm::dmat4 matrix(pose.rotation);
    matrix[3] = glm::dvec4(pose.translation, 1);
    return {{"model", glm::mat4(matrix)}, {"receives_snow", animation ? 0.F : 1.F}};
}

bool WorldGeometry::DrawBatch::can_cull_back_faces(const Vec3& eye) const {
    return !spheres.empty() && std::ranges::all_of(spheres, [local = pose.to_local(eye)](const Sphere& sphere) {
        return glm::distance(local, sphere.center) > sphere.radius;
    });
}

WorldGeometry::WorldGeometry(const World& world) {
    const auto add_single = [this](const Prop& prop, SurfaceKind kind) {
        std::vector<WorldVertex> vertices;
        const Facets facets = tessellate(prop);
        append_vertices(facets, prop, Pose{}, vertices);
        DrawBatch& batch = batches_.emplace_back(make_batch(kind, facets, vertices));
        batch.pose = AnimatedTransform(prop.motion).at(0);
        if (!prop.motion.is_static()) batch.animation.emplace(prop.motion);
        if (is_infinite(prop)) batch.infinite_plane = prop;
        if (const auto* sphere = std::get_if<Sphere>(&prop.geometry)) batch.spheres = {*sphere};
    };
    const auto add_static = [&](SurfaceKind kind, bool spheres) {
        Facets static_facets;
        std::vector<WorldVertex> vertices;
        std::vector<Sphere> world_spheres;
        for (const Prop& prop : world.props) {
            const auto* sphere = std::get_if<Sphere>(&prop.geometry);
            if (surface_kind(prop) != kind || needs_own_batch(prop) || (sphere != nullptr) != spheres) continue;
            const Facets facets = tessellate(prop);
            const Pose pose = AnimatedTransform(prop.motion).at(0);
            append_vertices(facets, prop, pose, vertices);
            append_transformed(facets, pose, static_facets);
            if (spheres) world_spheres.push_back({pose.to_world(sphere->center), sphere->radius});
        }
        if (!static_facets.empty())
            batches_.emplace_back(make_batch(kind, std::move(static_facets), vertices)).spheres = world_spheres;
    };
    for (const Prop& prop : world.props) {
        if (needs_own_batch(prop)) add_single(prop, surface_kind(prop));
    }
    for (const SurfaceKind kind : {SurfaceKind::solid, SurfaceKind::glass}) {
        for (const bool spheres : {false, true}) add_static(kind, spheres);
    }
    if (world.ground)
        add_single({Plane{.center = {0, world.ground->height, 0}}, world.ground->surface}, SurfaceKind::ground);
}

void WorldGeometry::update(const View& view, double time) {
    for (DrawBatch& batch : batches_) {
        if (batch.animation) batch.pose = batch.animation->at(time);
        if (!batch.infinite_plane) continue;
        batch.facets = tessellate_for_view(std::get<Plane>(batch.infinite_plane->geometry), batch.pose, view);
        std::vector<WorldVertex> vertices;
        append_vertices(batch.facets, *batch.infinite_plane, Pose{}, vertices);
        batch.mesh.upload(std::as_bytes(std::span(vertices)));
    }
}

bool WorldGeometry::has(SurfaceKind kind) const {
    return std::ranges::find(batches_, kind, &DrawBatch::kind) != batches_.end();
}

double WorldGeometry::distance_lower_bound(const Vec3& point) const {
    double min_distance = infinity;
    for (const DrawBatch& batch : batches_) {
        const Vec3 local = batch.pose.to_local(point);
        for (const Facet& facet : batch.facets) {
            const Bounds box = facet.bounds();
            const double box_distance = glm::distance(local, glm::clamp(local, box.min, box.max));
            if (box_distance >= min_distance) continue;
            const Vec3 normal = normalize_or(facet.area_vector(), Vec3(0.0));
            min_distance =
                std::min(min_distance, std::max(box_distance, std::abs(glm::dot(local - facet.vertices[0], normal))));
        }
    }
    return min_distance < infinity ? min_distance : 0;
}

}  // namespace plume
