#include "splat/splat_fixture.h"

namespace plume {
namespace {

TEST(DrawOrder, IsByDepthAcrossEmittersAndBlendModesThenByEmitter) {
    SplatFixture fixture;
    fixture.add(square_look(10, {1, 0, 0}, 0.5), {0, 0, 1});
    fixture.add(square_look(10, {0, 1, 0}, 0.5), {0, 0, -1});
    fixture.add(square_look(10, {0, 0, 1}, 1, BlendMode::add), {0, 0, 0});
    EXPECT_TRUE(near(fixture.draw().light_at(0, 0), {0.5, 0.25, 0.5}, 1e-5));
    EXPECT_NEAR(fixture.draw().opacity_at(0, 0), 0.75, 1e-5);
    fixture.setup.emitters[1].position = Vec3(0, 0, 1);
    EXPECT_TRUE(near(fixture.draw().light_at(0, 0), {0.25, 0.5, 0.25}, 1e-5));
}

TEST(DrawOrder, ManyLayersBlendBackToFrontAndTiesGoById) {
    for (const double thickness : {0.0, 1e-3, 300.0}) {
        SplatFixture fixture;
        Look look = square_look(4, Vec3(1), 0.002);
        look.color.min = Vec3(0.0);
        look.color.per_channel = true;
        fixture.add(look, Vec3(0.0), 20'000, {0, 0, thickness});

        std::vector<std::pair<float, Vec3>> layers;
        Simulation simulation(fixture.setup);
        simulation.advance_to(0);
        simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
            Column3 colors;
            ValueEvaluator(look.color, "color").evaluate(chunk.batch, colors);
            for (size_t row = 0; row < chunk.batch.count(); ++row) {
                layers.emplace_back(chunk.batch.block.position[2][row] - 200, colors.at(row));
            }
        });
        std::ranges::stable_sort(layers, {}, &std::pair<float, Vec3>::first);
        Vec3 light(0.0);
        for (const auto& layer : layers) light = glm::mix(light, layer.second, 0.002);
        EXPECT_TRUE(near(fixture.draw().light_at(0, 0), light, 1e-3)) << thickness;
    }
}

}  // namespace
}  // namespace plume
