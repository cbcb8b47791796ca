#include "stage/rock.h"

#include "core/math/noise.h"
#include "core/math/portable_math.h"
#include "sim/particles/rng.h"

namespace plume {
namespace {

Vec3 random_vector(const RandomKey& key) {
    return 2.0 * Vec3((key / "x").unit(), (key / "y").unit(), (key / "z").unit()) - 1.0;
}

/// A sphere cut by random planes, displaced by noise, scaled, and rotated about Y.
class Stone {
public:
    Stone(const RandomKey& key, const Vec3& center, const Vec3& size)
        : center_(center),
          half_size_(0.6 * size * (1.0 + 0.22 * random_vector(key / "size"))),
          yaw_turns_((key / "turn").unit()),
          noise_offset_(100.0 * random_vector(key / "noise")) {
        for (size_t cut = 0; cut < cut_planes_.size(); ++cut) {
            cut_planes_[cut] = normalize_or(random_vector(key / cut), {0, 1, 0}) / (0.62 + 0.3 * (key / cut).unit());
        }
    }

    Vec3 surface(const Vec3& direction) const {
        // The 16-norm of the inverse distances is a smooth minimum of the distances to the planes.
        double sum = 1;
        for (const Vec3& cut : cut_planes_) {
            const double inverse_distance = glm::max(glm::dot(direction, cut), 0.0);
            const double fourth = inverse_distance * inverse_distance * inverse_distance * inverse_distance;
            sum += fourth * fourth * fourth * fourth;
        }
        const double radius = 1 / glm::sqrt(glm::sqrt(glm::sqrt(glm::sqrt(sum))));
        const Vec3 point =
            direction * half_size_ * (radius + 0.1 * fractal_noise(2.0 * direction + noise_offset_, 3, 0));
        const double cosine = portable::cos_turns(yaw_turns_);
        const double sine = portable::sin_turns(yaw_turns_);
        return center_ + Vec3(cosine * point.x + sine * point.z, point.y, cosine * point.z - sine * point.x);
    }

    Vec3 normal(const Vec3& direction, double spacing) const {
        const Vec3 tangent = spacing * tangent_to(direction);
        const auto central_difference = [&](const Vec3& step) {
            return surface(glm::normalize(direction + step)) - surface(glm::normalize(direction - step));
        };
        return normalize_or(glm::cross(central_difference(tangent), central_difference(glm::cross(direction, tangent))),
                            direction);
    }

private:
    Vec3 center_;
    Vec3 half_size_;
    double yaw_turns_;
    Vec3 noise_offset_;
    std::array<Vec3, 14> cut_planes_{};  ///< Each is a normal divided by the plane's distance from the centre.
};

/// Projects a cube, with `subdivisions` × `subdivisions` quads to a face, onto the stone.
void tessellate_stone(const Stone& stone, int subdivisions, Facets& facets) {
    for (int face = 0; face < 6; ++face) {
        std::vector<Vec3> positions;
        std::vector<Vec3> normals;
        for (int index = 0; index < (subdivisions + 1) * (subdivisions + 1); ++index) {
            const Vec2 uv =
                2.0 * Vec2(glm::ivec2(index % (subdivisions + 1), index / (subdivisions + 1))) / double(subdivisions) -
                1.0;
            Vec3 direction;
            direction[face % 3] = face < 3 ? 1 : -1;
            direction[(face + 1) % 3] = uv.x;
            direction[(face + 2) % 3] = uv.y;
            positions.push_back(stone.surface(glm::normalize(direction)));
            normals.push_back(stone.normal(glm::normalize(direction), 0.7 / subdivisions));
        }
        const auto add = [&](int a, int b, int c) {
            if (face >= 3) std::swap(b, c);  // counter-clockwise from outside
            facets.push_back(Facet::triangle(positions[a], positions[b], positions[c]));
            facets.back().normals = {normals[a], normals[b], normals[c], normals[c]};
        };
        for (int cell = 0; cell < subdivisions * subdivisions; ++cell) {
            const int corner = cell + cell / subdivisions;
            add(corner, corner + 1, corner + subdivisions + 2);
            add(corner, corner + subdivisions + 2, corner + subdivisions + 1);
        }
    }
}

/// Gives about as many triangles to a field of pebbles as to a ring of boulders.
int subdivisions_for(int64_t stones) {
    return glm::clamp(static_cast<int>(28 / glm::sqrt(static_cast<double>(stones))), 2, Rock::finest_subdivisions);
}

}  // namespace

size_t Rock::facet_count(int max_subdivisions) const {
    const int subdivisions = glm::min(subdivisions_for(count), max_subdivisions);
    return static_cast<size_t>(count * 12 * subdivisions * subdivisions);
}

Facets Rock::facets(int max_subdivisions) const {
    const int subdivisions = glm::min(subdivisions_for(count), max_subdivisions);
    const RandomKey base_key =
        RandomKey(count) / static_cast<int64_t>(1000 * (center.x + 3 * center.z + 7 * ring + size.x));
    Facets facets;
    for (int64_t index = 0; index < count; ++index) {
        const RandomKey key = base_key / index;
        const double angle_turns =
            (static_cast<double>(index) + 0.3 * (key / "angle").unit()) / static_cast<double>(count);
        const double distance = ring + strew * (key / "distance").unit();
        const double scale = strew > 0 ? 1 / (1 + 3 * (key / "scale").unit()) : 1;
        const Vec3 position =
            center + distance * Vec3(portable::cos_turns(angle_turns), 0, portable::sin_turns(angle_turns));
        tessellate_stone(Stone(key, position, size * scale), subdivisions, facets);
    }
    return facets;
}

}  // namespace plume
