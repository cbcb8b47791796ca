#include "stage/prop_lods.h"

#include <algorithm>
#include <cmath>

#include "geometry/simplify.h"

namespace plume {
namespace {

/// Up to this many, drawing every facet costs less than compiling the shaders.
constexpr size_t max_facets_without_lods = 100'000;
constexpr size_t affordable_facets = 200'000;

double relative_error(int level) {
    return std::ldexp(1.0, -2 * level);
}

/// A polygon with s sides lies within 5 / s² radii of its circle.
Tube tube_at_level(Tube tube, int level) {
    tube.sides = std::min(tube.sides, int64_t{9} << (level - PropLods::coarsest));
    return tube;
}

int rock_subdivisions_at_level(int level) {
    return 1 << (level - 1);
}

struct FacetsAtLevel {
    int level;

    size_t operator()(const Sphere& sphere) const { return std::min(sphere.facet_count(), size_t{8} << 2 * level); }
    size_t operator()(const Rock& rock) const { return rock.facet_count(rock_subdivisions_at_level(level)); }
    size_t operator()(const Tube& tube) const { return tube_at_level(tube, level).facet_count(); }
    /// Before a mesh is simplified this is a guess, which suits a smooth closed surface.
    size_t operator()(const Mesh& mesh) const {
        const size_t count = mesh.file.mesh ? mesh.file.mesh->triangles.size() : 0;
        return level < PropLods::full ? std::min(count, size_t{8} << 2 * level) : count;
    }
    size_t operator()(const ModelSurface& model) const { return model.facet_count(); }
    size_t operator()(const auto& /*flat_shape*/) const { return 6; }
};

}  // namespace

PropLods::PropLods(std::span<const Prop> props) : props_(props) {
    is_enabled_ = facet_count(0) > max_facets_without_lods;
    for (const Prop& prop : props) {
        const auto* mesh = std::get_if<Mesh>(&prop.geometry);
        if (mesh == nullptr || !mesh->file.mesh || meshes_.contains(mesh->file.mesh.get())) continue;
        Bounds bounds;
        for (const Vec3& point : mesh->file.mesh->points) bounds.grow(point);
        MeshLevels& entry = meshes_[mesh->file.mesh.get()];
        entry.radius = 0.5 * max_component(bounds.size());
        entry.levels[full] = mesh->file.mesh;
    }
}

double PropLods::radius_of(const Prop& prop) const {
    if (const auto* sphere = std::get_if<Sphere>(&prop.geometry)) return sphere->radius;
    if (const auto* tube = std::get_if<Tube>(&prop.geometry)) return tube->radius;
    if (const auto* rock = std::get_if<Rock>(&prop.geometry)) return max_component(rock->size);
    const auto* mesh = std::get_if<Mesh>(&prop.geometry);
    if (mesh == nullptr || !mesh->file.mesh) return 0;
    return meshes_.at(mesh->file.mesh.get()).radius * max_component(glm::abs(mesh->scale));
}

int PropLods::level_for(const Prop& prop, double max_error) const {
    const double radius = is_enabled_ ? radius_of(prop) : 0;
    int level = radius > 0 ? coarsest : full;
    while (level < full && radius * relative_error(level) > max_error) ++level;
    return level;
}

double PropLods::error_of(const Prop& prop, int level) const {
    return level < full ? radius_of(prop) * relative_error(level) : 0;
}

size_t PropLods::facet_count(const Prop& prop, double max_error) const {
    return std::visit(FacetsAtLevel{level_for(prop, max_error)}, prop.geometry);
}

size_t PropLods::facet_count(double max_error) const {
    size_t count = 0;
    for (const Prop& prop : props_) count += facet_count(prop, max_error);
    return count;
}

double PropLods::affordable_error() const {
    if (!is_enabled_) return 0;
    const size_t budget = std::max(affordable_facets, facet_count(infinity));
    double error = 1e-12;
    while (facet_count(error) > budget) error *= 4;
    return error;
}

void PropLods::prepare(const Prop& prop, int level) {
    const auto* mesh = std::get_if<Mesh>(&prop.geometry);
    if (mesh == nullptr || !mesh->file.mesh) return;
    MeshLevels& entry = meshes_.at(mesh->file.mesh.get());
    // Each level comes from the one before, so only the first costs much. Their errors add up to 4 / 3 of the last.
    for (int next = full - 1; next >= level; --next) {
        if (entry.levels[next]) continue;
        entry.levels[next] = std::make_shared<const TriangleMesh>(
            simplify(*entry.levels[next + 1], 0.75 * entry.radius * relative_error(next)));
    }
}

Facets PropLods::tessellate(const Prop& prop, int level) const {
    if (const auto* rock = std::get_if<Rock>(&prop.geometry)) return rock->facets(rock_subdivisions_at_level(level));
    if (level < full) {
        if (const auto* tube = std::get_if<Tube>(&prop.geometry)) return tube_at_level(*tube, level).facets();
        if (const auto* sphere = std::get_if<Sphere>(&prop.geometry);
            sphere != nullptr && FacetsAtLevel{level}(*sphere) < sphere->facet_count()) {
            return sphere->facets_in({sphere->center - sphere->radius, sphere->center + sphere->radius},
                                     error_of(prop, level));
        }
        if (const auto* mesh = std::get_if<Mesh>(&prop.geometry)) {
            Mesh simplified = *mesh;
            simplified.file.mesh = meshes_.at(mesh->file.mesh.get()).levels[level];
            return simplified.facets();
        }
    }
    return std::visit([](const auto& geometry) { return geometry.facets(); }, prop.geometry);
}

}  // namespace plume
