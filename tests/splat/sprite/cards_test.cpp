#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(Tumble, CardsShowHalfTheirAreaOnAverageAtAnySizeAndTime) {
    for (const double size : {0.2, 2.0, 12.0}) {
        for (const double time : {0.0, 0.6}) {
            SplatFixture fixture;
            const Sprite card{.texture = BuiltInTexture::square, .material = additive, .tumble = 200};
            fixture.add({.size = size, .draw = card}, Vec3(0.0), 4000, {100, 70, 0});
            EXPECT_NEAR(fixture.draw(time).total() / (4000 * size * size), 0.5, 0.02) << size;
        }
    }
}

TEST(Tumble, CardsBesideTheEyeStayOutOfTheImage) {
    SplatFixture fixture;
    fixture.scene.camera.ortho_height.reset();
    const Sprite card{.texture = BuiltInTexture::square, .material = additive, .tumble = 200};
    fixture.add({.size = 0.1, .draw = card}, {1, 0.5, 199.98}, 100);
    EXPECT_EQ(fixture.draw().total(), 0);
}

/// Cards of 4 m fall onto a plane through the origin. The camera looks along -Z, so a flat one covers 16 pixels.
SplatFixture falling_cards(const Response& response, int64_t count = 40) {
    SplatFixture fixture;
    const Sprite card{.texture = BuiltInTexture::square, .material = additive, .spin = 70, .tumble = 400};
    Emitter& emitter = fixture.add({.size = 4, .draw = card}, {0, 0, 1}, count, {60, 60, 0});
    emitter.life = 100;
    emitter.response = response;
    fixture.setup.forces = {{Gravity{{0, 0, -10}}}};
    fixture.setup.colliders = {{Plane{.normal = {0, 0, 1}}}};
    return fixture;
}

TEST(Tumble, CardsThatStickOrRestLieFlatAndStill) {
    for (const Response& response : std::initializer_list<Response>{Stick{}, Bounce{0.4, 0.5}, Spring{.damping = 20}}) {
        const SplatFixture fixture = falling_cards(response);
        EXPECT_LT(fixture.draw(0.3).total(), 0.7 * 40 * 16);
        EXPECT_NEAR(fixture.draw(2).total() / (40 * 16), 1, 0.01) << response.index();
        EXPECT_TRUE(fixture.draw(2).pixels == fixture.draw(2.777).pixels) << response.index();
    }
}

TEST(Tumble, ACardSettlesAndRisesWithoutAJumpAndThenTumblesOn) {
    SplatFixture fixture = falling_cards(Bounce{0}, 1);
    fixture.setup.forces[0].strength.curve =
        Curve{CurveInput::time, {{0, Vec3(1.0)}, {0.7, Vec3(-1.0)}}, Interpolation::step};
    Simulation simulation(fixture.setup);
    SplatBuilder builder(fixture.scene);
    TileRasterizer rasterizer(frame);
    std::vector<double> areas;
    for (int index = 0; index < 300; ++index) {
        simulation.advance_to(index / 200.0);
        builder.build(simulation, index / 200.0);
        const auto pixels = rasterizer.draw(builder.splats(), builder.atlas(), builder.dynamic_lighting());
        areas.push_back(TestImage{{pixels.begin(), pixels.end()}}.total() / 16);
    }
    // At most a right angle in 0.1 s.
    for (size_t index = 1; index < areas.size(); ++index) EXPECT_NEAR(areas[index], areas[index - 1], 0.12) << index;
    EXPECT_NEAR(areas[130], 1, 0.02);
    const auto [least, most] = std::minmax_element(areas.begin() + 180, areas.end());
    EXPECT_GT(*most - *least, 0.1);
}

TEST(Tumble, StuckCardsTurnWithTheirCollider) {
    SplatFixture fixture = falling_cards(Stick{});
    VectorValue& rotation = fixture.setup.colliders[0].motion.rotation = Vec3(1.0);
    rotation.curve = Curve{CurveInput::time, {{1, Vec3(0.0)}, {2, {0, 0, 90}}, {3, {60, 0, 90}}}};
    const TestImage before = fixture.draw(1);
    const TestImage turned = fixture.draw(2);
    for (int y = -40; y < 40; ++y) {
        for (int x = -40; x < 40; ++x) ASSERT_NEAR(turned.at(-1 - y, x).r, before.at(x, y).r, 0.02);
    }
    EXPECT_NEAR(fixture.draw(3).total() / (40 * 16), 0.5, 0.01);
}

TEST(Tumble, NoPartOfALyingCardIsBehindItsSurface) {
    SplatFixture fixture = falling_cards(Stick{}, 1);
    fixture.scene.camera.position = Vec3(0, -160, 120);
    Simulation simulation(fixture.setup);
    simulation.advance_to(1);
    SplatBuilder builder(fixture.scene);
    builder.build(simulation, 1);
    // A corner is 2 to 2√2 m from the centre along the surface, and 0.8 of that is towards the eye.
    const double lead =
        builder.view().depth_of(particles_of(simulation).at(0).position) - builder.splats().splats[0].depth;
    EXPECT_GT(lead, 0.8 * 2);
    EXPECT_LT(lead, 3);
}

}  // namespace
}  // namespace plume
