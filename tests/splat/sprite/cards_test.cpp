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

}  // namespace
}  // namespace plume
