#include <fmt/core.h>
#include "../sim/support.h"
#include "support/files.h"
#include "support/scenes.h"

namespace plume {
namespace {

class PictureShapes : public InEmptyFolder {
protected:
    static std::string scene_of(const std::string& shape) {
        return with_emitter(R"("bursts": [{"count": 20000}], "shape": )" + shape);
    }
    static std::string text_shape(const std::string& text) {
        return fmt::format(R"({{"type": "text", "text": "{}", "height": 2}})", text);
    }
    static Bounds bounds_of(const std::string& shape) {
        Bounds bounds;
        for (const Particle& particle : particles_at(to_simulation_setup(load_text(scene_of(shape)).scene), 0))
            bounds.grow(particle.position);
        return bounds;
    }
};

TEST_F(PictureShapes, BirthsFollowAlphaEvenlyAndTakeTheColour) {
    save("flag.svg",
         R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><rect width="2" height="1" fill="red"/>
        <rect x="2" y="1" width="2" height="1" fill="blue" opacity="0.3333"/></svg>)");
    Simulation simulation(
        to_simulation_setup(load_text(scene_of(R"({"type": "image", "file": "flag.svg", "size": 4})")).scene));
    simulation.advance_to(0);
    std::array<int, 10> red_columns{};
    simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
        const Block& block = chunk.batch.block;
        for (size_t row = 0; row < block.count; ++row) {
            const Vec3 at = block.position.at(row);
            const bool is_red = block.inherited.at(Inherited::red)[row] > 0.5;
            ASSERT_EQ(is_red, at.x < 0);
            ASSERT_EQ(is_red, at.y > 0);
            if (is_red) ++red_columns.at(static_cast<size_t>(-5 * at.x));
        }
    });
    // Independent samples would stray by 37.
    for (const int count : red_columns) EXPECT_NEAR(count, 1500, 20);
}

TEST_F(PictureShapes, TextHasItsHeightAndIsShaped) {
    const Bounds capital = bounds_of(text_shape("H"));
    EXPECT_TRUE(near(capital.center(), Vec3(0.0), 0.01));
    EXPECT_NEAR(capital.size().y, 2, 0.01);
    EXPECT_GT(bounds_of(text_shape("H\\nH")).size().y, 4.5);
    // Kerning tucks V under A, and a combining accent takes no room.
    EXPECT_LT(bounds_of(text_shape("AV")).size().x,
              bounds_of(text_shape("A")).size().x + bounds_of(text_shape("V")).size().x);
    EXPECT_NEAR(bounds_of(text_shape("H\\u0301")).size().x, capital.size().x, 0.2);
    EXPECT_GT(bounds_of(text_shape("=Ж")).size().x, capital.size().x);
}

TEST_F(PictureShapes, WhatCannotBeDrawnIsNamed) {
    EXPECT_THAT(only_error_in(scene_of(text_shape("a火"))), HasSubstr("no glyph for \"火\" (U+706B)"));
    EXPECT_THAT(only_error_in(scene_of(text_shape("  "))), HasSubstr("no letters"));
    save("a.ttf", "not a font");
    EXPECT_THAT(only_error_in(scene_of(R"({"type": "text", "text": "a", "font": "a.ttf"})")),
                HasSubstr("cannot read a.ttf"));
    save("a.svg", R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"/>)");
    EXPECT_THAT(only_error_in(scene_of(R"({"type": "image", "file": "a.svg"})")), HasSubstr("wholly transparent"));
    save("a.svg", "<svg><rect");
    EXPECT_THAT(only_error_in(scene_of(R"({"type": "image", "file": "a.svg"})")), HasSubstr("not a valid SVG"));
}

}  // namespace
}  // namespace plume
