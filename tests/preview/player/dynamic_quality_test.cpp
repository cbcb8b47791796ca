#include "preview/player/dynamic_quality.h"

#include <gtest/gtest.h>

namespace plume::preview {
namespace {

TEST(DynamicQuality, ReducesWhatIsSlowAndRecoversWhenItIsFast) {
    DynamicQuality dynamic_quality(false);
    const auto play = [&](double pixel_seconds, double particle_seconds) {
        for (int frame = 0; frame < 400; ++frame) {
            const auto [scale, decimation] = dynamic_quality.quality();
            dynamic_quality.record_frame(pixel_seconds * scale * scale, particle_seconds / decimation, 1080);
        }
        return dynamic_quality.quality();
    };
    EXPECT_EQ(play(0.1, 0.001), (DraftQuality{0.5, 1}));
    EXPECT_EQ(play(0.001, 0.15), (DraftQuality{1, 8}));
    EXPECT_EQ(play(0.001, 0.001), DraftQuality{});
}

}  // namespace
}  // namespace plume::preview
