#include "sim/checkpoint.h"
#include "splat/splat_fixture.h"

namespace plume {
namespace {

/// A sheet from a line 100 m long, which rises through the whole image at `speed`.
SplatFixture rising_sheet(double speed, const std::function<void(Emitter&)>& change = {}) {
    SplatFixture fixture;
    const Look look{.size = 4, .draw = Sprite{BuiltInTexture::soft, additive}};
    Emitter& emitter = fixture.add(look, {0, -60, 0});
    emitter.bursts.clear();
    emitter.shape = LineShape{{{-50, 0, 0}, {50, 0, 0}}};
    emitter.rate = 4000;
    emitter.velocity = Vec3(0, speed, 0);
    if (change) change(emitter);
    fixture.scene.emitters[0] = make_draw_info(fixture.setup, emitter, look, 0);
    return fixture;
}

/// The standard deviation over the mean, in the middle of the image.
double sheet_contrast(const TestImage& image) {
    constexpr int side = 60;
    double sum = 0;
    for (int y = -side / 2; y < side / 2; ++y) {
        for (int x = -side / 2; x < side / 2; ++x) sum += std::pow(image.at(x, y).r, 2);
    }
    return std::sqrt(std::max(sum / (side * side) / std::pow(image.mean(side), 2) - 1, 0.0));
}

TEST(SheetFilter, AStretchedSheetHasNoStripesAndKeepsItsLight) {
    for (const double speed : {150.0, 300.0, 600.0}) {
        SplatFixture fixture = rising_sheet(speed);
        const TestImage image = fixture.draw(0.9);
        EXPECT_LT(sheet_contrast(image), 0.04) << speed;
        // Particles per square metre, times the area of one.
        EXPECT_NEAR(image.mean(60) / (4000 / (100 * speed) * 16 * pi / 12), 1, 0.02) << speed;
        fixture.scene.emitters[0].sheet_particles = 0;
        EXPECT_GT(sheet_contrast(fixture.draw(0.9)), 0.05) << speed;
    }
}

TEST(SheetFilter, LeavesADenseSheetAsItIs) {
    SplatFixture fixture = rising_sheet(20);
    const TestImage filtered = fixture.draw(0.9);
    fixture.scene.emitters[0].sheet_particles = 0;
    const TestImage plain = fixture.draw(0.9);
    for (int y = -50; y < -40; ++y) {
        for (int x = -35; x < 35; ++x) ASSERT_EQ(filtered.at(x, y).r, plain.at(x, y).r);
    }
}

TEST(SheetFilter, SurvivesARateThatIsLoweredWhileItRuns) {
    Simulation before(rising_sheet(300).setup);
    before.advance_to(0.9);
    const SplatFixture fixture = rising_sheet(300, [](Emitter& emitter) { emitter.rate = 2500; });
    Simulation after(fixture.setup);
    after.restore(before.checkpoint());
    SplatBuilder builder(fixture.scene);
    for (const double time : {0.95, 1.2, 1.8}) {
        after.advance_to(time);
        builder.build(after, time);
        EXPECT_GT(builder.splats().order.size(), 500U);
    }
}

TEST(SheetFilter, IsOnlyForRegularSheets) {
    const auto is_filtered = [](const std::function<void(Emitter&)>& change) {
        return rising_sheet(300, change).scene.emitters[0].sheet_particles > 0;
    };
    EXPECT_TRUE(is_filtered([](Emitter& emitter) { emitter.shape = RingShape{10}; }));
    EXPECT_FALSE(is_filtered([](Emitter& emitter) { emitter.shape = RingShape{.radius = 10, .spokes = 8}; }));
    EXPECT_FALSE(is_filtered([](Emitter& emitter) { emitter.shape = RingShape{1000}; }));
    EXPECT_FALSE(is_filtered([](Emitter& emitter) { emitter.shape = DiscShape{10}; }));
    EXPECT_FALSE(is_filtered([](Emitter& emitter) { emitter.velocity = VelocityCone{.spread = 10}; }));
    EXPECT_FALSE(is_filtered([](Emitter& emitter) { emitter.drag = {1, 2}; }));
    EXPECT_FALSE(is_filtered([](Emitter& emitter) { emitter.rate = 100; }));
}

}  // namespace
}  // namespace plume
