#include <cmath>

#include "sim/collide/collider_support.h"
#include "sim/support.h"

namespace plume {
namespace {

constexpr double g = earth_gravity;

/// One particle under gravity, over an infinite floor.
SimulationSetup drop(const Vec3& position, const Vec3& velocity, const Response& response) {
    return single_particle_setup({{Plane{}}}, position, velocity, response);
}

/// The height of a ball dropped from 1 m.
double bouncing_height(double restitution, double time) {
    double speed = std::sqrt(2 * g);
    for (time += speed / g; time > 2 * speed / g; speed *= restitution) time -= 2 * speed / g;
    return time * (speed - 0.5 * g * time);
}

TEST(Bounce, FollowsTheClosedFormAtAnyStepLength) {
    for (const double steps : {4.0, 60.0, 1000.0}) {
        auto setup = drop({0, 1, 0}, {1, 0, 0}, Bounce{0.7});
        setup.steps_per_second = steps;
        for (const double time : {0.46, 0.8, 1.3, 1.7, 2.0}) {
            EXPECT_TRUE(near(single_particle_at(setup, time).position, {time, bouncing_height(0.7, time), 0}, 3e-4))
                << steps;
        }
    }
}

TEST(Bounce, AnElasticBallKeepsItsEnergy) {
    const Particle ball = single_particle_at(drop({0, 1, 0}, Vec3(0.0), Bounce{1}), 100);
    EXPECT_NEAR(ball.position.y + ball.velocity.y * ball.velocity.y / (2 * g), 1, 2e-3);
}

TEST(Bounce, ComesToADeadRestWithinAMillimetre) {
    for (const double far : {0.0, 1000.0}) {
        for (const double steps : {10.0, 60.0, 1000.0}) {
            auto setup = drop(Vec3(far) + Vec3(0, 1, 0), Vec3(0.0), Bounce{0.5});
            setup.colliders = {{Plane{.center = Vec3(far), .size = Vec2(2)}}};
            setup.steps_per_second = steps;
            const Particle rest = single_particle_at(setup, 3);
            EXPECT_NEAR(rest.position.y - far, 5e-4, 5e-4);
            for (const double time : {3.001, 3.017, 3.05, 5.0})
                EXPECT_EQ(single_particle_at(setup, time).position, rest.position);
            // Far out, a short step leaves a float unchanged until some speed has built up.
            EXPECT_TRUE(near(rest.velocity, Vec3(0.0), far == 0 ? 0 : 0.05));
        }
    }
}

TEST(Bounce, FrictionIsProportionalToTheNormalImpulse) {
    auto setup = drop({0, 1, 0}, {3, -2, 0}, Bounce{0.5, 0.25});
    setup.forces.clear();
    EXPECT_TRUE(near(single_particle_at(setup, 1).velocity, {3 - 0.25 * 1.5 * 2, 1, 0}, 1e-6));
}

TEST(Bounce, ASlidingParticleStopsWhereCoulombSays) {
    const auto setup = drop(Vec3(0.0), {3, 0, 0}, Bounce{0.5, 0.4});
    EXPECT_TRUE(near(single_particle_at(setup, 2).position, {9 / (2 * 0.4 * g), 0, 0}, 1e-4));
}

TEST(Bounce, SlidesDownASlopeOnlyIfItIsSteeperThanTheFriction) {
    for (const double friction : {0.0, 0.5, 0.74, 0.76, 2.0}) {
        auto setup = drop(Vec3(0.0), Vec3(0.0), Bounce{0.5, friction});
        setup.colliders = {{Plane{.normal = {0.6, 0.8, 0}}}};
        const double distance = 0.5 * g * std::max(0.6 - friction * 0.8, 0.0) * 4;
        EXPECT_TRUE(near(single_particle_at(setup, 2).position, distance * Vec3(0.8, -0.6, 0), 1e-3)) << friction;
    }
}

TEST(Bounce, SlidesAlongAnAcuteGrooveAtFullSpeed) {
    for (const double opening : {1.0, 0.2, 0.02}) {
        auto setup = drop({0.001, 0.2, 0}, {0, 0, 1}, Bounce{0.3});
        setup.colliders = {{Plane{.normal = {1, opening, 0}}}, {Plane{.normal = {-1, opening, 0}}}};
        const Particle particle = single_particle_at(setup, 3);
        // A gap of 0.1 mm to both sides holds it this far above the crease.
        EXPECT_TRUE(near(particle.position, {0, 0, 3}, 1e-4 * std::hypot(1, opening) / opening)) << opening;
        EXPECT_TRUE(near(particle.velocity, {0, 0, 1}, 1e-4)) << opening;
    }
}

TEST(Bounce, RestsInACorner) {
    auto setup = drop({0.1, 0.2, 0.3}, Vec3(0.0), Bounce{0.5});
    setup.forces = {{Gravity{{3, -9, 5}}}};
    setup.colliders = {{Box{.size = Vec3(2.0)}}};
    const Particle rest = single_particle_at(setup, 5);
    EXPECT_TRUE(near(rest.position, {1, -1, 1}, 1e-4));
    EXPECT_EQ(rest.velocity, Vec3(0.0));
    EXPECT_EQ(single_particle_at(setup, 5.51).position, rest.position);
}

TEST(Spring, BalancesTheWeightAtAnyStiffness) {
    for (const double stiffness : {400.0, 1e4, 1e6, 1e12}) {
        auto setup = drop({0, 0.3, 0}, Vec3(0.0), Spring{stiffness});
        setup.emitters[0].drag = 2;
        for (const double time : {15.0, 15.01, 15.02}) {
            const Particle rest = single_particle_at(setup, time);
            EXPECT_NEAR(rest.position.y, 0.05 - g / stiffness, 1e-5) << stiffness;
            EXPECT_NEAR(rest.velocity.y, 0, 1e-3) << stiffness;
        }
    }
}

TEST(Spring, SwingsAsADampedOscillator) {
    auto setup = drop({0, 0.7, 0}, Vec3(0.0), Spring{25, 1, 1});
    const double rest = 1 - g / 25;
    const double rate = std::sqrt(25 - 0.25);
    for (const double time : {0.3, 0.7, 2.0}) {
        const double swing = std::exp(-0.5 * time) * (std::cos(rate * time) + 0.5 / rate * std::sin(rate * time));
        EXPECT_NEAR(single_particle_at(setup, time).position.y, rest + (0.7 - rest) * swing, 3e-4);
    }
}

TEST(Spring, NeverThrowsAParticleBackFasterThanItCame) {
    for (const double stiffness : {100.0, 400.0, 3e3, 1e4, 1e5, 1e12}) {
        auto setup = drop({0, 0.2, 0}, Vec3(0.0), Spring{stiffness, 0.05, 0});
        setup.forces.clear();
        setup.emitters[0].bursts[0].count = 200;
        setup.emitters[0].shape = BoxShape{{0, 0.2, 0}};
        for (const double speed : {0.3, 1.0, 3.0, 10.0}) {
            setup.emitters[0].velocity = VectorValue({0, -speed, 0});
            for (const Particle& particle : particles_at(setup, 2)) {
                ASSERT_GT(particle.position.y, 0.0499) << stiffness << " " << speed;
                ASSERT_LT(particle.velocity.y, 1.02 * speed) << stiffness << " " << speed;
            }
        }
    }
}

TEST(Spring, PushesOnceForEachColliderHoweverManyFacetsAreNear) {
    auto setup = drop({0, 0.05, 0}, Vec3(0.0), Spring{400, 0.05, 20});
    const Collider fan{Tube{.path = {{0, -1, 0}, {0, 0, 0}}, .caps = true}};
    setup.colliders = {fan};
    EXPECT_TRUE(near(single_particle_at(setup, 3).position, {0, 0.05 - g / 400, 0}, 1e-5));
    setup.colliders = {fan, fan};
    EXPECT_TRUE(near(single_particle_at(setup, 3).position, {0, 0.05 - g / 800, 0}, 1e-5));
}

TEST(Spring, PushesStraightAwayFromAnEdge) {
    auto setup = drop({1.015, 0.02, 0}, Vec3(0.0), Spring{400, 0.05, 0});
    setup.forces.clear();
    setup.colliders = {{Plane{.size = Vec2(2)}}};
    EXPECT_TRUE(near(single_particle_at(setup, 1).velocity, 20 * 0.025 * Vec3(0.6, 0.8, 0), 0.01));
}

TEST(Spring, ARangeOfMarginsMakesAnEvenLayer) {
    auto setup = drop({0, 0.3, 0}, Vec3(0.0), Spring{1e6, {0.1, 0.2}});
    setup.emitters[0].bursts[0].count = 2000;
    Bounds layer;
    double sum = 0;
    for (const Particle& particle : particles_at(setup, 2)) {
        layer.grow(particle.position);
        sum += particle.position.y;
    }
    EXPECT_NEAR(layer.min.y, 0.1, 1e-3);
    EXPECT_NEAR(layer.max.y, 0.2, 1e-3);
    EXPECT_NEAR(sum / 2000, 0.15, 3e-3);
}

TEST(Spring, AParticleThatReachesTheSurfaceSlidesAlongIt) {
    const Particle particle = single_particle_at(drop({0, 1, 0}, {2, 0, 0}, Spring{10}), 2);
    EXPECT_TRUE(near(particle.position, {4, 0, 0}, 1e-4));
    EXPECT_TRUE(near(particle.velocity, {2, 0, 0}, 1e-6));
}

TEST(Stick, StaysWhereItHitUnderAnyForce) {
    auto setup = drop({0, 1, 0}, {2, 0, 0}, Stick{});
    EXPECT_TRUE(near(single_particle_at(setup, 1).position, {2 * std::sqrt(2 / g), 0, 0}, 1e-4));
    setup.forces = {{Gravity{{0, g, 0}}}, {Diffusion{}}};
    setup.emitters[0].velocity = VectorValue({0, -10, 0});
    EXPECT_EQ(single_particle_at(setup, 3).position, single_particle_at(setup, 0.2).position);
    EXPECT_EQ(single_particle_at(setup, 3).velocity, Vec3(0.0));
}

TEST(Kill, RemovesTheParticleAtTheInstantItHits) {
    const auto setup = drop({0, 1, 0}, Vec3(0.0), Kill{});
    EXPECT_EQ(particles_at(setup, std::sqrt(2 / g) - 1e-4).size(), 1);
    EXPECT_EQ(particles_at(setup, std::sqrt(2 / g) + 1e-4).size(), 0);
}

TEST(Collider, ItsOwnResponseWins) {
    auto setup = drop({0, 1, 0}, Vec3(0.0), Kill{});
    setup.colliders[0].response = Spring{1e4, 0.3, 50};
    setup.colliders.push_back({Plane{.center = {0.2, 0, 0}, .normal = {1, 0, 0}}});
    EXPECT_TRUE(near(single_particle_at(setup, 3).position, {0, 0.3 - g / 1e4, 0}, 1e-5));
}

TEST(Collider, ActsOnlyOnTheEmittersItAffects) {
    auto setup = drop({0, 1, 0}, Vec3(0.0), Stick{});
    setup.emitters.push_back(setup.emitters[0]);
    setup.emitters[1].name = "ghost";
    setup.colliders[0].affects.names = {"p"};
    const std::vector<Particle> particles = particles_at(setup, 1);
    EXPECT_NEAR(particles.at(0).position.y, 0, 1e-4);
    EXPECT_NEAR(particles.at(1).position.y, 1 - g / 2, 1e-4);
}

}  // namespace
}  // namespace plume
