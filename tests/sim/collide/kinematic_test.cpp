#include <cmath>

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "sim/collide/collider_support.h"
#include "sim/collide/collision_world_cache.h"
#include "sim/collide/kinematic/kinematic_body.h"

namespace plume {
namespace {

const std::array<Response, 5> non_lethal_responses{Bounce{1}, Bounce{0.4, 0.3}, Spring{}, Spring{1e9, 0}, Stick{}};

Collider sliding(const SurfaceShape<>& geometry, const Vec3& velocity) {
    return {.geometry = geometry, .motion = {.offset = constant_rate(velocity)}};
}

Collider spinning(const SurfaceShape<>& geometry, const Vec3& degrees_per_second) {
    return {.geometry = geometry, .motion = {.rotation = constant_rate(degrees_per_second)}};
}

/// Shaken and tumbled, with keys that fall inside steps.
RigidMotion tumble(double intensity) {
    return {keyframes({{0, {0, 0, 0}},
                       {0.105, intensity * Vec3(1, 0.2, 0)},
                       {0.11, intensity * Vec3(0.9, 0.3, 0)},
                       {0.5, intensity * Vec3(-1, -1, 1)}},
                      Interpolation::smooth),
            constant_rate(intensity * Vec3(70, 40, -110)),
            {0.1, 0.2, 0}};
}

TEST(KinematicBody, AConstantMotionOnlyPlacesTheCollider) {
    const RigidMotion turned{Vec3(0, -1, 0), Vec3(0, 0, 90), {1, 0, 0}};  // Takes (x, y) to (1 - y, x - 2).
    const auto landing = [&](const SurfaceShape<>& geometry) {
        return single_particle_at(
                   single_particle_setup({{.geometry = geometry, .motion = turned}}, {1, 3, 0}, Vec3(0.0), Stick{}), 2)
            .position;
    };
    EXPECT_TRUE(near(landing(Plane{.normal = {1, 0, 0}}), {1, -2, 0}, 1e-4));
    EXPECT_TRUE(near(landing(Box{.size = {3, 1, 1}}), {1, -0.5, 0}, 1e-4));
    EXPECT_TRUE(near(landing(Sphere{{2, 0, 0}, 0.5}), {1, 0.5, 0}, 1e-4));
}

TEST(KinematicBody, ABatTransfersItsVelocityAtAnySpeed) {
    for (const double speed : {2.0, 100.0, 1e4}) {
        for (const SurfaceShape<>& bat :
             {SurfaceShape<>{Plane{{0.5, 0, 0}, {1, 0, 0}}}, SurfaceShape<>{Box{}}, SurfaceShape<>{Sphere{}}}) {
            const auto setup = without_gravity(
                single_particle_setup({sliding(bat, {speed, 0, 0})}, {1.51, 0, 0}, Vec3(0.0), Bounce{0.5}));
            const Particle ball = single_particle_at(setup, 1);
            EXPECT_TRUE(near(ball.velocity / speed, {1.5, 0, 0}, 1e-5)) << speed;
            EXPECT_NEAR(ball.position.x / speed, 1.51 / speed + 1.5 * (1 - 1.01 / speed), 1e-4) << speed;
        }
    }
}

TEST(KinematicBody, APaddleThatRotatesFarInOneStepHitsWithTheSpeedOfThatPoint) {
    const Collider paddle{.geometry = Plane{.center = {1, 0, 0}, .size = Vec2(2, 2)},
                          .motion = {.rotation = keyframes({{0, {0, 0, 0}}, {0.01, {0, 0, 120}}})}};
    const Particle ball =
        single_particle_at(without_gravity(single_particle_setup({paddle}, {0, 1.5, 0}, Vec3(0.0), Bounce{1})), 0.1);
    const double speed = 2 * 1.5 * (2 * M_PI / 3) / 0.01;
    EXPECT_TRUE(near(ball.velocity / speed, {-1, 0, 0}, 1e-3));
}

TEST(KinematicBody, AStrokeOutAndBackWithinOneStepStillHits) {
    const Collider piston{.geometry = Plane{},
                          .motion = {.offset = keyframes({{0.002, {0, 0, 0}}, {0.006, {0, 1, 0}}, {0.01, {0, 0, 0}}})}};
    EXPECT_NEAR(
        single_particle_at(without_gravity(single_particle_setup({piston}, {0, 0.5, 0}, Vec3(0.0), Bounce{0})), 0.1)
            .velocity.y,
        250, 1e-3);
}

TEST(KinematicBody, ABeltDragsWhatLiesOnItByCoulombsLaw) {
    const auto setup = single_particle_setup({sliding(Plane{}, {2, 0, 0})}, Vec3(0.0), Vec3(0.0), Bounce{0.5, 0.25});
    const double pull = 0.25 * earth_gravity;
    EXPECT_TRUE(near(single_particle_at(setup, 0.5).position, {0.5 * pull * 0.25, 0, 0}, 1e-3));
    EXPECT_TRUE(near(single_particle_at(setup, 3).position, {2 * 3 - 2 * 2 / (2 * pull), 0, 0}, 1e-3));
    EXPECT_TRUE(near(single_particle_at(setup, 3).velocity, {2, 0, 0}, 1e-5));
}

TEST(KinematicBody, ATurntableCarriesOnlyWhatFrictionCanHold) {
    const double angular_speed = M_PI / 2;  // Friction holds out to a radius of 0.5 g / ω² = 1.99 m.
    const auto after_a_turn = [&](double radius) {
        return single_particle_at(single_particle_setup({spinning(Plane{}, {0, 90, 0})}, {radius, 0, 0},
                                                        {0, 0, -angular_speed * radius}, Bounce{0, 0.5}),
                                  4);
    };
    EXPECT_TRUE(near(after_a_turn(1.9).position, {1.9, 0, 0}, 2e-3));
    EXPECT_GT(glm::length(after_a_turn(2.1).position), 3);
}

TEST(KinematicBody, ASpinningSphereCarriesWhatLiesOnItOnlyByFriction) {
    const Collider planet = spinning(Sphere{{}, 10}, {0, 0, 5});
    const Vec3 turned = 10.0 * Vec3(-std::sin(M_PI / 9), std::cos(M_PI / 9), 0);
    EXPECT_TRUE(
        near(single_particle_at(single_particle_setup({planet}, {0, 10, 0}, {-10 * M_PI / 36, 0, 0}, Bounce{0, 1}), 4)
                 .position,
             turned, 2e-3));
    EXPECT_TRUE(near(single_particle_at(single_particle_setup({planet}, {0, 10, 0}, Vec3(0.0), Bounce{0}), 1).position,
                     {0, 10, 0}, 2e-3));
}

TEST(KinematicBody, ALiftThatStopsThrowsItsLoad) {
    const Collider lift{.geometry = Plane{}, .motion = {.offset = keyframes({{0, {0, 0, 0}}, {1.005, {0, 3.015, 0}}})}};
    const auto setup = single_particle_setup({lift}, Vec3(0.0), {0, 3, 0}, Bounce{0.5});
    EXPECT_NEAR(single_particle_at(setup, 0.91).position.y, 2.73, 1e-4);
    EXPECT_NEAR(single_particle_at(setup, 1.305).position.y, 3.015 + 0.9 - 0.5 * earth_gravity * 0.09, 1e-3);
}

TEST(KinematicBody, StuckParticlesRideTheColliderThatTheyHit) {
    const Collider other = sliding(Box{.center = {0, -9, 0}}, {1, 0, 0});
    const Collider wheel{
        .geometry = Box{.size = {4, 1, 4}},
        .motion = {keyframes({{1, {0, 0, 0}}, {21, {0, 0, 5}}}), keyframes({{1, {0, 0, 0}}, {21, {0, 0, 1890}}})}};
    const Particle fleck = single_particle_at(single_particle_setup({other, wheel}, {1, 1, 0}, Vec3(0.0), Stick{}), 21);
    EXPECT_TRUE(near(fleck.position, {-0.5, 1, 5}, 3e-4));
    const double angular_speed = 1890.0 / 20 * M_PI / 180;
    EXPECT_TRUE(near(fleck.velocity, {-angular_speed, -0.5 * angular_speed, 0.25}, 1e-3));
}

TEST(KinematicBody, ASpringOnARisingFloorHoldsItsUsualGap) {
    for (const SurfaceShape<>& floor : {SurfaceShape<>{Plane{}}, SurfaceShape<>{Sphere{{0, -50, 0}, 50}}}) {
        const Particle puff = single_particle_at(
            single_particle_setup({sliding(floor, {0, 2, 0})}, {0, 0.3, 0}, Vec3(0.0), Spring{400, 0.05, 20}), 3);
        EXPECT_NEAR(puff.position.y, 6 + 0.05 - earth_gravity / 400, 1e-4);
        EXPECT_NEAR(puff.velocity.y, 2, 1e-3);
    }
}

TEST(KinematicBody, ATumblingVesselLosesNoParticle) {
    struct Vessel {
        SurfaceShape<> geometry;
        double (*measure)(const Vec3&);  ///< Below 1 inside.
    };
    const std::array<Vessel, 3> vessels{
        {{Box{.size = Vec3(2.0)}, [](const Vec3& p) { return max_component(glm::abs(p)); }},
         {Sphere{{}, 1}, [](const Vec3& p) { return glm::length(p); }},
         {octahedron(), [](const Vec3& p) { return glm::dot(glm::abs(p), Vec3(1.0)); }}}};
    for (const auto& [geometry, measure] : vessels) {
        for (const Response& response : non_lethal_responses) {
            for (const auto& [intensity, speed] : {std::pair{1.0, 3.0}, {1.0, 3e3}, {30.0, 3.0}, {1e3, 3.0}}) {
                const Collider vessel{.geometry = geometry, .motion = tumble(intensity)};
                const Pose pose = AnimatedTransform(vessel.motion).at(0.31);
                const auto particles = particles_at(spray_setup({vessel}, Vec3(0.0), speed, response, 40), 0.31);
                const auto is_in = [&, test = measure](const Particle& particle) {
                    return test(pose.to_local(particle.position)) < 1;
                };
                EXPECT_EQ(std::ranges::count_if(particles, is_in), 40)
                    << geometry.index() << " " << response.index() << " " << intensity << " " << speed;
            }
        }
    }
}

TEST(KinematicBody, APistonCrushesNothingUntilItCloses) {
    for (const Response& response : non_lethal_responses) {
        for (const double seconds : {0.004, 1.0}) {
            const Collider piston = sliding(Plane{.center = {0, 1, 0}}, {0, -1 / seconds, 0});
            const auto setup = spray_setup({{Plane{}}, piston}, {0, 0.5, 0}, 5, response, 100);
            const auto squeezed = particles_at(setup, 0.99 * seconds);
            EXPECT_EQ(squeezed.size(), 100) << response.index() << " " << seconds;
            for (const Particle& particle : squeezed) EXPECT_NEAR(particle.position.y, 0.005, 0.005);
            EXPECT_EQ(particles_at(setup, 1.01 * seconds).size(), 0) << response.index() << " " << seconds;
        }
    }
}

TEST(KinematicBody, ABladeSweepsLooseGritAlongTheFloorAndCrushesStuckGrit) {
    const std::vector<Collider> plough{{Plane{}}, sliding(Plane{.normal = {1, 0, 0}}, {1, 0, 0})};
    EXPECT_TRUE(
        near(single_particle_at(single_particle_setup(plough, {1, 0.1, 0}, Vec3(0.0), Bounce{0, 0.5}), 3).position,
             {3, 0, 0}, 2e-4));
    const auto stuck = single_particle_setup(plough, {1, 0.1, 0}, Vec3(0.0), Stick{});
    EXPECT_EQ(particles_at(stuck, 0.99).size(), 1);
    EXPECT_EQ(particles_at(stuck, 1.01).size(), 0);
}

TEST(KinematicBody, AStreamIsBornInsideAFastBoxThatItsEmitterFollows) {
    const Collider box = sliding(Box{}, {300, 0, 0});
    auto setup = single_particle_setup({box}, Vec3(0.0), Vec3(0.0), Bounce{0.5});
    setup.emitters[0].position = box.motion.offset;
    setup.emitters[0].rate = 1000;
    const auto particles = particles_at(setup, 0.5);
    ASSERT_EQ(particles.size(), 501);
    for (const Particle& particle : particles) EXPECT_TRUE(near(particle.position, {150, 0, 0}, 0.5));
}

/// Far from the origin, with keys at its own times.
Collider distant_body(int index) {
    const Vec3 center(0, 0, 50 + 3 * index);
    const double key = 0.1 + 0.0037 * index;
    return {
        .geometry = Box{center},
        .motion = {keyframes({{0, Vec3(0.0)}, {key, {1, 0, 0}}, {1, Vec3(0.0)}}), constant_rate({0, 900, 0}), center}};
}

TEST(KinematicBody, DistantBodiesChangeNothing) {
    for (const Response& response : non_lethal_responses) {
        auto setup = spray_setup({{Plane{.center = {0, -1, 0}}}, {.geometry = octahedron(), .motion = tumble(1)}},
                                 {0, 1.2, 0}, 2, response, 200);
        const uint64_t alone = hash_at(setup, 0.7);
        for (int i = 0; i < 70; ++i) setup.colliders.push_back(distant_body(i));
        EXPECT_EQ(hash_at(setup, 0.7), alone) << response.index();
    }
}

TEST(KinematicBody, AParticleThatIsKnockedFarMeetsOtherBodiesInTheSameStep) {
    // The bat hits it after 5 ms. It leaves at 200 m/s, and reaches the wall 7.5 ms later.
    const Collider bat = sliding(Plane{.normal = {1, 0, 0}, .size = Vec2(1)}, {100, 0, 0});
    Collider wall = sliding(Plane{{2, 0, 0}, {1, 0, 0}, Vec2(1)}, {0, 1, 0});
    wall.response = Stick{};
    auto setup = without_gravity(single_particle_setup({bat, wall}, {0.5, 0, 0}, Vec3(0.0), Bounce{1}));
    for (int i = 0; i < 3; ++i) setup.colliders.push_back(distant_body(i));
    EXPECT_TRUE(near(single_particle_at(setup, 1.0 / 60).position, {2, 1.0 / 60 - 0.0125, 0}, 1e-4));
}

TEST(KinematicBody, ManyOverlappingVesselsKeepParticlesOnTheirSide) {
    std::vector<Collider> vessels;
    for (int i = 0; i < 8; ++i)
        vessels.push_back({.geometry = Box{.size = Vec3(2 + 0.7 * i)}, .motion = tumble(1 + 0.1 * i)});
    for (const double speed : {3.0, 300.0}) {
        const auto setup = spray_setup(vessels, Vec3(0.0), speed, Bounce{0.8}, 100);
        const std::vector<Particle> particles = particles_at(setup, 0.31);
        EXPECT_GT(particles.size(), 90);
        const Pose pose = AnimatedTransform(vessels[0].motion).at(0.31);
        for (const Particle& particle : particles)
            ASSERT_LT(max_component(glm::abs(pose.to_local(particle.position))), 1);
    }
}

TEST(KinematicBody, StaysWithinItsEnvelope) {
    for (const double intensity : {0.1, 1.0, 30.0}) {
        const std::vector<Collider> colliders{{.geometry = Box{{1, 2, 3}}, .motion = tumble(intensity)}};
        const KinematicBody body = CollisionWorldCache(colliders, 60).body_of(std::array{0U});
        for (int step = 0; step < 30; ++step) {
            const BodyEnvelope envelope(body, step / 60.0, (step + 1) / 60.0);
            for (int sample = 0; sample <= 20; ++sample) {
                const Pose pose = body.animation->transform.at((step + sample / 20.0) / 60);
                for (const Facet& facet : colliders[0].facets()) {
                    const Vec3 vertex = pose.to_world(facet.vertices[sample % 4]);
                    ASSERT_EQ(glm::clamp(vertex, envelope.bounds().min, envelope.bounds().max), vertex);
                    ASSERT_TRUE(envelope.may_enter({vertex - 1e-6, vertex + 1e-6}));
                }
            }
        }
    }
}

TEST(KinematicBody, GivesOneHashOnAnyThreadsAndInstructionSet) {
    const auto setup = spray_setup({{Sphere{{}, 4}},
                                    {.geometry = octahedron(), .motion = tumble(2)},
                                    {.geometry = Sphere{{0, 2, 0}, 0.5}, .response = Stick{}, .motion = tumble(1)}},
                                   {0, 1.2, 0}, 6, Spring{}, 1500);
    const uint64_t hash = hash_at(setup, 0.71);
    const ThreadLimit one_thread(1);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_EQ(hash_at(setup, 0.71), hash) << name;
    }
    cap_instruction_set("");
}

}  // namespace
}  // namespace plume
