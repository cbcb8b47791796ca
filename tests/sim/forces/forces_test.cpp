/// Tests each force but the air against its closed form.

#include <cmath>
#include <numbers>

#include "sim/support.h"

namespace plume {
namespace {

using Particles = std::vector<Particle>;

Emitter one_particle(const Vec3& position, const Vec3& velocity, double drag) {
    Emitter emitter = burst_of(1);
    emitter.position = position;
    emitter.velocity = VectorValue(velocity);
    emitter.drag = drag;
    return emitter;
}

/// Particles with so much drag that their velocity is the air's.
Emitter tracers(int64_t count, const Vec3& center, const Vec3& size) {
    Emitter emitter = burst_of(count);
    emitter.position = center;
    emitter.shape = BoxShape{size};
    emitter.drag = 1e6;
    return emitter;
}

/// Emits the tracers at `time` and returns them a millisecond later.
Particles sample_with_tracers(const Force& force, Emitter emitter, double time = 0) {
    emitter.bursts[0].time = time;
    return particles_at({.forces = {force}, .emitters = {emitter}}, time + 1e-3);
}

template <class Function>
auto mean_of(const Particles& particles, const Function& function) {
    decltype(function(particles[0])) sum(0.0);
    for (const Particle& particle : particles) sum += function(particle);
    return sum / static_cast<double>(particles.size());
}

double rms_speed(const Particles& particles) {
    return std::sqrt(mean_of(particles, [](const Particle& p) { return glm::dot(p.velocity, p.velocity); }));
}

double correlation(const Particles& first, const Particles& second) {
    return mean_of(first, [&](const Particle& p) { return glm::dot(p.velocity, second.at(p.id).velocity); }) /
           (rms_speed(first) * rms_speed(second));
}

TEST(Motion, SteadyForcesAreExactAtAnyStepLength) {
    const Vec3 gravity(0, -9.81, 1);
    const Vec3 wind(2, 0, -1);
    const Vec3 initial_velocity(3, 10, 0);
    const double time = 2.345;
    for (const double drag : {0.0, 1e-3, 0.5, 4.9, 5.1, 40.0, 1e6}) {
        // The integrals of exp(-drag × t), once and twice.
        const double decay_integral = drag == 0 ? time : -std::expm1(-drag * time) / drag;
        const double decay_double_integral = drag == 0 ? time * time / 2 : (time - decay_integral) / drag;
        const Vec3 acceleration = gravity + drag * (wind - initial_velocity);
        for (const double steps : {1.0, 10.0, 60.0, 1000.0}) {
            const plume::SimulationSetup setup{.steps_per_second = steps,
                                               .forces = {{Gravity{gravity}}, {Wind{wind}}},
                                               .emitters = {one_particle({1, 2, 3}, initial_velocity, drag)}};
            const Particle particle = particles_at(setup, time).at(0);
            const double rounding = 1e-5 + 1e-6 * steps;
            EXPECT_TRUE(near(particle.velocity, initial_velocity + acceleration * decay_integral, rounding))
                << drag << " " << steps;
            EXPECT_TRUE(near(particle.position,
                             Vec3(1, 2, 3) + initial_velocity * time + acceleration * decay_double_integral, rounding))
                << drag << " " << steps;
        }
    }
}

TEST(Motion, EachParticleKeepsItsOwnDrag) {
    Emitter emitter = burst_of(1000);
    emitter.velocity = VectorValue({1, 0, 0});
    emitter.drag = {0.5, 8};
    Bounds drags;
    for (const Particle& particle : particles_at({.steps_per_second = 10, .emitters = {emitter}}, 1)) {
        const double drag = -std::log(particle.velocity.x);
        ASSERT_NEAR(particle.position.x, (1 - particle.velocity.x) / drag, 1e-5);
        drags.grow(Vec3(drag));
    }
    EXPECT_NEAR(drags.min.x, 0.55, 0.05);
    EXPECT_NEAR(drags.max.x, 7.95, 0.05);
}

TEST(Motion, ARunawayStaysFinite) {
    const Force repulsion{.kind = Pull{.stiffness = 1e6}, .strength = -1e4};
    const plume::SimulationSetup setup{.forces = {repulsion}, .emitters = {one_particle({1, 0, 0}, Vec3(0.0), 0)}};
    const Particle particle = particles_at(setup, 20).at(0);
    EXPECT_GT(particle.position.x, 1e6);
    EXPECT_TRUE(std::isfinite(glm::length(particle.position) + glm::length(particle.velocity)));
}

TEST(Force, ItsStrengthMayFollowACurve) {
    for (const CurveInput over : {CurveInput::time, CurveInput::life}) {
        Force push{Gravity{{6, 0, 0}}};
        push.strength.curve = Curve{over, {{0, Vec3(0.0)}, {1, Vec3(over == CurveInput::life ? 1000 : 1)}}};
        const Particle particle = particles_at({.forces = {push}, .emitters = {burst_of(1)}}, 1).at(0);
        // Time is read in the middle of a step, but a particle's own state at its start.
        const double tolerance = over == CurveInput::time ? 1e-3 : 6.0 / 60;
        EXPECT_NEAR(particle.velocity.x, 3, tolerance);
        EXPECT_NEAR(particle.position.x, 1, tolerance);
    }
}

TEST(Force, ActsOnlyOnTheEmittersItAffects) {
    plume::SimulationSetup setup{.forces = {{Gravity{{1, 0, 0}}}, {Gravity{{0, 1, 0}}}, {Gravity{{0, 0, 1}}}},
                                 .emitters = {burst_of(1), burst_of(1)}};
    setup.emitters[1].name = "q";
    setup.forces[1].affects.names = {"q"};
    setup.forces[2].affects.names.emplace();
    EXPECT_TRUE(near(particles_at(setup, 1).at(0).velocity, {1, 0, 0}, 1e-5));
    EXPECT_TRUE(near(particles_at(setup, 1).at(1).velocity, {1, 1, 0}, 1e-5));
}

TEST(Wind, AGustIsAHalfRectifiedSineFeltThroughDrag) {
    const Force wind{Wind{{1, 0, 0}, {{0, 0, 4}, 3}}};
    for (const double time : {0.25, 0.75, 1.2, 2.0, 3.5}) {
        const double gust = 4 * std::max(0.0, std::sin(2 * std::numbers::pi * time / 3));
        EXPECT_TRUE(
            near(sample_with_tracers(wind, tracers(1, Vec3(0.0), Vec3(0.0)), time).at(0).velocity, {1, 0, gust}, 0.01));
    }
    const plume::SimulationSetup setup{.forces = {wind}, .emitters = {tracers(1, Vec3(0.0), Vec3(0.0)), burst_of(1)}};
    EXPECT_TRUE(near(particles_at(setup, 3).at(0).position, {3, 0, 4 * 3 / std::numbers::pi}, 1e-3));
    EXPECT_EQ(particles_at(setup, 3).at(1).position, Vec3(0.0));
}

TEST(Diffusion, SpreadsAsAGaussianOfVarianceTwiceTheCoefficientTimesTheTime) {
    for (const double steps : {20.0, 200.0}) {
        const Particles particles =
            particles_at({.steps_per_second = steps, .forces = {{Diffusion{0.25}}}, .emitters = {burst_of(40'000)}}, 2);
        const auto square = [](const Vec3& v) { return v * v; };
        const auto neighbours = [](const Vec3& v) { return v * Vec3(v.y, v.z, v.x); };
        EXPECT_TRUE(near(mean_of(particles, [&](auto& p) { return p.position; }), Vec3(0.0), 0.02));
        EXPECT_TRUE(near(mean_of(particles, [&](auto& p) { return square(p.position); }), Vec3(1), 0.03));
        EXPECT_TRUE(near(mean_of(particles, [&](auto& p) { return square(square(p.position)); }), Vec3(3), 0.2));
        EXPECT_TRUE(near(mean_of(particles, [&](auto& p) { return neighbours(p.position); }), Vec3(0.0), 0.02));
        EXPECT_EQ(rms_speed(particles), 0);
    }
}

TEST(Pull, IsADampedSpringAcrossItsAxisOnly) {
    for (const double drag : {0.0, 2.0}) {
        const plume::SimulationSetup setup{.forces = {{Pull{.center = {1, 1, 9}, .axis = {0, 0, 3}, .stiffness = 10}}},
                                           .emitters = {one_particle({2, 1, 5}, Vec3(0.0), drag)}};
        const double rate = std::sqrt(10 - drag * drag / 4);
        for (const double time : {0.3, 1.0, 2.5}) {
            const double oscillation = std::cos(rate * time) + drag / (2 * rate) * std::sin(rate * time);
            EXPECT_TRUE(near(particles_at(setup, time).at(0).position,
                             {1 + std::exp(-drag * time / 2) * oscillation, 1, 5}, 5e-3));
        }
    }
}

TEST(Pull, IsStableAtAnyStiffness) {
    for (const double drag : {0.0, 5.0, 100.0, 1e4}) {
        const plume::SimulationSetup setup{.forces = {{Pull{.stiffness = 1e6}}},
                                           .emitters = {one_particle({1, 0, 0}, Vec3(0.0), drag)}};
        EXPECT_LE(std::abs(particles_at(setup, 20).at(0).position.x), 1.5) << drag;
    }
}

TEST(Turbulence, ItsLevelIsTheRmsSpeedAndNoAxisIsFavoured) {
    for (const int64_t octaves : {1, 3, 6}) {
        const Turbulence turbulence{.keys = {{0, 2}}, .core = {.fraction = 0}, .octaves = octaves};
        const Particles particles = sample_with_tracers({turbulence}, tracers(30'000, Vec3(0.0), Vec3(100)));
        EXPECT_NEAR(rms_speed(particles), 2, 0.04);
        EXPECT_TRUE(near(mean_of(particles, [](auto& p) { return p.velocity; }), Vec3(0.0), 0.04));
        EXPECT_TRUE(
            near(mean_of(particles, [](auto& p) { return p.velocity * p.velocity / 4.0; }), Vec3(1.0 / 3), 0.08));
    }
}

TEST(Turbulence, ItsLevelAndWindFollowTheirSplines) {
    // Catmull-Rom's spline through even keys keeps a parabola.
    Turbulence swirls{.keys = {{0, 0}, {50, 1}, {100, 4}, {150, 9}}, .core = {.fraction = 0}};
    Turbulence wind{.keys = {{0, 0}, {50, 0, {1, 0, -1}}, {100, 0, {4, 0, -4}}, {150, 0, {9, 0, -9}}}};
    for (const Vec2& point : {Vec2(-10, 0), Vec2(75, 2.25), Vec2(400, 9)}) {
        const Emitter sheet = tracers(20'000, {0, point.x, 0}, {300, 0, 300});
        EXPECT_NEAR(rms_speed(sample_with_tracers({swirls}, sheet)), point.y, 0.04 * point.y);
        for (const Particle& p : sample_with_tracers({wind}, sheet))
            ASSERT_TRUE(near(p.velocity, {point.y, 0, -point.y}, 1e-4));
    }
}

TEST(Turbulence, AThirdOfTheParticlesTakeHalfTheLevelAndAllTheWind) {
    const Vec3 wind(5, 0, 0);
    const Emitter spot = tracers(30'000, {0.3, 1.2, 0.7}, Vec3(0.0));
    const auto fraction_with_velocity = [&](const Turbulence& turbulence, const Vec3& velocity) {
        return mean_of(sample_with_tracers({turbulence}, spot),
                       [&](auto& p) { return near(p.velocity, velocity, 1e-4) ? 1.0 : 0; });
    };
    Turbulence turbulence{.keys = {{0, 1, wind}, {3, 2, wind}}, .core = {.fraction = 0}};
    const Vec3 swirl = sample_with_tracers({turbulence}, spot).at(0).velocity - wind;
    turbulence.core = {};
    EXPECT_NEAR(fraction_with_velocity(turbulence, wind + swirl), 2.0 / 3, 0.01);
    EXPECT_NEAR(fraction_with_velocity(turbulence, wind + swirl / 2.0), 1.0 / 3, 0.01);
    turbulence.core = {.fraction = 0.1, .keys = {{0, 0, {0, 7, 0}}}};
    EXPECT_NEAR(fraction_with_velocity(turbulence, {0, 7, 0}), 0.1, 0.01);
}

TEST(Turbulence, DoesNotBunchParticlesWhereItsLevelChanges) {
    // Scaling the velocity instead of the potential would drive them into the calm, and thin out the rest.
    const Turbulence turbulence{.keys = {{-1, 0}, {0, 1}, {1, 0}}, .core = {.fraction = 0}, .octaves = 1};
    const Emitter slab = tracers(40'000, Vec3(0.0), {60, 2, 60});
    const plume::SimulationSetup setup{.steps_per_second = 120, .forces = {{turbulence}}, .emitters = {slab}};
    const Particles before = particles_at(setup, 0);
    const Particles after = particles_at(setup, 3);
    EXPECT_GT(mean_of(after, [&](auto& p) { return std::abs(p.position.y - before[p.id].position.y); }), 0.2);
    for (int layer = -5; layer < 5; ++layer) {
        const auto inside = [&](const Particle& p) { return std::floor(p.position.y * 5) == layer ? 1.0 : 0; };
        EXPECT_NEAR(mean_of(after, inside), 0.1, 0.008) << layer;
    }
}

TEST(Turbulence, IsSmoothWithinAnEddyAndDoesNotRepeatWithinSixty) {
    const Force force{Turbulence{.core = {.fraction = 0}, .eddy_size = 2}};
    const auto shifted = [&](const Vec3& shift, double time) {
        return sample_with_tracers(force, tracers(1000, shift, Vec3(80)), time);
    };
    const Particles first = shifted(Vec3(0.0), 0);
    EXPECT_GT(correlation(first, shifted({0.1, 0, 0}, 0)), 0.9);
    EXPECT_GT(correlation(first, shifted(Vec3(0.0), 0.1)), 0.9);
    for (int step = 4; step <= 128; ++step) {
        ASSERT_LT(correlation(first, shifted({step, 0, 0}, 0)), 0.65) << step;
        ASSERT_LT(correlation(first, shifted({0, step, 0}, 0)), 0.65) << step;
        ASSERT_LT(correlation(first, shifted(Vec3(0.0), step)), 0.65) << step;
    }
}

TEST(Turbulence, DoesNotTravelWithAWindForOtherEmitters) {
    Force swirls{Turbulence{}};
    swirls.affects.names = {"p"};
    Force wind{Wind{{3, 0, 0}}};
    wind.affects.names = {"q"};
    const std::vector<Emitter> emitters{tracers(50, Vec3(0.0), Vec3(10)), {.name = "q"}};
    EXPECT_EQ(particles_at({.forces = {swirls, wind}, .emitters = emitters}, 0.5).at(0).position,
              particles_at({.forces = {swirls}, .emitters = emitters}, 0.5).at(0).position);
}

TEST(Turbulence, TravelsWithTheSteadyWind) {
    const Vec3 wind(3, 1, 0);
    const Force frozen{Turbulence{.keys = {{0, 1, wind}}, .churn = 0}};
    const Particles first = sample_with_tracers(frozen, tracers(200, Vec3(0.0), Vec3(10)));
    for (const Particle& later : sample_with_tracers(frozen, tracers(200, 2.0 * wind, Vec3(10)), 2)) {
        ASSERT_TRUE(near(later.velocity, first.at(later.id).velocity, 0.02));  // 16-bit positions
    }
}

}  // namespace
}  // namespace plume
