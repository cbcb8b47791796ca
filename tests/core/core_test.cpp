#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <atomic>
#include <cmath>
#include <numbers>
#include <random>
#include <set>
#include <thread>

#include "core/errors.h"
#include "core/frame_rate.h"
#include "core/math/noise.h"
#include "core/math/portable_math.h"
#include "core/math/spline.h"
#include "core/parallel.h"
#include "core/simd/instruction_set.h"

namespace plume {
namespace {

using Points = std::vector<std::pair<double, double>>;

Spline spline_through(const Points& points, Interpolation interpolation) {
    std::vector<CurveKey> keys;
    for (const auto& [x, y] : points) keys.push_back({x, Vec3(y)});
    return {keys, interpolation};
}

TEST(Spline, PassesThroughItsKeysAndIsConstantBeyondThem) {
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::smooth, Interpolation::step}) {
        const Spline spline = spline_through({{1, 5}, {2, -1}, {4, 3}}, interpolation);
        for (const auto& [x, y] : Points{{-1e9, 5}, {1, 5}, {2, -1}, {4, 3}, {1e9, 3}}) EXPECT_EQ(spline.at(x).x, y);
        for (const double x : {-7.0, 1.0, 7.0}) EXPECT_EQ(spline_through({{1, 5}}, interpolation).at(x).x, 5);
    }
}

TEST(Spline, JoinsKeysByLinesOrSteps) {
    EXPECT_DOUBLE_EQ(spline_through({{1, 5}, {2, -1}, {4, 3}}, Interpolation::linear).at(3.5).x, 2);
    EXPECT_EQ(spline_through({{1, 5}, {2, -1}, {4, 3}}, Interpolation::step).at(3.999).x, -1);
}

TEST(Spline, SmoothKeepsAParabolaOnEvenKeysAndALineOnUnevenOnes) {
    const Spline parabola = spline_through({{0, 0}, {1, 1}, {2, 4}, {3, 9}}, Interpolation::smooth);
    for (const double x : {1.1, 1.5, 1.8}) EXPECT_NEAR(parabola.at(x).x, x * x, 1e-12);
    const Spline line = spline_through({{0, 0}, {1, 2}, {1.01, 2.02}, {10, 20}}, Interpolation::smooth);
    for (const double x : {0.3, 1.005, 2.0, 9.0}) EXPECT_NEAR(line.at(x).x, 2 * x, 1e-12);
}

TEST(Spline, SmoothHasNoKinkAndStaysBetweenNeighbouringKeys) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> distribution(-2, 2);
    Points points{{0, 0}};
    while (points.size() < 300)
        points.emplace_back(points.back().first + std::exp(distribution(random)), distribution(random));
    const Spline spline = spline_through(points, Interpolation::smooth);
    for (size_t index = 1; index + 1 < points.size(); ++index) {
        const auto [x, y] = points[index];
        const auto [next_x, next_y] = points[index + 1];
        ASSERT_NEAR((y - spline.at(x - 1e-7).x) / 1e-7, (spline.at(x + 1e-7).x - y) / 1e-7, 1e-3);
        for (int part = 0; part < 50; ++part) {
            ASSERT_NEAR(spline.at(std::lerp(x, next_x, part / 50.0)).x, (y + next_y) / 2,
                        std::abs(next_y - y) / 2 + 1e-12);
        }
    }
}

TEST(Value, ACurveIsMultipliedByItsScale) {
    NumberValue value(-2, 3);
    EXPECT_EQ(value.bounds().size(), Vec3(5));
    value.curve = Curve{CurveInput::time, {{0, Vec3(1)}, {1, Vec3(4)}}};
    EXPECT_EQ(value.bounds().min, Vec3(-8));
    EXPECT_EQ(value.bounds().max, Vec3(12));
    value.min = value.max;
    EXPECT_FALSE(value.is_constant());
    EXPECT_EQ(Spline(value).at(0.5), Vec3(7.5));
}

TEST(FrameRate, ReadsNumbersAndFractions) {
    const std::pair<const char*, const char*> spellings[] = {
        {"30", "30"},     {"29.97", "30000/1001"}, {"23.976", "24000/1001"},     {"59.94", "60000/1001"},
        {"12.5", "25/2"}, {"60/2", "30"},          {"30000/1001", "30000/1001"}, {"23.98", "24000/1001"}};
    for (const auto& [text, fraction] : spellings) EXPECT_EQ(FrameRate::parse(text).value().to_string(), fraction);
    for (const char* text : {"", "0", "-30", "nan", "inf", "1001", "30/0", "30/", "/2", "30fps", "1/2/3", "1/1000"}) {
        EXPECT_FALSE(FrameRate::parse(text)) << text;
    }
}

TEST(FrameRate, CountsFramesInExactArithmetic) {
    EXPECT_EQ((FrameRate{30, 1}.frames_in(2.05)), 62);  // in doubles, 2.05 × 30 is just below 61.5
    EXPECT_EQ((FrameRate{30, 1}.frames_in(0.016)), 0);
    EXPECT_EQ((FrameRate{30000, 1001}.frames_in(1e6)), 29'970'030);
    EXPECT_EQ((FrameRate{30000, 1001}.time_of(30'000'000)), 1'001'000);
}

TEST(PortableMath, AgreesWithTheCLibrary) {
    for (int step = -3000; step <= 3000; ++step) {
        const double x = step / 997.0;
        ASSERT_NEAR(portable::sin_turns(x), std::sin(2 * std::numbers::pi * x), 1e-14);
        ASSERT_NEAR(portable::cos_turns(x), std::cos(2 * std::numbers::pi * x), 1e-14);
        ASSERT_NEAR(portable::exp(200 * x) / std::exp(200 * x), 1, 1e-12);
        ASSERT_NEAR(portable::log(std::exp(200 * x)), 200 * x, 1e-12);
        ASSERT_NEAR(portable::pow(x + 3.1, x) / std::pow(x + 3.1, x), 1, 1e-13);
    }
}

TEST(PortableMath, IsExactWhereUsersWouldNotice) {
    for (int quarter = -8; quarter <= 8; ++quarter) {
        EXPECT_EQ(portable::sin_turns(quarter / 4.0), std::round(std::sin(quarter * std::numbers::pi / 2)));
        EXPECT_EQ(portable::cos_turns(quarter / 4.0), std::round(std::cos(quarter * std::numbers::pi / 2)));
    }
    EXPECT_EQ(portable::pow(0.3, 0), 1);
    EXPECT_EQ(portable::pow(1, 2.4), 1);
    EXPECT_EQ(portable::exp(-1e300), 0);
}

TEST(Color, FollowsTheSrgbTransferFunction) {
    const Vec3 linear = Color::from_srgb(0xff800a).rgb;
    EXPECT_EQ(linear.x, 1);
    EXPECT_NEAR(linear.y, std::pow((128 / 255.0 + 0.055) / 1.055, 2.4), 1e-12);
    EXPECT_NEAR(linear.z, 10 / 255.0 / 12.92, 1e-12);
    for (int code = 0; code < 256; ++code) EXPECT_NEAR(255 * linear_to_srgb(srgb_to_linear(code / 255.0)), code, 1e-9);
    EXPECT_EQ(linear_to_srgb(40), 1);
    EXPECT_EQ(linear_to_srgb(-1), 0);
    EXPECT_EQ(linear_to_srgb(std::nan("")), 0);
}

TEST(Vectors, HaveAFallbackWhereThereIsNoDirection) {
    EXPECT_EQ(normalize_or(Vec3(0.0), {0, 1, 0}), Vec3(0, 1, 0));
    EXPECT_EQ(tangent_to({0, 1, 0}), Vec3(1, 0, 0));
    EXPECT_EQ(tangent_to({-1, 0, 0}), Vec3(0, 0, 1));
}

TEST(Noise, IsContinuousAndFillsItsRange) {
    Bounds range;
    for (int step = -5000; step < 5000; ++step) {
        const Vec3 point = Vec3(0.25, 0.125, -0.5) * static_cast<double>(step);  // often on the border of a cell
        const double value = fractal_noise(point, 3, 7);
        ASSERT_NEAR(fractal_noise(point - 1e-6, 3, 7), value, 1e-4);
        range.grow(Vec3(value));
    }
    EXPECT_NEAR(range.min.x, -0.85, 0.15);
    EXPECT_NEAR(range.max.x, 0.85, 0.15);
}

TEST(InstructionSet, EachCapChoosesOtherKernels) {
    const std::vector<std::string_view> names = instruction_sets();
    EXPECT_EQ(names.back(), "scalar");
    std::set<size_t> kernels;
    for (const std::string_view name : names) {
        cap_instruction_set(name);
        kernels.insert(hwy::GetChosenTarget().GetIndex());
        EXPECT_EQ(instruction_set(), name);
    }
    cap_instruction_set("");
    EXPECT_EQ(kernels.size(), names.size());
    EXPECT_EQ(instruction_set(), names.front());
    EXPECT_THAT([] { cap_instruction_set("mmx"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("PLUME_SIMD is \"mmx\"")));
}

TEST(Parallel, ChunksCoverEachItemOnce) {
    for (const size_t items : {0, 1, 1001}) {
        std::vector<std::atomic<int>> visits(items);
        parallel_chunks(items, chunk_count(items, 10), [&](size_t, size_t begin, size_t end) {
            for (size_t item = begin; item < end; ++item) ++visits[item];
        });
        for (const std::atomic<int>& count : visits) ASSERT_EQ(count, 1);
    }
}

TEST(Parallel, RunConcurrentlyKeepsTheCallersThreadAndRethrows) {
    for (const int threads : {1, 2}) {
        const ThreadLimit limit(threads);
        EXPECT_EQ(thread_count(), threads);
        for (int round = 0; round < 100; ++round) {
            std::thread::id caller_thread;
            bool ran_on_pool = false;
            run_concurrently([&] { caller_thread = std::this_thread::get_id(); }, [&] { ran_on_pool = true; });
            ASSERT_EQ(caller_thread, std::this_thread::get_id());
            ASSERT_TRUE(ran_on_pool);
        }
        EXPECT_THROW(run_concurrently([] {}, [] { throw InputError("too many"); }), InputError);
        EXPECT_THROW(run_concurrently([] { throw MachineError("no GL"); }, [] {}), MachineError);
    }
}

}  // namespace
}  // namespace plume
