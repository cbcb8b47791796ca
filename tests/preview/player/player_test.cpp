#include <thread>

#include "gl/context.h"
#include "preview/player/frame_cache.h"
#include "preview/player/player.h"
#include "preview/test_scenes.h"

namespace plume::preview {
namespace {

TEST(FrameCache, KeepsWhatComesSoonestWithinItsBudget) {
    const auto frame = std::make_shared<const DisplayFrame>(DisplayFrame{{{10, 10}}});
    FrameCache cache(4 * frame->bytes());
    cache.set_start(7);
    for (const int64_t number : {7, 8, 9, 0, 1, 2}) cache.insert(number, {frame});
    using Ranges = std::vector<std::pair<int64_t, int64_t>>;
    EXPECT_EQ(cache.ranges(), (Ranges{{0, 1}, {7, 10}}));
    EXPECT_FALSE(cache.has_room_for(1));

    cache.set_start(1);
    EXPECT_TRUE(cache.has_room_for(1));
    cache.insert(1, {frame});
    EXPECT_EQ(cache.ranges(), (Ranges{{1, 2}, {7, 10}}));
    EXPECT_EQ(cache.bytes(), 4 * frame->bytes());
}

class PlayerTest : public testing::Test {
protected:
    gl::Context context;
    Player player{RasterizerKind::automatic, false};
    PlayerRequest request{.size = {64, 36}};
    PlayerStatus status;
    std::map<int64_t, DisplayFramePointer> shown;  ///< The last of each number.

    void set_scene(const std::string& text, const std::vector<std::string>& assignments = {}) {
        request.scene = std::make_shared<const Scene>(parse_test_scene(text, assignments));
    }

    void run_until(const std::function<bool()>& is_done) {
        player.set_request(request);
        do {
            ASSERT_LT(player.seconds_until_due(), 60) << "it has stopped";
            std::this_thread::sleep_for(std::chrono::duration<double>(player.seconds_until_due()));
            if (const std::optional<PlayerUpdate> update = player.run_slice()) {
                status = update->status;
                if (update->frame) shown[status.frame] = update->frame;
            }
        } while (!is_done());
    }
};

TEST_F(PlayerTest, TheSecondPassShowsTheFramesOfTheFirst) {
    set_scene(R"({"duration": 1, "output": {"fps": 12}, "emitters": [{"rate": 100, "velocity": [0, 3, 0]}]})");
    request.is_playing = true;
    run_until([&] { return status.frame == 11 && shown.contains(11); });
    const auto first_pass = std::exchange(shown, {});
    EXPECT_EQ(first_pass.size(), 12U);
    EXPECT_EQ(status.cached_frames, (std::vector<std::pair<int64_t, int64_t>>{{0, 12}}));

    run_until([&] { return shown.size() >= 4; });
    for (const auto& [number, frame] : shown) EXPECT_EQ(frame, first_pass.at(number));

    request.is_playing = false;
    set_scene(
        R"({"duration": 1, "output": {"fps": 12}, "emitters": [{"rate": 100, "velocity": [0, 3, 0], "size": 1}]})");
    run_until([&] { return status.is_exact; });
    EXPECT_EQ(status.cached_frames, (std::vector<std::pair<int64_t, int64_t>>{{status.frame, status.frame + 1}}));
}

TEST_F(PlayerTest, ACleanFrameComesBeforeTheExactOneAfterACameraMove) {
    set_scene(R"({"world": {"ground": {}, "props": [{"type": "sphere", "radius": 1}]}})");
    run_until([&] { return status.is_exact; });
    request.orbit_camera.emplace(request.scene->camera, 0).orbit({0.2, 0.1});
    run_until([&] { return status.is_clean; });
    EXPECT_FALSE(status.is_exact);
    EXPECT_EQ(shown[0]->image.size, request.size);
    run_until([&] { return status.is_exact; });
}

TEST_F(PlayerTest, AVolumeIsCoarseWhileItIsEdited) {
    const std::string text =
        R"({"warmup": 0.1, "steps_per_second": 30, "forces": [{"type": "air", "center": [0, 2, 0], "size": [3, 3, 3], "cell": 0.06,
                                 "volume": {}, "sources": [{"position": [0, 2, 0], "radius": 0.3, "smoke": 20, "noise": 0}]}]})";
    const std::vector<std::string> edit{"forces[0].sources[0].smoke=30"};
    set_scene(text, edit);
    run_until([&] { return status.is_exact; });
    const DisplayFramePointer exact = shown[0];
    EXPECT_EQ(status.cell_scale, 1);

    set_scene(text);
    request.probes.slice = SliceField::smoke;
    run_until([&] { return !status.probes->slices.empty(); });
    EXPECT_EQ(status.cell_scale, 1.5);
    EXPECT_NEAR(std::ranges::max(status.probes->slices[0].samples), 20, 2);

    set_scene(text, edit);
    run_until([&] { return status.is_exact; });
    EXPECT_EQ(status.cell_scale, 1);
    EXPECT_TRUE(shown[0]->image.rgba == exact->image.rgba);
}

}  // namespace
}  // namespace plume::preview
