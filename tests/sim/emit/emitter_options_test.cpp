/// Emitters that are timed, rotated and moved, and shapes with normals.

#include <numbers>

#include "geometry/triangle_mesh.h"
#include "sim/support.h"

namespace plume {
namespace {

TEST(BirthSchedule, RepeatingBurstsAndARateKeepToTheirWindowAndShareOneCount) {
    Emitter emitter{
        .name = "p", .rate = 10, .bursts = {{0.05, 3, 0.3}, {1.25, 2}, {0, 1, 0.5, 4}}, .start = 1, .stop = 2};
    emitter.life = 1000;
    std::vector<double> expected{1.25, 1.25, 1, 1.5};
    for (int n = 0; n < 10; ++n) expected.push_back(1.05 + 0.1 * n);
    for (const double time : {1.25, 1.55, 1.85}) expected.insert(expected.end(), 3, time);
    std::ranges::sort(expected);

    const std::vector<Particle> particles = particles_at({.emitters = {emitter}}, 5);
    ASSERT_EQ(particles.size(), expected.size());
    for (size_t id = 0; id < expected.size(); ++id) EXPECT_NEAR(5 - particles[id].age, expected[id], 1e-5) << id;
}

TEST(BirthSchedule, ABurstRepeatsWithoutEndOrDrift) {
    const plume::SimulationSetup setup{.steps_per_second = 10,
                                       .emitters = {{.name = "p", .bursts = {{0, 2, 0.7}}, .life = 0.5}}};
    const std::vector<Particle> particles = particles_at(setup, 7000.25);
    ASSERT_EQ(particles.size(), 2U);
    EXPECT_EQ(particles[0].id, 20'000U);
    EXPECT_NEAR(particles[0].age, 0.25, 1e-6);
}

TEST(Rotation, RotatesShapeAndVelocityAboutXThenYThenZ) {
    Emitter emitter = burst_of(1);
    emitter.shape = LineShape{{{0, 2, 0}, {0, 2, 0}}};
    emitter.velocity = Vec3(1, 0, 0);
    emitter.rotation = Vec3(90, 90, 90);
    const Particle particle = particles_at({.emitters = {emitter}}, 0).at(0);
    EXPECT_TRUE(near(particle.position, {0, 2, 0}, 1e-6));
    EXPECT_TRUE(near(particle.velocity, {0, 0, -1}, 1e-6));
}

TEST(Inherit, AddsTheVelocityOfAnEmitterThatMovesAndRotatesButNotOfOneThatJumps) {
    Emitter emitter{.name = "p", .shape = LineShape{{{2, 0, 0}, {2, 0, 0}}}, .rate = 20, .inherit = 0.5};
    emitter.position.min = emitter.position.max = emitter.rotation.min = emitter.rotation.max = Vec3(1.0);
    emitter.position.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {1, {0, 6, 0}}}};
    emitter.rotation.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {1, {0, 180, 0}}}};
    for (const Particle& particle : particles_at({.emitters = {emitter}}, 1)) {
        const double angle = std::numbers::pi * (1 - particle.age);
        EXPECT_TRUE(near(particle.velocity,
                         Vec3(-std::sin(angle), 0, -std::cos(angle)) * std::numbers::pi + Vec3(0, 3, 0), 1e-4));
    }
    emitter.rotation = Vec3(0.0);
    emitter.position.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {0.525, Vec3(100.0)}}, Interpolation::step};
    for (const Particle& particle : particles_at({.emitters = {emitter}}, 1)) EXPECT_EQ(particle.velocity, Vec3(0.0));
}

TEST(Shapes, SurfacesSendParticlesAlongTheirNormals) {
    Emitter emitter = burst_of(300);
    emitter.velocity = VelocityCone{.speed = 2, .along_normal = true};
    emitter.shape = SphereShape{4, true};
    for (const Particle& particle : particles_at({.emitters = {emitter}}, 0)) {
        EXPECT_TRUE(near(particle.position, 2.0 * particle.velocity, 1e-5));
    }
    emitter.shape = ConeShape{3, 4, true};
    for (const Particle& particle : particles_at({.emitters = {emitter}}, 0)) {
        EXPECT_NEAR(particle.velocity.y, 2 * 0.6, 1e-5);
        EXPECT_NEAR(glm::dot(particle.position - Vec3(0, 4, 0), particle.velocity), 0, 1e-4);
    }
}

TEST(Shapes, TheSpokesOfARingAllLeanAlike) {
    Emitter emitter = burst_of(100);
    emitter.shape = RingShape{.radius = 2, .spokes = 4};
    emitter.velocity = VelocityCone{.direction = {0, -3, 4}, .speed = 5, .along_normal = true};
    for (const Particle& particle : particles_at({.emitters = {emitter}}, 0)) {
        EXPECT_NEAR(particle.position.x * particle.position.z, 0, 1e-5);
        EXPECT_TRUE(near(particle.velocity, Vec3(0, 4, 0) - 1.5 * particle.position, 1e-4));
    }
}

TEST(Shapes, AConeHasItsCentroidAtAQuarterAndItsSideAtAThird) {
    for (const bool surface : {false, true}) {
        Emitter emitter = burst_of(40'000);
        emitter.shape = ConeShape{1, 12, surface};
        Vec3 sum(0.0);
        for (const Particle& particle : particles_at({.emitters = {emitter}}, 0)) {
            ASSERT_LE(std::hypot(particle.position.x, particle.position.z), 1.00001 - particle.position.y / 12);
            sum += particle.position;
        }
        EXPECT_TRUE(near(sum / 40'000.0, {0, surface ? 4 : 3, 0}, 0.05));
    }
}

TEST(Shapes, AMeshIsSampledUniformlyByArea) {
    // One triangle faces up, and one of four times its area faces down.
    const TriangleMesh mesh{{{0, 0, 0}, {0, 0, 3}, {3, 0, 0}, {0, 1, 0}, {6, 1, 0}, {0, 1, 6}}, {{0, 1, 2}, {3, 4, 5}}};
    Emitter emitter = burst_of(50'000);
    emitter.shape = MeshShape{{"", std::make_shared<TriangleMesh>(mesh)}, 2};
    emitter.velocity = VelocityCone{.along_normal = true};
    Vec3 sum(0.0);
    for (const Particle& particle : particles_at({.emitters = {emitter}}, 0)) {
        ASSERT_TRUE(near(particle.velocity, {0, 1 - particle.position.y, 0}, 1e-5));
        sum += particle.position;
    }
    EXPECT_TRUE(near(sum / 50'000.0, 2.0 * (0.2 * Vec3(1, 0, 1) + 0.8 * Vec3(2, 1, 2)), 0.04));
}

}  // namespace
}  // namespace plume
