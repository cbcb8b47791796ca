#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(TileRasterizer, IsIdenticalForEveryThreadCountAndInstructionSet) {
    SplatFixture fixture;
    fixture.scene.camera.shutter = 180;
    const decltype(Sprite::texture) textures[] = {BuiltInTexture::soft, BuiltInTexture::disc, BuiltInTexture::square,
                                                  BuiltInTexture::puff, quadrant_texture()};
    for (const auto& texture : textures) {
        const Sprite sprite{.texture = texture, .material = {.lit = true}, .angle = {0, 360}};
        const Look look{.size = {0.1, 9}, .color = Color{{1, 0.6, 0.3}}, .alpha = 0.1, .draw = sprite};
        fixture.add(look, Vec3(0.0), 3000, {170, 110, 50}).velocity = VelocityCone{.spread = 180, .speed = {0, 300}};
    }
    fixture.add({.size = 5, .temperature = NumberValue(1000, 1500), .draw = Sprite{.material = {BlendMode::add}}},
                Vec3(0.0), 500, Vec3(30));

    const TestImage first = fixture.draw();
    ASSERT_GT(first.mean(100), 0.05);
    for (const int threads : {1, 2, 7}) {
        const ThreadLimit limit(threads);
        EXPECT_TRUE(fixture.draw().pixels == first.pixels) << threads;
    }
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_TRUE(fixture.draw().pixels == first.pixels) << name;
    }
    cap_instruction_set("");
}

TEST(TileRasterizer, DoesNotDependOnThePreviousFrame) {
    SplatFixture fixture;
    const Look smoke{.size = 6, .alpha = 0.2, .temperature = 1200, .draw = Sprite{.material = {.lit = true}}};
    Emitter& emitter = fixture.add(smoke, {-50, 0, 0}, 2000, Vec3(30));
    emitter.velocity = VectorValue({200, 0, 0});
    emitter.life = {0.1, 1};
    Simulation simulation(fixture.setup);
    SplatBuilder builder(fixture.scene);
    TileRasterizer rasterizer(frame);
    for (const double time : {0.0, 0.5, 1.0}) {
        simulation.advance_to(time);
        builder.build(simulation, time);
        EXPECT_TRUE(std::ranges::equal(rasterizer.draw(builder.splats(), builder.atlas(), builder.dynamic_lighting()),
                                       fixture.draw(time).pixels))
            << time;
    }
}

}  // namespace
}  // namespace plume
