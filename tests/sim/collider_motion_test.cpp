#include <cmath>

#include "collider_support.h"
#include "core/instruction_set.h"
#include "core/parallel.h"

namespace plume {
namespace {

const std::array<Response, 5> lasting_responses{Bounce{1}, Bounce{0.4, 0.3}, Spring{}, Spring{1e9, 0}, Stick{}};

Collider sliding(const Form<>& geometry, const Vec3& velocity) {
    return {.geometry = geometry, .motion = {.offset = steadily(velocity)}};
}

Collider spinning(const Form<>& geometry, const Vec3& degrees_each_second) {
    return {.geometry = geometry, .motion = {.rotation = steadily(degrees_each_second)}};
}

/// Shaken and tumbled, with keys that fall inside steps.
Movement tumble(double violence) {
    return {keyed({{0, {0, 0, 0}},
                   {0.105, violence * Vec3(1, 0.2, 0)},
                   {0.11, violence * Vec3(0.9, 0.3, 0)},
                   {0.5, violence * Vec3(-1, -1, 1)}},
                  Interpolation::smooth),
            steadily(violence * Vec3(70, 40, -110)),
            {0.1, 0.2, 0}};
}

TEST(KinematicBody, AConstantMotionOnlyPlacesTheCollider) {
    const Movement turned{Vec3(0, -1, 0), Vec3(0, 0, 90), {1, 0, 0}};  // Takes (x, y) to (1 - y, x - 2).
    const auto landing = [&](const Form<>& geometry) {
        return only_one_at(toss({{.geometry = geometry, .motion = turned}}, {1, 3, 0}, Vec3(0.0), Stick{}), 2).position;
    };
    EXPECT_TRUE(near(landing(Plane{.normal = {1, 0, 0}}), {1, -2, 0}, 1e-4));
    EXPECT_TRUE(near(landing(Box{.size = {3, 1, 1}}), {1, -0.5, 0}, 1e-4));
    EXPECT_TRUE(near(landing(Sphere{{2, 0, 0}, 0.5}), {1, 0.5, 0}, 1e-4));
}

TEST(KinematicBody, ABatTransfersItsVelocityAtAnySpeed) {
    for (const double speed : {2.0, 100.0, 1e4}) {
        for (const Form<>& bat : {Form<>{Plane{{0.5, 0, 0}, {1, 0, 0}}}, Form<>{Box{}}, Form<>{Sphere{}}}) {
            const auto setup = weightless(toss({sliding(bat, {speed, 0, 0})}, {1.51, 0, 0}, Vec3(0.0), Bounce{0.5}));
            const Particle ball = only_one_at(setup, 1);
            EXPECT_TRUE(near(ball.velocity / speed, {1.5, 0, 0}, 1e-5)) << speed;
            EXPECT_NEAR(ball.position.x / speed, 1.51 / speed + 1.5 * (1 - 1.01 / speed), 1e-4) << speed;
        }
    }
}

TEST(KinematicBody, APaddleThatRotatesFarInOneStepHitsWithTheSpeedOfThatPoint) {
    const Collider paddle{.geometry = Plane{.center = {1, 0, 0}, .size = Vec2(2, 2)},
                          .motion = {.rotation = keyed({{0, {0, 0, 0}}, {0.01, {0, 0, 120}}})}};
    const Particle ball = only_one_at(weightless(toss({paddle}, {0, 1.5, 0}, Vec3(0.0), Bounce{1})), 0.1);
    const double speed = 2 * 1.5 * (2 * M_PI / 3) / 0.01;
    EXPECT_TRUE(near(ball.velocity / speed, {-1, 0, 0}, 1e-3));
}

TEST(KinematicBody, AStrokeOutAndBackWithinOneStepStillHits) {
    const Collider piston{.geometry = Plane{},
                          .motion = {.offset = keyed({{0.002, {0, 0, 0}}, {0.006, {0, 1, 0}}, {0.01, {0, 0, 0}}})}};
    EXPECT_NEAR(only_one_at(weightless(toss({piston}, {0, 0.5, 0}, Vec3(0.0), Bounce{0})), 0.1).velocity.y, 250, 1e-3);
}

TEST(KinematicBody, ABeltDragsWhatLiesOnItByCoulombsLaw) {
    const auto setup = toss({sliding(Plane{}, {2, 0, 0})}, Vec3(0.0), Vec3(0.0), Bounce{0.5, 0.25});
    const double pull = 0.25 * earth_gravity;
    EXPECT_TRUE(near(only_one_at(setup, 0.5).position, {0.5 * pull * 0.25, 0, 0}, 1e-3));
    EXPECT_TRUE(near(only_one_at(setup, 3).position, {2 * 3 - 2 * 2 / (2 * pull), 0, 0}, 1e-3));
    EXPECT_TRUE(near(only_one_at(setup, 3).velocity, {2, 0, 0}, 1e-5));
}

TEST(KinematicBody, ATurntableCarriesOnlyWhatFrictionCanHold) {
    const double turning = M_PI / 2;  // Friction holds out to a radius of 0.5 g / ω² = 1.99 m.
    const auto after_a_turn = [&](double radius) {
        return only_one_at(
            toss({spinning(Plane{}, {0, 90, 0})}, {radius, 0, 0}, {0, 0, -turning * radius}, Bounce{0, 0.5}), 4);
    };
    EXPECT_TRUE(near(after_a_turn(1.9).position, {1.9, 0, 0}, 2e-3));
    EXPECT_GT(glm::length(after_a_turn(2.1).position), 3);
}

TEST(KinematicBody, ASpinningSphereCarriesWhatLiesOnItOnlyByFriction) {
    const Collider planet = spinning(Sphere{{}, 10}, {0, 0, 5});
    const Vec3 turned = 10.0 * Vec3(-std::sin(M_PI / 9), std::cos(M_PI / 9), 0);
    EXPECT_TRUE(
        near(only_one_at(toss({planet}, {0, 10, 0}, {-10 * M_PI / 36, 0, 0}, Bounce{0, 1}), 4).position, turned, 2e-3));
    EXPECT_TRUE(near(only_one_at(toss({planet}, {0, 10, 0}, Vec3(0.0), Bounce{0}), 1).position, {0, 10, 0}, 2e-3));
}

TEST(KinematicBody, ALiftThatStopsThrowsItsLoad) {
    const Collider lift{.geometry = Plane{}, .motion = {.offset = keyed({{0, {0, 0, 0}}, {1.005, {0, 3.015, 0}}})}};
    const auto setup = toss({lift}, Vec3(0.0), {0, 3, 0}, Bounce{0.5});
    EXPECT_NEAR(only_one_at(setup, 0.91).position.y, 2.73, 1e-4);
    EXPECT_NEAR(only_one_at(setup, 1.305).position.y, 3.015 + 0.9 - 0.5 * earth_gravity * 0.09, 1e-3);
}

TEST(KinematicBody, StuckParticlesRideTheColliderThatTheyHit) {
    const Collider other = sliding(Box{.center = {0, -9, 0}}, {1, 0, 0});
    const Collider wheel{
        .geometry = Box{.size = {4, 1, 4}},
        .motion = {keyed({{1, {0, 0, 0}}, {21, {0, 0, 5}}}), keyed({{1, {0, 0, 0}}, {21, {0, 0, 1890}}})}};
    const Particle fleck = only_one_at(toss({other, wheel}, {1, 1, 0}, Vec3(0.0), Stick{}), 21);
    EXPECT_TRUE(near(fleck.position, {-0.5, 1, 5}, 3e-4));
    const double turning = 1890.0 / 20 * M_PI / 180;
    EXPECT_TRUE(near(fleck.velocity, {-turning, -0.5 * turning, 0.25}, 1e-3));
}

TEST(KinematicBody, ASpringOnARisingFloorHoldsItsUsualGap) {
    for (const Form<>& floor : {Form<>{Plane{}}, Form<>{Sphere{{0, -50, 0}, 50}}}) {
        const Particle puff =
            only_one_at(toss({sliding(floor, {0, 2, 0})}, {0, 0.3, 0}, Vec3(0.0), Spring{400, 0.05, 20}), 3);
        EXPECT_NEAR(puff.position.y, 6 + 0.05 - earth_gravity / 400, 1e-4);
        EXPECT_NEAR(puff.velocity.y, 2, 1e-3);
    }
}

TEST(KinematicBody, ATumblingVesselLosesNoParticle) {
    struct Vessel {
        Form<> geometry;
        double (*measure)(const Vec3&);  ///< Below 1 inside.
    };
    const std::array<Vessel, 3> vessels{
        {{Box{.size = Vec3(2.0)}, [](const Vec3& p) { return largest(glm::abs(p)); }},
         {Sphere{{}, 1}, [](const Vec3& p) { return glm::length(p); }},
         {octahedron(), [](const Vec3& p) { return glm::dot(glm::abs(p), Vec3(1.0)); }}}};
    for (const auto& [geometry, measure] : vessels) {
        for (const Response& response : lasting_responses) {
            for (const auto& [violence, speed] : {std::pair{1.0, 3.0}, {1.0, 3e3}, {30.0, 3.0}, {1e3, 3.0}}) {
                const Collider vessel{.geometry = geometry, .motion = tumble(violence)};
                const Pose pose = Course(vessel.motion).at(0.31);
                const auto particles = particles_at(spray({vessel}, Vec3(0.0), speed, response, 40), 0.31);
                const auto is_in = [&, test = measure](const Particle& each) {
                    return test(pose.to_local(each.position)) < 1;
                };
                EXPECT_EQ(std::ranges::count_if(particles, is_in), 40)
                    << geometry.index() << " " << response.index() << " " << violence << " " << speed;
            }
        }
    }
}

TEST(KinematicBody, APistonCrushesNothingUntilItCloses) {
    for (const Response& response : lasting_responses) {
        for (const double seconds : {0.004, 1.0}) {
            const Collider piston = sliding(Plane{.center = {0, 1, 0}}, {0, -1 / seconds, 0});
            const auto setup = spray({{Plane{}}, piston}, {0, 0.5, 0}, 5, response, 100);
            const auto squeezed = particles_at(setup, 0.99 * seconds);
            EXPECT_EQ(squeezed.size(), 100) << response.index() << " " << seconds;
            for (const Particle& each : squeezed) EXPECT_NEAR(each.position.y, 0.005, 0.005);
            EXPECT_EQ(particles_at(setup, 1.01 * seconds).size(), 0) << response.index() << " " << seconds;
        }
    }
}

TEST(KinematicBody, ABladeSweepsLooseGritAlongTheFloorAndCrushesStuckGrit) {
    const std::vector<Collider> plough{{Plane{}}, sliding(Plane{.normal = {1, 0, 0}}, {1, 0, 0})};
    EXPECT_TRUE(near(only_one_at(toss(plough, {1, 0.1, 0}, Vec3(0.0), Bounce{0, 0.5}), 3).position, {3, 0, 0}, 2e-4));
    const auto stuck = toss(plough, {1, 0.1, 0}, Vec3(0.0), Stick{});
    EXPECT_EQ(particles_at(stuck, 0.99).size(), 1);
    EXPECT_EQ(particles_at(stuck, 1.01).size(), 0);
}

TEST(KinematicBody, AStreamIsBornInsideAFastBoxThatItsEmitterFollows) {
    const Collider box = sliding(Box{}, {300, 0, 0});
    auto setup = toss({box}, Vec3(0.0), Vec3(0.0), Bounce{0.5});
    setup.emitters[0].position = box.motion.offset;
    setup.emitters[0].rate = 1000;
    const auto particles = particles_at(setup, 0.5);
    ASSERT_EQ(particles.size(), 501);
    for (const Particle& each : particles) EXPECT_TRUE(near(each.position, {150, 0, 0}, 0.5));
}

TEST(KinematicBody, GivesOneHashOnAnyThreadsAndInstructionSet) {
    const auto setup = spray({{Sphere{{}, 4}},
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
