#include "render/rock.h"

#include "core/noise.h"
#include "core/portable_math.h"
#include "sim/random.h"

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
          turn_((key / "turn").unit()),
          noise_offset_(100.0 * random_vector(key / "noise")) {
        for (size_t chip = 0; chip < chips_.size(); ++chip) {
            chips_[chip] = unit_or(random_vector(key / chip), {0, 1, 0}) / (0.62 + 0.3 * (key / chip).unit());
        }
    }

    Vec3 surface(const Vec3& direction) const {
        // The 16-norm of the inverse distances is a smooth minimum of the distances to the planes.
        double sum = 1;
        for (const Vec3& chip : chips_) {
            const double nearness = glm::max(glm::dot(direction, chip), 0.0);
            const double fourth = nearness * nearness * nearness * nearness;
            sum += fourth * fourth * fourth * fourth;
        }
        const double radius = 1 / glm::sqrt(glm::sqrt(glm::sqrt(glm::sqrt(sum))));
        const Vec3 point =
            direction * half_size_ * (radius + 0.1 * fractal_noise(2.0 * direction + noise_offset_, 3, 0));
        const double cosine = portable::cos_turns(turn_);
        const double sine = portable::sin_turns(turn_);
        return center_ + Vec3(cosine * point.x + sine * point.z, point.y, cosine * point.z - sine * point.x);
    }

    Vec3 normal(const Vec3& direction, double spacing) const {
        const Vec3 across = spacing * tangent_to(direction);
        const auto slope = [&](const Vec3& step) {
            return surface(glm::normalize(direction + step)) - surface(glm::normalize(direction - step));
        };
        return unit_or(glm::cross(slope(across), slope(glm::cross(direction, across))), direction);
    }

private:
    Vec3 center_;
    Vec3 half_size_;
    double turn_;
    Vec3 noise_offset_;
    std::array<Vec3, 14> chips_{};  ///< Each is a normal divided by the plane's distance from the centre.
};

/// Projects a cube, with `subdivisions` × `subdivisions` quads to a face, onto the stone.
void add_facets(const Stone& stone, int cells, Facets& facets) {
    for (int face = 0; face < 6; ++face) {
        std::vector<Vec3> places;
        std::vector<Vec3> normals;
        for (int index = 0; index < (cells + 1) * (cells + 1); ++index) {
            const Vec2 place = 2.0 * Vec2(glm::ivec2(index % (cells + 1), index / (cells + 1))) / double(cells) - 1.0;
            Vec3 direction;
            direction[face % 3] = face < 3 ? 1 : -1;
            direction[(face + 1) % 3] = place.x;
            direction[(face + 2) % 3] = place.y;
            places.push_back(stone.surface(glm::normalize(direction)));
            normals.push_back(stone.normal(glm::normalize(direction), 0.7 / cells));
        }
        const auto add = [&](int a, int b, int c) {
            facets.push_back(Facet::triangle(places[a], places[b], places[c]));
            facets.back().normals = {normals[a], normals[b], normals[c], normals[c]};
        };
        for (int cell = 0; cell < cells * cells; ++cell) {
            const int corner = cell + cell / cells;
            add(corner, corner + 1, corner + cells + 2);
            add(corner, corner + cells + 2, corner + cells + 1);
        }
    }
}

/// Gives about as many triangles to a field of pebbles as to a ring of boulders.
int cells_for(int64_t stones) {
    return glm::clamp(static_cast<int>(28 / glm::sqrt(static_cast<double>(stones))), 2, 16);
}

}  // namespace

size_t Rock::facet_count() const {
    return static_cast<size_t>(count * 12 * cells_for(count) * cells_for(count));
}

Facets Rock::facets() const {
    const int cells = cells_for(count);
    const RandomKey rocks =
        RandomKey(count) / static_cast<int64_t>(1000 * (center.x + 3 * center.z + 7 * ring + size.x));
    Facets facets;
    for (int64_t index = 0; index < count; ++index) {
        const RandomKey key = rocks / index;
        const double turn = (static_cast<double>(index) + 0.3 * (key / "angle").unit()) / static_cast<double>(count);
        const double distance = ring + strew * (key / "distance").unit();
        const double shrink = strew > 0 ? 1 / (1 + 3 * (key / "scale").unit()) : 1;
        const Vec3 place = center + distance * Vec3(portable::cos_turns(turn), 0, portable::sin_turns(turn));
        add_facets(Stone(key, place, size * shrink), cells, facets);
    }
    return facets;
}

}  // namespace plume
