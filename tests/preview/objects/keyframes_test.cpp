#include "preview/objects/keyframes.h"
#include "preview/objects/retime_edits.h"
#include "preview/test_scenes.h"

namespace plume::preview {
namespace {

TEST(Keyframes, AKeyKeepsTheValueAndItsRemovalRestoresTheForm) {
    for (const NumberValue& start : {NumberValue(3), NumberValue(2, 6)}) {
        Value value = start;
        set_key(value, 1.0 / 3);
        EXPECT_TRUE(has_key_at(value, 1.0 / 3));
        EXPECT_EQ(value.bounds().max, start.bounds().max);
        set_value_at(value, 2, Vec3(8.0));
        EXPECT_EQ(value_at(value, 9).x, 8);
        remove_key(value, 2);
        remove_key(value, 1.0 / 3);
        EXPECT_EQ(value, start);
    }
}

TEST(Keyframes, KeysAtOneTimeMoveTogetherAndPassNoOther) {
    Scene scene = parse_test_scene(R"({"emitters": [{"rate": {"keys": [[1, 5], [3, 9]]}, "alpha": {"keys": [[0.5, 1]]},
                                                     "position": {"keys": [[1, [0, 0, 0]], [2, [1, 0, 0]]]}}]})");
    const Slot emitter = slot(scene.emitters[0]);
    EXPECT_EQ(key_times(emitter), (std::vector<double>{1, 2, 3})) << "a curve over life has no keys in time";
    EXPECT_FALSE(move_keys(emitter, 1, 2.5));
    EXPECT_TRUE(move_keys(emitter, 1, 1.5));
    EXPECT_EQ(key_times(emitter), (std::vector<double>{1.5, 2, 3}));
    remove_keys(emitter, 1.5);
    EXPECT_EQ(key_times(emitter), (std::vector<double>{2, 3}));
}

TEST(RetimeEdits, ASpeedHoldsUpToTheNextKey) {
    NumberValue curve = plain_retime(8);
    set_speed_from(curve, 4, 8, 2);
    set_speed_from(curve, 2, 8, 0.25);
    const Retime retime(curve);
    EXPECT_DOUBLE_EQ(retime.scene_time(2), 2);
    EXPECT_DOUBLE_EQ(retime.scene_time(4), 2.5);
    EXPECT_DOUBLE_EQ(retime.scene_time(8), 10.5);
    EXPECT_DOUBLE_EQ(segment_speed(*curve.curve, 3), 0.25);
}

}  // namespace
}  // namespace plume::preview
