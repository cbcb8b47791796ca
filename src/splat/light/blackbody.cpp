#include "splat/light/blackbody.h"

#include "core/math/portable_math.h"

#define HWY_TARGET_INCLUDE "splat/light/blackbody.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void evaluate_blackbody_simd(const ColumnSpline& fit, const Column& kelvin, size_t count, Column3& radiance) {
    Column inverse_temperature;
    const auto invert = [](Floats temperature)
                            HWY_ATTR { return broadcast(1000) / hn::Max(temperature, broadcast(1)); };
    map_rows(inverse_temperature, count, invert, kelvin);
    for (int channel = 0; channel < 3; ++channel) fit.evaluate(channel, inverse_temperature, count, radiance[channel]);
    // Flush to 0 below 2^-30: far too dark to see, and large enough that products avoid slow subnormal numbers.
    const auto red = [](Floats log2) HWY_ATTR { return hn::IfThenElseZero(log2 > broadcast(-30), exp2(log2)); };
    map_rows(radiance[0], count, red, radiance[0]);
    multiply(radiance[1], radiance[0], count);
    multiply(radiance[2], radiance[0], count);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(evaluate_blackbody_simd);

/// The fit of Wyman, Sloan and Shirley, "Simple analytic approximations to the CIE XYZ color matching functions", 2013.
Vec3 color_matching(double nanometres) {
    // The fit's tails turn green, and a cool body emits only there. The true curves decay together, exponentially.
    constexpr double deep_red = 660;
    if (nanometres > deep_red) return color_matching(deep_red) * portable::exp((deep_red - nanometres) / 15);
    const auto lobe = [nanometres](double peak, double left_width, double right_width) {
        const double t = (nanometres - peak) / (nanometres < peak ? left_width : right_width);
        return portable::exp(-0.5 * t * t);
    };
    return {1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
            0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
            1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8)};
}

Vec3 blackbody_rgb(double kelvin) {
    const Vec3 xyz = blackbody_xyz(kelvin);
    const Vec3 rgb{glm::dot(xyz, {3.2406, -1.5372, -0.4986}), glm::dot(xyz, {-0.9689, 1.8758, 0.0415}),
                   glm::dot(xyz, {0.0557, -0.2040, 1.0570})};
    return glm::max(rgb, 0.0);
}

Spline fit_blackbody(double unit_temperature) {
    const double unit_luminance = luminance(blackbody_rgb(unit_temperature));
    std::vector<CurveKey> keys;
    for (const double kelvin :
         {40000, 20000, 12000, 8500, 6500, 5000, 3800, 3000, 2400, 1900, 1500, 1200, 900, 600, 300, 100}) {
        const Vec3 rgb = blackbody_rgb(kelvin) / unit_luminance;
        keys.push_back({1000 / kelvin, {portable::log(rgb.r) / portable::log(2), rgb.g / rgb.r, rgb.b / rgb.r}});
    }
    return {keys, Interpolation::smooth};
}

}  // namespace

Vec3 blackbody_xyz(double kelvin) {
    constexpr double second_radiation_constant = 1.438777e7;  // nm K
    Vec3 xyz(0.0);
    for (int nanometres = 380; nanometres <= 780; nanometres += 5) {
        const double radiance = portable::pow(nanometres / 1000.0, -5) /
                                (portable::exp(second_radiation_constant / (nanometres * kelvin)) - 1);
        xyz += radiance * color_matching(nanometres);
    }
    return xyz;
}

Blackbody::Blackbody(double unit_temperature) : fit_(fit_blackbody(unit_temperature)) {}

void Blackbody::evaluate(const Column& kelvin, size_t count, Column3& radiance) const {
    HWY_DYNAMIC_DISPATCH(evaluate_blackbody_simd)(fit_, kelvin, count, radiance);
}

}  // namespace plume
#endif
