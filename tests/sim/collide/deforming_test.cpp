/// Skinned and morphing models as colliders, emitters, sources and walls.

#include <numbers>

#include "core/parallel.h"
#include "geometry/model/animated_surface.h"
#include "geometry/model/built_in_models.h"
#include "geometry/volume/volume.h"
#include "sim/checkpoint.h"
#include "sim/support.h"

namespace plume {
namespace {

ModelSurface surface_of_model(Model model, bool repeat = false) {
    const ModelInstance instance{
        .name = "m", .file = {"m", std::make_shared<const Model>(std::move(model))}, .repeat = repeat};
    return {"m", std::make_shared<const AnimatedSurface>(std::make_shared<const Rig>(instance), Model::root)};
}

/// Each vertex moves to `target(vertex)` by the `weights`, which are keyed a second apart.
template <class Target>
ModelSurface morphing(const Facets& facets, const Target& target, const std::vector<double>& weights) {
    Primitive primitive{.morph_targets = {{}}};
    for (const Facet& facet : facets) {
        for (const size_t corner : {0, 1, 2, 0, 2, 3}) {
            primitive.triangles.push_back(primitive.positions.size());
            primitive.positions.push_back(facet.vertices[corner]);
            primitive.morph_targets[0].push_back(target(facet.vertices[corner]) - facet.vertices[corner]);
        }
    }
    Channel channel{0, Channel::Property::weights, Channel::Interpolation::linear, {}, weights};
    for (size_t key = 0; key < weights.size(); ++key) channel.times.push_back(static_cast<double>(key));
    return surface_of_model({.nodes = {{.mesh = 0}}, .meshes = {{primitive}}, .animations = {{"a", {channel}}}}, true);
}

/// A floor that rises at 1 m/s for ten seconds.
ModelSurface rising_floor() {
    return morphing({Facet::quad({-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9})},
                    [](const Vec3& point) { return point + Vec3(0, 1, 0); }, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
}

/// A box that is squeezed, sheared and twisted, and let go again, every two seconds.
ModelSurface wrung_box() {
    const auto wring = [](const Vec3& point) {
        return euler_rotation({0, 35 * point.y, 0}) * (point * Vec3(1, 0.4, 0.6)) + Vec3(0.5 * point.y + 2, 0, 0);
    };
    return morphing(Box{.size = Vec3(2.0)}.facets(), wring, {0, 1, 0});
}

/// The generalized winding number, by Van Oosterom and Strackee's solid angle: 1 inside a closed surface.
double winding_number(const Facets& facets, const Vec3& point) {
    double angle = 0;
    for (const Facet& facet : facets) {
        const auto ray = [&](size_t corner) { return glm::normalize(facet.vertices[corner] - point); };
        const Vec3 a = ray(0), b = ray(1), c = ray(2);
        angle += 2 * std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
    }
    return std::abs(angle) / (4 * std::numbers::pi);
}

size_t count_inside(const std::vector<Particle>& particles, const Facets& facets) {
    return std::ranges::count_if(
        particles, [&](const Particle& particle) { return winding_number(facets, particle.position) > 0.5; });
}

SimulationSetup shaken_in_box(const Response& response, double speed) {
    Emitter emitter = burst_of(1500);
    emitter.velocity = VelocityCone{.spread = 180, .speed = speed};
    emitter.response = response;
    return {.forces = {{Gravity{}}}, .colliders = {{wrung_box()}}, .emitters = {emitter}};
}

TEST(DeformingCollider, NothingLeaksOutOfAWrungBox) {
    for (const Response& response : std::vector<Response>{Bounce{0.9, 0}, Bounce{0, 0.6}, Spring{}, Stick{}}) {
        for (const double speed : {2.0, 300.0}) {
            const SimulationSetup setup = shaken_in_box(response, speed);
            const std::vector<Particle> particles = particles_at(setup, 3.5);
            EXPECT_GT(particles.size(), 1490) << response.index() << " at " << speed;
            EXPECT_EQ(count_inside(particles, wrung_box().facets(3.5)), particles.size())
                << response.index() << " at " << speed;
        }
    }
}

TEST(DeformingCollider, ChildrenStayInsideToo) {
    SimulationSetup setup = shaken_in_box(Bounce{}, 5);
    setup.emitters[0].bursts[0].count = 100;
    setup.emitters.push_back({.name = "splash",
                              .shape = SphereShape{.radius = 0.5},
                              .parent = ParentLink{.name = "p", .on = SpawnTrigger::collision, .count = 3},
                              .life = 9,
                              .response = Bounce{}});
    const std::vector<Particle> particles = particles_at(setup, 1.5);
    EXPECT_GT(particles.size(), 500);
    EXPECT_EQ(count_inside(particles, wrung_box().facets(1.5)), particles.size());
}

TEST(DeformingCollider, WhatIsBornOnASkinStaysOutOfIt) {
    const ModelSurface dancer = surface_of_model(*built_in_model("builtin:dancer"));
    const SimulationSetup setup{
        .forces = {{Gravity{}}},
        .colliders = {{dancer}, {Plane{}}},
        .emitters = {{.name = "p", .shape = dancer, .rate = 600, .life = 9, .response = Bounce{0.2, 1}}}};
    const std::vector<Particle> particles = particles_at(setup, 1);
    EXPECT_GT(particles.size(), 560);
    // Where the skin folds into itself, at the joints, some of it is inside.
    EXPECT_LT(count_inside(particles, dancer.facets(1)), 8);
}

TEST(DeformingCollider, ABounceIsRelativeToTheSurface) {
    Emitter ball = burst_of(1);
    ball.position = Vec3(0, 2.01, 0);
    ball.velocity = Vec3(1, -3, 0);
    ball.response = Bounce{0.5, 0};
    // They close at 4 m/s, meet after 0.5025 s, and part at 2 m/s.
    const Particle particle = particles_at({.colliders = {{rising_floor()}}, .emitters = {ball}}, 1).at(0);
    EXPECT_TRUE(near(particle.velocity, {1, 3, 0}, 1e-4));
    EXPECT_TRUE(near(particle.position, {1, 0.5025 + 3 * 0.4975, 0}, 1e-3));
}

TEST(DeformingCollider, FrictionStopsASlideAfterCoulombsDistance) {
    Emitter puck = burst_of(1);
    puck.position = Vec3(0, 1e-4, 0);
    puck.velocity = Vec3(3, 1, 0);
    puck.response = Bounce{0, 0.5};
    const Particle particle =
        particles_at({.forces = {{Gravity{}}}, .colliders = {{rising_floor()}}, .emitters = {puck}}, 2).at(0);
    EXPECT_TRUE(near(particle.position, {3 * 3 / (2 * 0.5 * 9.81), 2, 0}, 0.02));
    EXPECT_TRUE(near(particle.velocity, {0, 1, 0}, 1e-3));
}

TEST(DeformingCollider, KillsWhatItMeetsAndCrushesWhatItTraps) {
    Emitter dust = burst_of(50);
    dust.position = Vec3(0, 0.5, 0);
    dust.shape = DiscShape{.radius = 2};
    dust.response = Bounce{0, 0};
    SimulationSetup setup{.colliders = {{rising_floor()}, {Plane{.center = {0, 1, 0}}}}, .emitters = {dust}};
    Simulation trapped(setup);
    trapped.advance_to(0.9);
    EXPECT_EQ(particles_of(trapped).size(), 50);
    trapped.advance_to(1.1);
    EXPECT_EQ(trapped.crushed(), 50);
    setup.emitters[0].response = Kill{};
    EXPECT_EQ(particles_at(setup, 0.49).size(), 50);
    EXPECT_EQ(particles_at(setup, 0.51).size(), 0);
}

TEST(DeformingCollider, IsTheSameForAnyThreadsFramesAndCheckpoints) {
    const SimulationSetup setup = shaken_in_box(Bounce{0.7, 0.2}, 4);
    const uint64_t direct = hash_at(setup, 1.01);
    const ThreadLimit limit(1);
    Simulation played(setup);
    for (int frame = 0; frame < 12; ++frame) played.advance_to(frame / 23.0);
    const Checkpoint saved = played.checkpoint();
    played.advance_to(2);
    played.restore(saved);
    played.advance_to(1.01);
    EXPECT_EQ(played.summary().state_hash, direct);
}

TEST(ModelShape, BirthsLieOnTheSurfaceAndInheritItsVelocity) {
    const SimulationSetup setup{
        .emitters = {{.name = "p", .shape = rising_floor(), .rate = 997, .life = 9, .inherit = 0.25}}};
    const std::vector<Particle> particles = particles_at(setup, 1);
    ASSERT_GT(particles.size(), 990);
    for (const Particle& particle : particles) {
        ASSERT_NEAR(particle.position.y, (1 - particle.age) + 0.25 * particle.age, 1e-4);
        ASSERT_TRUE(near(particle.velocity, {0, 0.25, 0}, 1e-5));
    }
}

TEST(ModelShape, ASourceLeavesSmokeWhereverItsSurfacePassed) {
    const ModelSurface sheet = morphing({Facet::quad({-0.2, 0, -0.2}, {-0.2, 0, 0.2}, {0.2, 0, 0.2}, {0.2, 0, -0.2})},
                                        [](const Vec3& point) { return point + Vec3(0, 1, 0); }, {0, 1, 2});
    const Air air{.center = {0, 0.5, 0},
                  .size = {1.2, 2, 1.2},
                  .cell = 0.04,
                  .sources = {{.shape = sheet, .smoke = 1, .noise = 0}},
                  .volume = VolumeSettings{.dissipation = 0, .wildness = 0}};
    Simulation simulation({.forces = {{air}}});
    simulation.advance_to(0.6);
    const Volume volume = simulation.volumes().at(0);
    const auto density_at = [&](const Vec3& point) {
        return volume.voxels->sample(glm::inverse(volume.voxel_to_world) * glm::dvec4(point, 1),
                                     VolumeChannel::density);
    };
    for (const double height : {0.05, 0.31, 0.57}) EXPECT_NEAR(density_at({0.1, height, -0.05}), 1, 0.1) << height;
    EXPECT_LT(density_at({0, 0.7, 0}), 0.01);
    EXPECT_LT(density_at({0.3, 0.3, 0}), 0.01);
}

TEST(DeformingCollider, PushesTheAirAsARigidOneDoes) {
    const Box box{.size = Vec3(0.5)};
    const Collider rigid{.geometry = box,
                         .motion = {.offset = [] {
                             VectorValue offset(Vec3(1.0));
                             offset.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {1, Vec3(1, 0, 0)}}};
                             return offset;
                         }()}};
    const Collider deforming{
        morphing(box.facets(), [](const Vec3& point) { return point + Vec3(1, 0, 0); }, {0, 1, 2})};
    const auto air_ahead = [](const Collider& wall) {
        Emitter probe = burst_of(1);
        probe.drag = 1;
        Simulation simulation(
            {.forces = {{Air{.size = Vec3(3.0), .cell = 0.07}}}, .colliders = {wall}, .emitters = {probe}});
        simulation.advance_to(0.3);
        return simulation.air_velocity_at(0, std::array{Vec3(0.7, 0.02, 0)})[0];
    };
    EXPECT_GT(air_ahead(rigid).x, 0.2);
    EXPECT_TRUE(near(air_ahead(deforming), air_ahead(rigid), 0.02));
}

}  // namespace
}  // namespace plume
