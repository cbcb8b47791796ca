#include "splat/sprite/cards.h"

#include <algorithm>

#include "sim/particles/card_pose.h"

#define HWY_TARGET_INCLUDE "splat/sprite/cards.cpp"
#include "splat/light/shading-inl.h"
#include "splat/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void orient_cards_simd(const ParticleBatch& batch, const Column& angle, const Column& rate, CardAxes& cards) {
    const Rng rng = batch.rng() / "tumble";
    Column3 axes, normals;
    (rng / "axis").uniform_cone({0, 1, 0}, 180, axes);
    (rng / "normal").uniform_cone({0, 1, 0}, 180, normals);
    for (size_t row = 0; row < batch.count(); row += lanes) {
        const Floats3 axis = load(axes, row);
        const Floats3 first = safe_normalize(cross(load(normals, row), axis));
        const Floats3 second = cross(load(normals, row), first);
        const Floats roll_turns = load(angle, row) * broadcast(1.F / 360);
        const Floats turns = load(rate, row) * load(batch.age, row) * broadcast(1.F / 360);
        const Floats cosine = cos_turns(turns);
        const Floats sine = sin_turns(turns);
        // Rodrigues's formula.
        const auto rotate = [&](const Floats3& vector) HWY_ATTR {
            return vector * cosine + cross(axis, vector) * sine + axis * (dot(axis, vector) * (broadcast(1) - cosine));
        };
        store(rotate(first * cos_turns(roll_turns) - second * sin_turns(roll_turns)), cards.across, row);
        store(rotate(first * sin_turns(roll_turns) + second * cos_turns(roll_turns)), cards.down, row);
    }
}

void shade_cards_simd(const CardAxes& cards, const Column3& positions, size_t count, const UnshadowedLight& unshadowed,
                      const View& view, Column3& light) {
    const ViewTransform transform(view);
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 normal = face_forward(cross(load(cards.across, row), load(cards.down, row)),
                                            transform.view_direction(load(positions, row)));
        store(IncidentLight(unshadowed, load(light, row)).shade(normal, thin_translucency), light, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(orient_cards_simd);
HWY_EXPORT(shade_cards_simd);

void orient_cards(const ParticleBatch& batch, const Column& angle, const Column& rate, CardAxes& cards) {
    HWY_DYNAMIC_DISPATCH(orient_cards_simd)(batch, angle, rate, cards);
}

void compute_turning_ages(const ParticleBatch& batch, Column& ages) {
    ages.set_uniform(false);
    for (size_t row = 0; row < batch.count(); ++row) {
        ages.rows[row] = static_cast<float>(CardPose::load(batch.block, row).turning_age(batch.age[row]));
    }
}

void lay_cards_on_surfaces(const Block& block, CardAxes& cards) {
    for (size_t row = 0; row < block.count; ++row) {
        const CardPose pose = CardPose::load(block, row);
        if (pose.normal == Vec3(0.0)) continue;
        const Vec3 across = cards.across.at(row);
        const Vec3 down = cards.down.at(row);
        // It falls on whichever of its faces is nearer.
        const Vec3 face = normalize_or(glm::cross(across, down), pose.normal);
        const Vec3 upper_face = glm::dot(face, pose.normal) < 0 ? -face : face;
        const glm::dquat rotation = pose.carried * rotation_towards(upper_face, pose.normal, pose.flatness);
        cards.across.set(row, rotation * across);
        cards.down.set(row, rotation * down);
    }
}

void measure_flatness(const Block& block, Column& flatness) {
    if (block.card_pose.empty()) return flatness.fill(0);
    flatness.set_uniform(false);
    for (size_t row = 0; row < block.count; ++row)
        flatness.rows[row] = static_cast<float>(CardPose::flatness_of(block, row));
}

void bias_lying_cards(const Block& block, const CardAxes& cards, const Column& size, const View& view, Splat* splats) {
    // In sizes. It covers the surface's curvature, and the rounding of its depth.
    constexpr double clearance = 0.1;
    for (size_t row = 0; row < block.count; ++row) {
        const double flatness = CardPose::flatness_of(block, row);
        if (flatness == 0) continue;
        const double slope = std::abs(glm::dot(cards.across.at(row), view.forward)) +
                             std::abs(glm::dot(cards.down.at(row), view.forward));
        const double depth = splats[row].depth - flatness * size[row] * (0.5 * slope + clearance);
        splats[row].depth = static_cast<float>(std::max(depth, view.near_depth()));
    }
}

void shade_cards(const CardAxes& cards, const Column3& positions, size_t count, const UnshadowedLight& unshadowed,
                 const View& view, Column3& light) {
    HWY_DYNAMIC_DISPATCH(shade_cards_simd)(cards, positions, count, unshadowed, view, light);
}

}  // namespace plume
#endif
