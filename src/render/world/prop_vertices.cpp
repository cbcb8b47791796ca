#include "render/world/prop_vertices.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

#include "geometry/indexed_mesh.h"
#include "geometry/model/animated_surface.h"

namespace plume {
namespace {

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

double distance_to_box(const Vec3& point, const Bounds& box) {
    return glm::distance(point, glm::clamp(point, box.min, box.max));
}

}  // namespace

PropVertices::PropVertices(const Facets& facets, const Prop& prop, const Pose& pose) {
    const Vec3 grain = grain_direction(prop);
    std::vector<IndexedMesh::Vertex> corners;
    corners.reserve(3 * facets.size());
    std::vector<const Vec3*> local_positions;
    for (const Facet& facet : facets) {
        const Vec3 facet_normal = normalize_or(facet.area_vector(), {0, 1, 0});
        for (size_t last = 2; last < facet.vertex_count; ++last) {
            for (const size_t corner : {size_t{0}, last - 1, last}) {
                // The shaders expect the normal on the counter-clockwise side.
                const Vec3 normal = normalize_or(facet.normals[corner], facet_normal);
                const Vec3 position = pose.to_world(facet.vertices[corner]);
                corners.push_back({position, pose.rotation * (glm::dot(normal, facet_normal) < 0 ? -normal : normal)});
                local_positions.push_back(&facet.vertices[corner]);
                bounds.grow(position);
            }
        }
    }

    // Equal corners share a vertex, which the driver then transforms once.
    indices.resize(corners.size());
    vertices.resize(meshopt_generateVertexRemap(indices.data(), nullptr, corners.size(), corners.data(), corners.size(),
                                                sizeof(IndexedMesh::Vertex)));
    for (size_t corner = 0; corner < corners.size(); ++corner) {
        // Noise coordinates are in local space, so that the mottle moves with the prop.
        WorldVertex& vertex = vertices[indices[corner]];
        vertex = make_vertex(*local_positions[corner], corners[corner].normal, grain, prop.material);
        vertex.position = corners[corner].position;
    }
}

PropVertices::PropVertices(const Prop& prop, std::span<const size_t> parts, double time, const Pose& pose) {
    const AnimatedSurface& surface = *prop.surface();
    const bool has_own_materials = prop.has_own_materials();
    const std::vector<PosedVertices> posed = surface.pose_parts(parts, time, true);
    // Mottle is fixed to the pose at time 0.
    const std::vector<PosedVertices> rest =
        has_own_materials ? std::vector<PosedVertices>() : surface.pose_parts(parts, 0, false);
    for (size_t part = 0; part < parts.size(); ++part) {
        const Primitive& primitive = *surface.parts()[parts[part]].primitive;
        const std::vector<Vec3>& positions = posed[part].positions;
        const std::vector<Vec3>& normals = posed[part].normals;
        const auto add_vertex = [&](uint32_t index, const Vec3& normal) {
            WorldVertex vertex{};
            if (has_own_materials) {
                vertex.noise_coord = {primitive.uvs.empty() ? glm::vec2(0) : primitive.uvs[index], 0, 0};
                vertex.color_gloss = primitive.colors.empty() ? glm::vec4(1) : primitive.colors[index];
            } else {
                vertex = make_vertex(rest[part].positions[index], normal, Vec3(0.0), prop.material);
            }
            vertex.position = pose.to_world(positions[index]);
            vertex.normal = pose.rotation * normalize_or(normal, {0, 1, 0});
            bounds.grow(Vec3(vertex.position));
            vertices.push_back(vertex);
        };
        const auto base = static_cast<uint32_t>(vertices.size());
        for (uint32_t index = 0; index < normals.size(); ++index) add_vertex(index, normals[index]);
        const bool is_reversed = surface.parts()[parts[part]].is_mirrored;
        for (size_t first = 0; first < primitive.triangles.size(); first += 3) {
            const uint32_t* listed = &primitive.triangles[first];
            const std::array corners{listed[0], listed[is_reversed ? 2 : 1], listed[is_reversed ? 1 : 2]};
            for (const uint32_t corner : corners) {
                indices.push_back(normals.empty() ? static_cast<uint32_t>(vertices.size()) : base + corner);
                // As glTF says, a mesh with no normals is flat shaded.
                if (normals.empty())
                    add_vertex(corner,
                               area_vector({positions[corners[0]], positions[corners[1]], positions[corners[2]]}));
            }
        }
    }
}

PropVertices::PropVertices(const IndexedMesh& mesh) : indices(mesh.indices) {
    vertices.reserve(mesh.vertices.size());
    for (const auto& [position, normal] : mesh.vertices) {
        vertices.push_back({position, normal});
        bounds.grow(Vec3(position));
    }
}

std::vector<uint32_t> PropVertices::smoothing_groups() const {
    // Union-find over the triangles, with path halving.
    std::vector<uint32_t> parents(indices.size() / 3);
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](uint32_t triangle) {
        while (parents[triangle] != triangle) triangle = parents[triangle] = parents[parents[triangle]];
        return triangle;
    };
    std::vector<uint32_t> first_user(vertices.size(), UINT32_MAX);
    for (uint32_t corner = 0; corner < indices.size(); ++corner) {
        uint32_t& first = first_user[indices[corner]];
        first = std::min(first, corner / 3);
        const uint32_t one = root_of(first);
        const uint32_t other = root_of(corner / 3);
        parents[std::max(one, other)] = std::min(one, other);
    }
    for (uint32_t& parent : parents) parent = parents[parent];  // a parent comes before its children
    return parents;
}

void PropVertices::append(const PropVertices& other) {
    const auto base = static_cast<uint32_t>(vertices.size());
    vertices.insert(vertices.end(), other.vertices.begin(), other.vertices.end());
    for (const uint32_t index : other.indices) indices.push_back(base + index);
    bounds.grow(other.bounds);
}

double PropVertices::distance_lower_bound(const Vec3& point, double limit) const {
    if (bounds.empty() || distance_to_box(point, bounds) >= limit) return limit;
    for (size_t first = 0; first < indices.size(); first += 3) {
        const auto corner = [&](size_t offset) { return Vec3(vertices[indices[first + offset]].position); };
        const Facet triangle = Facet::triangle(corner(0), corner(1), corner(2));
        const double box_distance = distance_to_box(point, triangle.bounds());
        if (box_distance >= limit) continue;
        const Vec3 normal = normalize_or(triangle.area_vector(), Vec3(0.0));
        limit = std::min(limit, std::max(box_distance, std::abs(glm::dot(point - corner(0), normal))));
    }
    return limit;
}

}  // namespace plume
