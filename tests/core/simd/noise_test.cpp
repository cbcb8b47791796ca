#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/simd/instruction_set.h"

#define HWY_TARGET_INCLUDE "core/simd/noise_test.cpp"
#include "core/simd/lanes-inl.h"
// Only after lanes-inl.h.
#include "core/simd/noise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Along a slanted line through the origin, with `spacing` between the samples.
std::vector<float> noise_on_line(uint32_t seed, double time, float spacing) {
    const AnimatedNoise noise(seed, time);
    std::vector<float> values(16384);
    for (size_t row = 0; row < values.size(); row += lanes) {
        const Floats distance = hn::Iota(float_tag, static_cast<float>(row) - 8192) * broadcast(spacing);
        hn::StoreU(noise.fractal_at(broadcast3(glm::normalize(Vec3(3, 1, 2))) * distance), float_tag, &values[row]);
    }
    return values;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(noise_on_line);

std::vector<float> sample_noise(uint32_t seed, double time, float spacing = 1.7F) {
    return HWY_DYNAMIC_DISPATCH(noise_on_line)(seed, time, spacing);
}

double mean_product(const std::vector<float>& first, const std::vector<float>& second) {
    double sum = 0;
    for (size_t index = 0; index < first.size(); ++index) sum += first[index] * second[index];
    return sum / static_cast<double>(first.size());
}

TEST(AnimatedNoise, HasASteadyVarianceAndNoBias) {
    for (const double time : {-3.3, 0.0, 0.25, 0.5, 1e7}) {
        const std::vector<float> values = sample_noise(1, time);
        EXPECT_NEAR(mean_product(values, std::vector<float>(values.size(), 1)), 0, 0.015) << time;
        EXPECT_NEAR(std::sqrt(mean_product(values, values)), 0.34, 0.03) << time;
        EXPECT_LE(std::ranges::max(values), 1);
    }
}

TEST(AnimatedNoise, IsSmoothAndForgetsItsPast) {
    const std::vector<float> dense = sample_noise(1, 0, 0.001F);
    for (size_t index = 1; index < dense.size(); ++index) ASSERT_NEAR(dense[index], dense[index - 1], 0.007);
    const std::vector<float> start = sample_noise(1, 0);
    const auto correlation = [&](uint32_t seed, double time) {
        return mean_product(start, sample_noise(seed, time)) / mean_product(start, start);
    };
    EXPECT_GT(correlation(1, -0.02), 0.99);
    EXPECT_NEAR(correlation(1, 0.5), 0, 0.05);
    EXPECT_NEAR(correlation(1, 9), 0, 0.05);
    EXPECT_NEAR(correlation(2, 0), 0, 0.05);
}

TEST(AnimatedNoise, HasTheSameBitsInEveryInstructionSet) {
    const std::vector<float> values = sample_noise(1, 0.3);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_EQ(sample_noise(1, 0.3), values) << name;
    }
    cap_instruction_set("");
}

}  // namespace
}  // namespace plume
#endif
