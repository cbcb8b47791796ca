#include "splat/atlas/built_in_textures.h"

#include "core/math/noise.h"
#include "core/parallel.h"
#include "sim/particles/rng.h"

namespace plume {
namespace {

constexpr int texture_resolution = 96;
constexpr size_t variant_count = 8;

/// The alpha at a point between (-1, -1) and (1, 1), with Y up. `variant` seeds the noise.
using AlphaFunction = double (*)(Vec2 point, uint32_t variant);

double puff(Vec2 point, uint32_t variant) {
    const double radius = glm::length(point);
    const double outline = radius + 0.35 * fractal_noise({point * 2.2, 0}, 3, variant);
    const double clumps = 0.72 + 0.55 * fractal_noise({point * 3.5, 5}, 4, variant);
    return clumps * glm::smoothstep(0.95, 0.1, outline) * glm::smoothstep(1.0, 0.75, radius);
}

double flame_tongue(Vec2 point, uint32_t variant) {
    const double height = 0.5 * (point.y + 1);
    const double sway = 0.55 * height * fractal_noise({point.x, point.y * 1.6, 0}, 2, variant);
    const double half_width = 1.75 * glm::sqrt(height) * (1 - height) + 1e-6;
    const double streaks = 0.85 + 0.3 * fractal_noise({point.x * 5, point.y * 1.5, 5}, 2, variant);
    return streaks * glm::smoothstep(1.0, 0.45, glm::abs(point.x - sway) / half_width) *
           glm::smoothstep(0.0, 0.3, height) * glm::smoothstep(1.0, 0.6, height);
}

double distance_to_segment(Vec2 point, Vec2 start, Vec2 direction, double length) {
    return glm::distance(point, start + direction * glm::clamp(glm::dot(point - start, direction), 0.0, length));
}

double flake(Vec2 point, uint32_t variant) {
    // Sixfold symmetry: three mirrors fold the plane into the 30-degree wedge beside the arm along +Y.
    constexpr double sin60 = 0.8660254037844386;
    point = glm::abs(point);
    for (const Vec2& mirror : {Vec2(0.5, -sin60), Vec2(sin60, -0.5)}) {
        point -= 2 * glm::max(0.0, glm::dot(point, mirror)) * mirror;
        point.x = glm::abs(point.x);
    }
    const RandomKey key = RandomKey(variant) / "flake";
    double distance = glm::min(distance_to_segment(point, {0, 0}, {0, 1}, 0.9) - 0.04,
                               glm::dot(point, {0.5, sin60}) - 0.08 - 0.16 * key.unit());
    for (int branch = 0; branch < 3; ++branch) {
        const double root = 0.28 + 0.2 * branch + 0.06 * (key / branch / "root").unit();
        const double length = glm::min(root * 0.8, 0.95 - root) * (0.45 + 0.45 * (key / branch).unit());
        distance = glm::min(distance, distance_to_segment(point, {0, root}, {sin60, 0.5}, length) - 0.03);
    }
    // From signed distance to alpha, with an edge one texel wide.
    return 0.5 - distance * texture_resolution / 2;
}

double leaf(Vec2 point, uint32_t variant) {
    const RandomKey key = RandomKey(variant) / "leaf";
    const double along = glm::clamp((point.y + 0.7) / 1.67, 0.0, 1.0);
    const double midrib_distance = glm::abs(point.x - 0.3 * (key.unit() - 0.5) * (point.y * point.y - 0.5));
    const double serration = 1 - 0.07 * glm::fract(-9 * along);
    const double half_width = (1.15 + 0.4 * (key / "width").unit()) * glm::pow(along, 0.6) * (1 - along) * serration;
    const double stalk = glm::max(midrib_distance - 0.025, glm::abs(point.y + 0.6) - 0.37);
    const double blade = glm::max(midrib_distance - half_width, glm::max(-0.7 - point.y, point.y - 0.97));
    return 0.5 - glm::min(blade, stalk) * texture_resolution / 2;
}

AlphaFunction alpha_function_for(BuiltInTexture texture) {
    switch (texture) {
        case BuiltInTexture::puff:
            return puff;
        case BuiltInTexture::flame:
            return flame_tongue;
        case BuiltInTexture::flake:
            return flake;
        default:
            return leaf;
    }
}

LinearImage bake_variant(AlphaFunction alpha_at, uint32_t variant) {
    LinearImage image{{texture_resolution, texture_resolution}, {}};
    for (int y = 0; y < texture_resolution; ++y) {
        for (int x = 0; x < texture_resolution; ++x) {
            const Vec2 point =
                Vec2(2 * x + 1 - texture_resolution, texture_resolution - 2 * y - 1) / double{texture_resolution};
            image.pixels.emplace_back(glm::clamp(alpha_at(point, variant), 0.0, 1.0));
        }
    }
    return image;
}

}  // namespace

std::vector<LinearImage> generate_variants(BuiltInTexture texture) {
    const AlphaFunction alpha_at = alpha_function_for(texture);
    std::vector<LinearImage> variants(variant_count);
    parallel_for(variant_count,
                 [&](size_t index) { variants[index] = bake_variant(alpha_at, static_cast<uint32_t>(index)); });
    return variants;
}

}  // namespace plume
