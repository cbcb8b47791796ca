#include "sim/air/sources/mesh_distance.h"

#include "core/parallel.h"
#include "geometry/triangle_mesh.h"

namespace plume::air {
namespace {

/// A mesh with more is far larger than the box of air, and exact queries for the part inside the box cost less.
constexpr double max_table_tiles = 1 << 23;
constexpr size_t max_stored_tiles = 1 << 17;

std::vector<Triangle> scaled_triangles(const MeshShape& shape) {
    const TriangleMesh& mesh = *shape.file.mesh;
    std::vector<Triangle> triangles;
    triangles.reserve(mesh.triangles.size());
    for (const auto& [a, b, c] : mesh.triangles)
        triangles.push_back({shape.scale * mesh.points[a], shape.scale * mesh.points[b], shape.scale * mesh.points[c]});
    return triangles;
}

glm::ivec3 unflatten(size_t index, const glm::ivec3& counts) {
    return {index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y};
}

}  // namespace

MeshDistance::MeshDistance(const MeshShape& shape, double spacing, double band)
    : surface_(scaled_triangles(shape)), spacing_(spacing), band_(band), origin_(surface_.bounds().min - band) {
    const Vec3 counts = glm::ceil(surface_.bounds().padded(band).size() / (spacing * tile_side));
    if (counts.x * counts.y * counts.z > max_table_tiles) return;
    tile_counts_ = counts;
    fill_tiles();
}

void MeshDistance::fill_tiles() {
    const double half_tile = 0.5 * tile_side * spacing_;
    const double reach = band_ + std::sqrt(3.0) * half_tile;
    const auto corner_of = [&](size_t slot) { return origin_ + 2 * half_tile * Vec3(unflatten(slot, tile_counts_)); };
    table_.resize(static_cast<size_t>(tile_counts_.x) * tile_counts_.y * tile_counts_.z);
    parallel_for(table_.size(), [&](size_t slot) {
        table_[slot] = surface_.closest_point(corner_of(slot) + half_tile, reach, reach) ? 0 : -1;
    });
    std::vector<size_t> slots;
    for (size_t slot = 0; slot < table_.size(); ++slot) {
        if (table_[slot] < 0) continue;
        table_[slot] = static_cast<int32_t>(slots.size());
        slots.push_back(slot);
    }
    if (slots.size() > max_stored_tiles) {
        table_ = std::vector<int32_t>();
        return;
    }
    tiles_.resize(slots.size());
    parallel_for(slots.size(), [&](size_t index) {
        Tile& tile = tiles_[index];
        for (size_t sample = 0; sample < tile.size(); ++sample) {
            tile[sample] =
                exact_distance(corner_of(slots[index]) + spacing_ * Vec3(unflatten(sample, glm::ivec3(tile_samples))));
        }
    });
}

float MeshDistance::exact_distance(const Vec3& point) const {
    const std::optional<Vec3> closest = surface_.closest_point(point, band_, spacing_ / 32);
    return static_cast<float>(closest ? glm::distance(*closest, point) : band_);
}

/// `position` is in samples from `origin_`.
float MeshDistance::interpolate(const glm::vec3& position) const {
    const glm::vec3 end(tile_counts_ * tile_side);
    for (int axis = 0; axis < 3; ++axis) {
        if (!(position[axis] >= 0 && position[axis] < end[axis])) return static_cast<float>(band_);
    }
    const glm::uvec3 sample = glm::ivec3(position);
    const glm::uvec3 tile = sample / unsigned{tile_side};
    const int32_t index = table_[tile.x + tile_counts_.x * (tile.y + tile_counts_.y * tile.z)];
    if (index < 0) return static_cast<float>(band_);
    const glm::uvec3 within = sample % unsigned{tile_side};
    const glm::vec3 fraction = position - glm::vec3(glm::ivec3(sample));
    const float* corner = &tiles_[index][within.x + tile_samples * (within.y + tile_samples * within.z)];
    const auto lerp = [](float from, float to, float weight) { return from + (to - from) * weight; };
    const auto bilinear = [&](const float* base) {
        return lerp(lerp(base[0], base[1], fraction.x), lerp(base[tile_samples], base[tile_samples + 1], fraction.x),
                    fraction.y);
    };
    return lerp(bilinear(corner), bilinear(corner + tile_samples * tile_samples), fraction.z);
}

void MeshDistance::evaluate(const Column3& points, size_t count, Column& distances) const {
    const glm::vec3 origin(origin_);
    const auto samples_per_metre = static_cast<float>(1 / spacing_);
    for (size_t row = 0; row < count; ++row) {
        const glm::vec3 point(points[0].rows[row], points[1].rows[row], points[2].rows[row]);
        const float distance =
            table_.empty() ? exact_distance(point) : interpolate((point - origin) * samples_per_metre);
        distances.rows[row] = distance < static_cast<float>(band_) ? distance : static_cast<float>(infinity);
    }
}

}  // namespace plume::air
