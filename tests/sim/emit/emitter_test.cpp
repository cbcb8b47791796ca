/// When and where particles are born, how long they live, and the values that they carry.

#include <gmock/gmock.h>

#include <numbers>

#include "core/errors.h"
#include "sim/particles/value_evaluator.h"
#include "sim/support.h"

namespace plume {
namespace {

using Particles = std::vector<Particle>;

NumberValue number_curve(CurveInput over, const std::vector<Vec2>& points,
                         Interpolation interpolation = Interpolation::linear) {
    NumberValue value = 1;
    value.curve = Curve{over, {}, interpolation};
    for (const Vec2& point : points) value.curve->keys.push_back({point.x, Vec3(point.y)});
    return value;
}

SimulationSetup setup_with_rate(const NumberValue& rate) {
    return {.emitters = {{.name = "p", .rate = rate, .life = 1000}}};
}

/// Particle n must have been born when `integral`, a function of time, reached n + 1/2.
void expect_births(const SimulationSetup& setup, double time, const std::function<double(double)>& integral) {
    const Particles particles = particles_at(setup, time);
    ASSERT_EQ(particles.size(), std::floor(integral(time) + 0.5));
    for (size_t n = 0; n < particles.size(); ++n) {
        ASSERT_EQ(particles[n].id, n);
        ASSERT_NEAR(integral(time - particles[n].age), static_cast<double>(n) + 0.5, 5e-3);
    }
}

/// Whether `to_unit_cube` maps the particles uniformly over the unit cube, by a chi-squared test on 6 × 6 × 6 cells.
/// This also detects correlation between the axes. An axis past `dimensions` must be 0.
testing::AssertionResult is_uniformly_distributed(const Particles& particles, int dimensions,
                                                  const std::function<Vec3(const Particle&)>& to_unit_cube) {
    std::vector<double> counts(static_cast<size_t>(std::pow(6, dimensions)));
    for (const Particle& particle : particles) {
        const Vec3 point = to_unit_cube(particle);
        if (auto inside = near(point, Vec3(0.5), 0.5001); !inside) return inside;
        const glm::ivec3 cell = glm::clamp(point * 6.0, 0.0, 5.0);
        ++counts.at(cell.x + 6 * cell.y + 36 * cell.z);
    }
    const auto cells = static_cast<double>(counts.size());
    const double expected = static_cast<double>(particles.size()) / cells;
    double chi_squared = 0;
    for (const double count : counts) chi_squared += (count - expected) * (count - expected) / expected;
    if (chi_squared < cells + 5 * std::sqrt(2 * cells)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "chi squared is " << chi_squared << " over " << cells << " cells";
}

double fraction_of_turn(double x, double y) {
    return std::atan2(y, x) / (2 * std::numbers::pi) + 0.5;
}

Particles sample_shape(const Shape& shape) {
    Emitter emitter = burst_of(50'000);
    emitter.shape = shape;
    return particles_at({.emitters = {emitter}}, 0);
}

std::vector<Vec3> values_at(const SimulationSetup& setup, double time, const Value& value) {
    Simulation simulation(setup);
    simulation.advance_to(time);
    std::vector<Vec3> values;
    simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
        Column3 columns;
        ValueEvaluator(value, "test").evaluate(chunk.batch, columns);
        for (size_t row = 0; row < chunk.batch.count(); ++row) values.push_back(columns.at(row));
    });
    return values;
}

TEST(BirthSchedule, FollowsASteadyRateFromTheStartOfTheWarmUp) {
    for (const double rate : {0.0, 0.3, 1.99, 60.0, 1234.5}) {
        for (const double steps : {7.0, 60.0}) {
            auto setup = setup_with_rate(rate);
            setup.warmup = 1.37;
            setup.steps_per_second = steps;
            for (const double time : {-1.37, 0.0, 4.321}) {
                expect_births(setup, time, [&](double t) { return rate * (t + 1.37); });
            }
        }
    }
}

TEST(BirthSchedule, AParticleDueNowExistsAtAgeZero) {
    for (const double time : {0.05, 0.15, 0.35, 2.05}) {
        const Particles particles = particles_at(setup_with_rate(10), time);
        ASSERT_EQ(particles.size(), std::lround(time * 10 + 0.5));
        EXPECT_NEAR(particles.back().age, 0, 1e-7);
    }
}

TEST(BirthSchedule, FollowsTheIntegralOfARateCurve) {
    auto ramp = setup_with_rate(number_curve(CurveInput::time, {{-2, 0}, {2, 400}}));
    ramp.warmup = 1;
    expect_births(ramp, 3.01, [](double t) { return t < 2 ? 50 * (t + 2) * (t + 2) - 50 : 750 + 400 * (t - 2); });

    // With flat neighbours, a smooth rise from 0 to 1 is 3u² - 2u³.
    const auto smooth =
        setup_with_rate(number_curve(CurveInput::time, {{0, 0}, {1, 0}, {2, 900}, {3, 900}}, Interpolation::smooth));
    expect_births(smooth, 1.93, [](double t) { return 900 * std::pow(t - 1, 3) * (1 - (t - 1) / 2); });
}

TEST(BirthSchedule, APauseIsNotMadeUpFor) {
    const auto setup =
        setup_with_rate(number_curve(CurveInput::time, {{0, 100}, {0.503, 0}, {2, 100}}, Interpolation::step));
    for (const double time : {1.0, 2.0, 2.11}) {
        expect_births(setup, time, [](double t) { return 100 * (std::min(t, 0.503) + std::max(t - 2, 0.0)); });
    }
}

TEST(BirthSchedule, BurstsAndRateShareIdsInOrderOfTime) {
    auto setup = setup_with_rate(10);
    setup.emitters[0].bursts = {{0.333, 700}, {-5, 9}, {0.1, 2}, {0.1, 0}};
    EXPECT_EQ(particles_at(setup, 0.3329).size(), 5U);
    EXPECT_EQ(particles_at(setup, 0.333).size(), 705U);
    EXPECT_NEAR(particles_at(setup, 0.333).back().age, 0, 1e-7);

    std::vector<double> births{0.05, 0.1, 0.1, 0.15, 0.25};
    births.resize(705, 0.333);
    births.push_back(0.35);
    const Particles particles = particles_at(setup, 0.4);
    ASSERT_EQ(particles.size(), births.size());
    for (const Particle& particle : particles) ASSERT_NEAR(0.4 - particle.age, births.at(particle.id), 1e-6);
}

TEST(BirthSchedule, ParticlesStartAtTheSubStepEmitterPosition) {
    auto setup = setup_with_rate(1000);
    setup.steps_per_second = 5;
    setup.forces = {{Gravity{{0, -10, 0}}}};
    setup.emitters[0].position = Vec3(1);
    setup.emitters[0].position.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {2, {20, 0, 0}}}};
    setup.emitters[0].velocity = VelocityCone{{0, 0, 5}, 0, number_curve(CurveInput::time, {{0, 0}, {2, 2}})};
    const Particles particles = particles_at(setup, 1.3);
    ASSERT_EQ(particles.size(), 1300U);
    for (const Particle& particle : particles) {
        const double birth = (particle.id + 0.5) / 1000;
        const double age = 1.3 - birth;
        ASSERT_TRUE(near(particle.position, {10 * birth, -5 * age * age, birth * age}, 1e-5));
    }
}

TEST(BirthSchedule, DetailMultipliesRatesAndBurstsUnlessTheEmitterOptsOut) {
    auto setup = setup_with_rate(100);
    setup.emitters[0].bursts = {{0, 40}};
    for (const double detail : {0.1, 2.5}) {
        setup.detail = detail;
        EXPECT_EQ(particles_at(setup, 2).size(), std::lround(240 * detail));
    }
    setup.emitters[0].follow_detail = false;
    EXPECT_EQ(particles_at(setup, 2).size(), 240U);
}

TEST(BirthSchedule, ExceedingALimitIsAnErrorThatNamesIt) {
    const auto throws_with = [](const char* words) {
        return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
    };
    auto setup = setup_with_rate(1e9);
    setup.steps_per_second = 1;
    EXPECT_THAT([&] { particles_at(setup, 1); }, throws_with("past the limit of 100000000 particles"));
    setup.detail = 10;
    EXPECT_THAT([&] { particles_at(setup, 1); }, throws_with("emitter \"p\" passes the limit of 2^32 births"));
    EXPECT_THAT([] { particles_at({.steps_per_second = 1e4}, 1e6); }, throws_with("`steps_per_second`"));
}

TEST(Life, EndsWhenTheAgeReachesIt) {
    for (const double steps : {7.0, 60.0, 1000.0}) {
        for (const double life : {0.001, 0.1, 0.3, 0.7, 1.0, 2.345, 30.0}) {
            plume::SimulationSetup setup{.steps_per_second = steps, .emitters = {burst_of(3)}};
            setup.emitters[0].life = life;
            EXPECT_EQ(particles_at(setup, life - 1e-5).size(), 3U) << steps << " " << life;
            // Only at a whole step is the age exact to the last bit.
            const double rounding = steps == 1000 ? 0 : 1e-7;
            EXPECT_EQ(particles_at(setup, life + rounding).size(), 0U) << steps << " " << life;
        }
    }
}

TEST(Life, ExactlyThoseWhoseLifeIsLongerThanTheirAgeRemain) {
    plume::SimulationSetup setup{.emitters = {burst_of(20'000)}};
    setup.emitters[0].life = {1, 3};
    Particles particles = particles_at(setup, 0);
    EXPECT_TRUE(is_uniformly_distributed(particles, 1, [](const Particle& p) { return Vec3((p.life - 1) / 2, 0, 0); }));
    for (const double time : {1.5, 2.71}) {
        std::erase_if(particles, [&](const Particle& particle) { return particle.life <= time; });
        const auto same = [](const Particle& a, const Particle& b) { return a.id == b.id && a.life == b.life; };
        EXPECT_TRUE(std::ranges::equal(particles_at(setup, time), particles, same));
    }
}

TEST(Life, FlickerShortensItByUpToItsDepthAndAlikeForNeighbours) {
    Emitter emitter = burst_of(5000);
    emitter.shape = BoxShape{{20, 0, 0}};
    emitter.flicker = Flicker{.depth = 0.4, .size = 0.5};
    Particles particles = particles_at({.emitters = {emitter}}, 0);
    std::ranges::sort(particles, {}, [](const Particle& p) { return p.position.x; });
    for (size_t row = 1; row < particles.size(); ++row) ASSERT_NEAR(particles[row].life, particles[row - 1].life, 80);
    const auto [shortest, longest] = std::ranges::minmax(particles, {}, &Particle::life);
    EXPECT_NEAR(shortest.life, 650, 50);
    EXPECT_NEAR(longest.life, 950, 50);
}

TEST(Life, ThePeakCountIsACloseBound) {
    auto setup = setup_with_rate(number_curve(CurveInput::time, {{0, 0}, {5, 5000}, {10, 0}}));
    setup.emitters[0].life = 2;
    ASSERT_EQ(particles_at(setup, 6).size(), 9000U);
    EXPECT_NEAR(peak_particles(setup, setup.emitters[0], 10), 9300, 300);
}

TEST(Shapes, AreSampledUniformly) {
    EXPECT_EQ(sample_shape(PointShape{}).back().position, Vec3(0.0));
    EXPECT_TRUE(is_uniformly_distributed(sample_shape(BoxShape{{2, 3, 4}}), 3,
                                         [](const Particle& p) { return p.position / Vec3(2, 3, 4) + 0.5; }));
    EXPECT_TRUE(is_uniformly_distributed(sample_shape(BoxShape{{2, 3, 0}}), 2, [](const Particle& p) {
        return Vec3(p.position.x / 2 + 0.5, p.position.y / 3 + 0.5, p.position.z * 1e6);
    }));
    EXPECT_TRUE(is_uniformly_distributed(sample_shape(DiscShape{3}), 2, [](const Particle& p) {
        return Vec3(std::pow(glm::length(p.position) / 3, 2), fraction_of_turn(p.position.x, p.position.z),
                    p.position.y * 1e6);
    }));
    EXPECT_TRUE(is_uniformly_distributed(sample_shape(SphereShape{3}), 3, [](const Particle& p) {
        const double radius = glm::length(p.position);
        return Vec3(std::pow(radius / 3, 3), fraction_of_turn(p.position.x, p.position.y),
                    p.position.z / radius / 2 + 0.5);
    }));
}

TEST(Shapes, RingsAndLinesAreUniformAlongTheirLength) {
    EXPECT_TRUE(is_uniformly_distributed(sample_shape(RingShape{3}), 1, [](const Particle& p) {
        EXPECT_NEAR(std::hypot(p.position.x, p.position.z) + p.position.y, 3, 1e-5);
        return Vec3(fraction_of_turn(p.position.x, p.position.z), 0, 0);
    }));
    const LineShape corner{{{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {1, 4, 0}}};
    EXPECT_TRUE(is_uniformly_distributed(sample_shape(corner), 1, [](const Particle& p) {
        EXPECT_TRUE(p.position.y == 0 || p.position.x == 1);
        return Vec3((p.position.x + p.position.y) / 5, 0, 0);
    }));
    EXPECT_EQ(sample_shape(LineShape{{Vec3(2), Vec3(2)}}).back().position, Vec3(2));
}

TEST(Velocity, AConeIsUniformOverItsSolidAngle) {
    const Vec3 axis = Vec3(2, -1, 2) / 3.0;
    const Vec3 tangent = Vec3(1, 2, 0) / std::sqrt(5.0);
    for (const double spread : {5.0, 90.0, 180.0}) {
        Emitter emitter = burst_of(50'000);
        emitter.velocity = VelocityCone{axis * 7.0, spread, {2, 6}};
        EXPECT_TRUE(is_uniformly_distributed(particles_at({.emitters = {emitter}}, 0), 3, [&](const Particle& p) {
            const Vec3 heading = glm::normalize(p.velocity);
            return Vec3((1 - glm::dot(heading, axis)) / (1 - std::cos(spread * std::numbers::pi / 180)),
                        fraction_of_turn(glm::dot(heading, tangent), glm::dot(heading, glm::cross(axis, tangent))),
                        (glm::length(p.velocity) - 2) / 4);
        })) << spread;
    }
}

TEST(Values, EachPurposeAndEachChannelDrawsItsOwnNumber) {
    VectorValue range;
    range.max = Vec3(1);
    range.per_channel = true;
    Emitter emitter = burst_of(50'000);
    emitter.position = range;
    emitter.velocity = range;
    emitter.life = {1, 2};
    const Particles particles = particles_at({.emitters = {emitter}}, 0);
    EXPECT_TRUE(is_uniformly_distributed(particles, 3, [](const Particle& p) { return p.velocity; }));
    EXPECT_TRUE(is_uniformly_distributed(
        particles, 3, [](const Particle& p) { return Vec3(p.position.x, p.velocity.x, p.life - 1); }));
    EXPECT_TRUE(is_uniformly_distributed(particles, 3, [&](const Particle& p) {
        return Vec3(p.life, particles[(p.id + 1) % 50'000].life, particles[(p.id + 512) % 50'000].life) - 1.0;
    }));
}

TEST(Values, AForcesNameDoesNotTieItsStrengthToAnotherValue) {
    Emitter emitter = burst_of(20'000);
    emitter.life = {1, 2};
    const Force push{.kind = Gravity{{2, 0, 0}}, .name = "life", .strength = {0, 1}};
    EXPECT_TRUE(is_uniformly_distributed(particles_at({.forces = {push}, .emitters = {emitter}}, 0.5), 2,
                                         [](const Particle& p) { return Vec3(p.velocity.x, p.life - 1, 0); }));
}

TEST(Values, ARangeOfColoursIsDrawnOnceAlongTheLineBetweenThem) {
    Value range(Vec3(1, 0, 0));
    range.max = {0, 2, 0};
    const plume::SimulationSetup setup{.emitters = {burst_of(1000)}};
    const std::vector<Vec3> colors = values_at(setup, 0, range);
    for (const Vec3& color : colors) ASSERT_TRUE(near(color, {color.x, 2 - 2 * color.x, 0}, 1e-6));
    EXPECT_NE(colors.at(0), colors.at(1));
    EXPECT_EQ(values_at(setup, 1.234, range), colors);
}

TEST(Values, ACurveReadsTheInputNamedByOver) {
    auto setup = setup_with_rate(500);
    setup.forces = {{Gravity{{0, 2, 0}}}};
    setup.emitters[0].position = Vec3(0, -1, 0);
    setup.emitters[0].life = {1, 4};
    const Particles particles = particles_at(setup, 2.01);
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::smooth, Interpolation::step}) {
        const std::vector<CurveKey> keys{{0.1, {0, 5, 1}}, {0.4, {1, 4, 1}}, {0.7, {3, 0, 1}}, {2.5, {-1, 2, 1}}};
        const Spline exact(keys, interpolation);
        for (const CurveInput over :
             {CurveInput::life, CurveInput::height, CurveInput::rise, CurveInput::speed, CurveInput::time}) {
            Value value = curve_over(over, keys, interpolation);
            value.min = value.max = Vec3(3);
            const std::vector<Vec3> values = values_at(setup, 2.01, value);
            for (size_t row = 0; row < particles.size(); ++row) {
                const double age = particles[row].age;
                const std::array xs{age / particles[row].life, age * age - 1, age * age, 2 * age, 2.01};
                ASSERT_TRUE(near(values.at(row), 3.0 * exact.at(xs[static_cast<size_t>(over)]), 1e-3));
            }
        }
    }
}

}  // namespace
}  // namespace plume
