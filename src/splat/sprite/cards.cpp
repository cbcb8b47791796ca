#include "splat/sprite/cards.h"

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

void shade_cards(const CardAxes& cards, const Column3& positions, size_t count, const UnshadowedLight& unshadowed,
                 const View& view, Column3& light) {
    HWY_DYNAMIC_DISPATCH(shade_cards_simd)(cards, positions, count, unshadowed, view, light);
}

}  // namespace plume
#endif
