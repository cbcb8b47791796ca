#include "geometry/volume/sparse_grid.h"

#include <gtest/gtest.h>

namespace plume {
namespace {

TEST(SparseGrid, ACopyOwnsItsBricksHoweverTheyWereAdded) {
    auto original = std::make_unique<SparseGrid>(glm::ivec3(4 * brick_side), 2);
    original->add_zeros(std::array{glm::ivec3(0), glm::ivec3(1, 0, 0), glm::ivec3(0), glm::ivec3(2, 0, 0)});
    original->find_or_add({3, 0, 0});
    ASSERT_EQ(original->brick_count(), 4);
    for (size_t index = 0; index < 4; ++index) original->brick(index, 1)[0] = static_cast<float>(index + 1);
    original->keep_bricks(std::array<uint8_t, 4>{1, 0, 1, 1});

    const SparseGrid copy = *original;
    original->brick(0, 1)[0] = 9;
    original.reset();
    EXPECT_EQ(copy.brick_count(), 3);
    for (int x = 0; x < 4; ++x) {
        EXPECT_EQ(copy.at({x * brick_side, 0, 0}, 0), 0);
        EXPECT_EQ(copy.at({x * brick_side, 0, 0}, 1), x == 1 ? 0 : x + 1);
    }
}

}  // namespace
}  // namespace plume
