#include "splat/appearance.h"

#include "core/math/portable_math.h"
#include "geometry/volume/volume_material.h"

#define HWY_TARGET_INCLUDE "splat/appearance.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Scales size and alpha by `detail_scale`, the cube root of 1 / detail, which conserves area × alpha × count.
void scale_for_detail(float detail_scale, size_t count, Column& size, Column& alpha) {
    // Alpha cannot exceed 1, so at low detail a larger area makes up the difference.
    const auto new_size = [=](Floats width, Floats opacity) HWY_ATTR {
        return width * broadcast(detail_scale) * hn::Sqrt(hn::Max(opacity * broadcast(detail_scale), broadcast(1)));
    };
    const auto new_alpha = [=](Floats opacity)
                               HWY_ATTR { return hn::Min(opacity * broadcast(detail_scale), broadcast(1)); };
    map_rows(size, count, new_size, size, alpha);
    map_rows(alpha, count, new_alpha, alpha);
}

void widen_sparse_simd(float overlap, const Column& density, size_t count, Column& size, Column& alpha) {
    Column area_scale;
    const auto area_gain = [=](Floats opacity, Floats optical_depth) HWY_ATTR {
        return clamp(opacity * broadcast(overlap) / (optical_depth + broadcast(1e-20F)), 1, max_sparse_area_scale);
    };
    map_rows(area_scale, count, area_gain, alpha, density);
    map_rows(
        size, count, [](Floats width, Floats factor) HWY_ATTR { return width * hn::Sqrt(factor); }, size, area_scale);
    map_rows(
        alpha, count, [](Floats opacity, Floats factor) HWY_ATTR { return opacity / factor; }, alpha, area_scale);
}

void recolor_emission(const glm::mat3& palette, size_t count, Column3& radiance) {
    for (Column& channel : radiance) expand_uniform(channel, count);
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 light = load(radiance, row);
        store(broadcast3(palette[0]) * light.x + broadcast3(palette[1]) * light.y + broadcast3(palette[2]) * light.z,
              radiance, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(scale_for_detail);
HWY_EXPORT(widen_sparse_simd);
HWY_EXPORT(recolor_emission);

void widen_sparse(double overlap, const Column& density, size_t count, Appearance::Attributes& attributes) {
    if (overlap > 0) HWY_DYNAMIC_DISPATCH(widen_sparse_simd)
    (static_cast<float>(overlap), density, count, attributes.size, attributes.alpha);
}

Appearance::Appearance(const Look& look, double detail)
    : size_(look.size, "size"),
      color_(look.color, "color"),
      alpha_(look.alpha, "alpha"),
      detail_scale_(static_cast<float>(portable::pow(detail, -1.0 / 3))) {
    lit_ = look.material().lit;
    if (look.temperature) {
        temperature_.emplace(*look.temperature, "temperature");
        blackbody_.emplace(look.material().unit_temperature);
        if (look.flame_color) palette_ = flame_palette(look.flame_color);
    }
}

void Appearance::evaluate_coverage(const ParticleBatch& batch, Attributes& attributes) const {
    size_.evaluate(batch, attributes.size);
    alpha_.evaluate(batch, attributes.alpha);
    if (!batch.block.inherited.empty())
        multiply(attributes.size, batch.block.inherited[Inherited::scale], batch.count());
    if (detail_scale_ != 1)
        HWY_DYNAMIC_DISPATCH(scale_for_detail)(detail_scale_, batch.count(), attributes.size, attributes.alpha);
}

void Appearance::evaluate_temperature(const ParticleBatch& batch, Column& kelvin) const {
    if (!temperature_) return kelvin.fill(0);
    temperature_->evaluate(batch, kelvin);
}

void Appearance::evaluate_emission(const ParticleBatch& batch, Column3& radiance) const {
    if (!temperature_ || !blackbody_) return radiance.fill(Vec3(0.0));
    Column kelvin;
    temperature_->evaluate(batch, kelvin);
    blackbody_->evaluate(kelvin, batch.count(), radiance);
    if (palette_) HWY_DYNAMIC_DISPATCH(recolor_emission)(*palette_, batch.count(), radiance);
}

void Appearance::evaluate(const ParticleBatch& batch, Attributes& attributes) const {
    evaluate_coverage(batch, attributes);
    color_.evaluate(batch, attributes.color);
    for (size_t channel = 0; channel < 3 && !batch.block.inherited.empty(); ++channel) {
        multiply(attributes.color[channel], batch.block.inherited[Inherited::red + channel], batch.count());
    }
    if (lit_ || !is_emissive()) return;
    Column3 emission;
    evaluate_emission(batch, emission);
    for (int channel = 0; channel < 3; ++channel) multiply(attributes.color[channel], emission[channel], batch.count());
}

}  // namespace plume
#endif
