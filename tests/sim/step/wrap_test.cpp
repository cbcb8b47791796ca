#include "sim/support.h"

namespace plume {
namespace {

TEST(Wrap, BringsInAtOneSideWhatLeavesTheOther) {
    Emitter emitter = burst_of(1);
    emitter.velocity = Vec3(7.3, 5, -400.5);
    emitter.wrap = Wrap{{1, 0, 0}, {4, 0, 2}};
    EXPECT_TRUE(near(particles_at({.emitters = {emitter}}, 1).at(0).position, {-0.7, 5, -0.5}, 1e-4));
}

}  // namespace
}  // namespace plume
