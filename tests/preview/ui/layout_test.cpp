#include "preview/ui/preview_window.h"

namespace plume::preview {
namespace {

using testing::HasSubstr;

/// With the panels shown, the image is 588 pixels wide.
constexpr int middle_x = 294;
constexpr int middle_y = 250;
constexpr int key_lane_y = window_size.height - 64;

class PreviewLayout : public PreviewWindow {
protected:
    /// The file's text, once the edits have been saved.
    std::string saved() const {
        EXPECT_TRUE(title_becomes("s* - Plume (paused)"));
        xdotool("key ctrl+s");
        EXPECT_TRUE(title_becomes("s - Plume (paused)"));
        return contents_of("s.json");
    }
};

TEST_F(PreviewLayout, AnEmitterIsDraggedAndKeyedAndAnEffectIsAdded) {
    // Each disc lives until the next is born, so it shows where the emitter is.
    const std::string text = replace_first(
        replace_first(disc_scene(R"("position": [0, 0, 0], "rate": 200,)"), "1000", "0.005"), "0, 0, 50", "0, 0.0, 50");
    open_scene(text);
    click(480, 270);
    drag(550, 270, 650, 200);  // the X arrow, which keeps to its axis
    EXPECT_TRUE(disc_becomes({5, 0}, 1.9, 1, 0.2)) << "the gizmo covers a little of it";
    EXPECT_EQ(saved(), replace_first(text, R"("position": [0, 0, 0])", R"("position": [5, 0, 0])"));

    xdotool("key k");
    step(20);
    xdotool("key k");
    drag(580, 270, 380, 190);  // its centre
    const std::string keyed =
        replace_first(text, R"("position": [0, 0, 0])", R"("position": { "keys": [[0, [5, 0, 0]], [2, [-5, 4, 0]]] })");
    EXPECT_EQ(saved(), keyed);
    xdotool("key ctrl+z");
    EXPECT_EQ(saved(), replace_first(keyed, "[-5, 4, 0]", "[5, 0, 0]")) << "the drag was one step";
    xdotool("key ctrl+shift+z");
    EXPECT_EQ(saved(), keyed);

    xdotool("key a");
    click(215, 126);  // the first tile
    const std::string with_effect = saved();
    EXPECT_THAT(with_effect, HasSubstr(R"({ "name": "candle", "use": "lib/candle" })"));
    EXPECT_THAT(with_effect, HasSubstr(keyed.substr(0, keyed.rfind(']'))));

    click(100, 400);  // on nothing, which takes the gizmo away
    xdotool("key --delay 1 --repeat 5 comma");
    EXPECT_TRUE(disc_becomes({-2.5, 3}, 2));
    EXPECT_TRUE(eventually_shows(rendered(15)));
}

TEST_F(PreviewLayout, AMarkerIsDraggedWithoutAClickAndEscapeCancels) {
    const std::string text = disc_scene(R"("position": [0, 0, 0],)");
    open_scene(text);
    xdotool("mousemove 480 270 mousedown 1 mousemove 500 270 mousemove 600 270 key Escape mouseup 1");
    xdotool("key n");
    drag(480, 270, 523, 233);
    EXPECT_EQ(saved(), replace_first(text, R"("position": [0, 0, 0])", R"("position": [2, 2, 0])"))
        << "on a grid of 1 m";
}

TEST_F(PreviewLayout, KeysAreDraggedAndDeletedOnTheTimeline) {
    const std::string text =
        disc_scene(R"("position": { "keys": [[0, [0, 0, 0]], [30, [5, 0, 0]], [60, [9, 0, 0]]] },)");
    open_scene(text, true);
    click(middle_x, middle_y);
    constexpr int track_left = 294;
    constexpr int track_right = 573;
    drag(track_right, key_lane_y, track_left + 3 * (track_right - track_left) / 4, key_lane_y);
    EXPECT_THAT(saved(), testing::ContainsRegex(R"(\[30, \[5, 0, 0]], \[(44\.9|45), \[9)"));

    click((track_left + track_right) / 2, key_lane_y);
    xdotool("key Delete");
    EXPECT_THAT(saved(), testing::ContainsRegex(R"(\[\[0, \[0, 0, 0]], \[(44\.9|45), \[9)"));
}

TEST_F(PreviewLayout, TheRetimeEditorSlowsTheClip) {
    open_scene(disc_scene(R"("velocity": [1, 0, 0],)"), true);
    step(20);
    click(140, key_lane_y);
    click(480, 303);
    EXPECT_THAT(saved(), HasSubstr(R"("retime": { "keys": [[0, 0], [2, 2], [60, 16.5]] })"));
    step(40);
    xdotool("key Tab");
    EXPECT_TRUE(disc_becomes({3, 0}, 2));
}

TEST_F(PreviewLayout, WithNoSceneItOpensTheGallery) {
    ASSERT_NO_FATAL_FAILURE(open("", window_size));
    ASSERT_TRUE(title_becomes("untitled - Plume"));
    click(215, 126);
    xdotool("key ctrl+s");
    enter("s.json");
    ASSERT_TRUE(eventually([] { return std::filesystem::exists("s.json"); }));
    EXPECT_THAT(contents_of("s.json"), HasSubstr(R"("use": "lib/candle")"));
}

}  // namespace
}  // namespace plume::preview
