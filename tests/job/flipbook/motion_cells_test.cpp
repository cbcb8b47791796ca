#include "job/flipbook/motion_cells.h"

#include <gtest/gtest.h>

namespace plume {
namespace {

/// One covered pixel, and one uncovered that must not count.
MotionImage cell_moving(glm::vec2 displacement) {
    return {{2, 1}, {displacement, {3, 3}}, {200, 0}};
}

TEST(MotionCells, FitsTheSpanToTheFastestOfAllCells) {
    for (const float fastest : {0.003F, 0.11F, 0.7F, 1.9F}) {
        MotionCells cells;
        cells.add(cell_moving({fastest / 3, 0}));
        cells.add(cell_moving({0, -fastest}));
        const double span = cells.span();
        EXPECT_GE(span, 2 * fastest);
        EXPECT_LE(span, 2.2 * fastest);
        EXPECT_EQ(cells.warning(), "");
        const Image first = cells.take(0);
        EXPECT_NEAR((first.rgba[0] / 255.0 - 0.5) * span, fastest / 3, 0.6 * span / 255);
        EXPECT_EQ(first.rgba[3], 200);
        EXPECT_NEAR((cells.take(1).rgba[1] / 255.0 - 0.5) * span, -fastest, 0.6 * span / 255);
    }
}

TEST(MotionCells, HasASpanWithoutMotionAndWarnsWhenItClips) {
    MotionCells cells;
    cells.add(cell_moving({0, 0}));
    EXPECT_GT(cells.span(), 0);
    cells.add(cell_moving({3, 0}));
    EXPECT_EQ(cells.span(), 4);
    EXPECT_TRUE(cells.warning().starts_with("warning: "));
    EXPECT_EQ(cells.take(1).rgba[0], 255);
}

}  // namespace
}  // namespace plume
