#include "splat/appearance.h"

#include "core/portable_math.h"

#define HWY_TARGET_INCLUDE "splat/appearance.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Scales size and alpha by `detail_scale`, the cube root of 1 / detail, which conserves area × alpha × count.
void thin_out(float thinning, size_t count, Column& size, Column& alpha) {
    // Alpha cannot exceed 1, so at low detail a larger area makes up the difference.
    const auto new_size = [=](Floats width, Floats opacity) HWY_ATTR {
        return width * all(thinning) * hn::Sqrt(hn::Max(opacity * all(thinning), all(1)));
    };
    const auto new_alpha = [=](Floats opacity) HWY_ATTR { return hn::Min(opacity * all(thinning), all(1)); };
    map(size, count, new_size, size, alpha);
    map(alpha, count, new_alpha, alpha);
}

void widen(float overlap, const Column& density, size_t count, Column& size, Column& alpha) {
    constexpr float most_area = 16;  // limits the fill cost of an isolated particle
    Column area;
    const auto gain = [=](Floats opacity, Floats depth)
                          HWY_ATTR { return clamp(opacity * all(overlap) / (depth + all(1e-20F)), 1, most_area); };
    map(area, count, gain, alpha, density);
    map(
        size, count, [](Floats width, Floats factor) HWY_ATTR { return width * hn::Sqrt(factor); }, size, area);
    map(
        alpha, count, [](Floats opacity, Floats factor) HWY_ATTR { return opacity / factor; }, alpha, area);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(thin_out);
HWY_EXPORT(widen);

void widen_sparse(double overlap, const Column& density, size_t count, Appearance::Traits& traits) {
    if (overlap > 0)
        HWY_DYNAMIC_DISPATCH(widen)(static_cast<float>(overlap), density, count, traits.size, traits.alpha);
}

Appearance::Appearance(const Look& look, double detail)
    : size_(look.size, "size"),
      color_(look.color, "color"),
      alpha_(look.alpha, "alpha"),
      thinning_(static_cast<float>(portable::pow(detail, -1.0 / 3))) {
    lit_ = look.paint().lit;
    if (look.temperature) {
        temperature_.emplace(*look.temperature, "temperature");
        blackbody_.emplace(look.paint().unit_temperature);
    }
}

void Appearance::evaluate_cover(const Batch& batch, Traits& traits) const {
    size_.evaluate(batch, traits.size);
    alpha_.evaluate(batch, traits.alpha);
    if (!batch.block.heritage.empty()) multiply(traits.size, batch.block.heritage[Heritage::scale], batch.count());
    if (thinning_ != 1) HWY_DYNAMIC_DISPATCH(thin_out)(thinning_, batch.count(), traits.size, traits.alpha);
}

void Appearance::evaluate_glow(const Batch& batch, Columns& light) const {
    if (!temperature_ || !blackbody_) return light.fill(Vec3(0.0));
    Column kelvin;
    temperature_->evaluate(batch, kelvin);
    blackbody_->evaluate(kelvin, batch.count(), light);
}

void Appearance::evaluate(const Batch& batch, Traits& traits) const {
    evaluate_cover(batch, traits);
    color_.evaluate(batch, traits.color);
    for (size_t channel = 0; channel < 3 && !batch.block.heritage.empty(); ++channel) {
        multiply(traits.color[channel], batch.block.heritage[Heritage::red + channel], batch.count());
    }
    if (lit_ || !glows()) return;
    Columns glow;
    evaluate_glow(batch, glow);
    for (int channel = 0; channel < 3; ++channel) multiply(traits.color[channel], glow[channel], batch.count());
}

}  // namespace plume
#endif
