#include "preview/ui/preview_window.h"

namespace plume::preview {
namespace {

using testing::HasSubstr;

TEST_F(PreviewWindow, APausedFrameIsTheRenderedOneAtAnySize) {
    open_scene(R"({
      "duration": 60, "warmup": 1, "output": { "size": [960, 540], "fps": 24 }, "post": { "tonemap": "filmic", "bloom": 0.1 },
      "world": { "sky": {}, "ground": {}, "props": [{ "type": "box", "center": [1, 0.5, 0], "size": [1, 1, 1] }] },
      "forces": [{ "type": "turbulence" }],
      "emitters": [{ "rate": 30000, "drag": 3, "velocity": [0, 6, 0], "size": 0.03, "alpha": 0.2, "draw": { "lit": true } }]
    })");
    step(7);
    const Image frame = rendered(7);
    EXPECT_TRUE(eventually([&] { return rows_match(capture_window(), frame, 0, window_size.height); }));

    xdotool("key s");
    ASSERT_TRUE(eventually([] { return std::filesystem::exists("s-0007.png"); }));
    EXPECT_TRUE(decode_with_ffmpeg("s-0007.png", "rgba") == frame.rgba);

    xdotool("key Down period");
    EXPECT_TRUE(title_becomes("s - Plume (paused) (live)"));
    xdotool("key comma");
    EXPECT_TRUE(title_becomes("s - Plume (paused)"));
    EXPECT_TRUE(eventually_shows(frame));

    resize({1024, 576});
    EXPECT_TRUE(eventually_shows(rendered(7, "--size 1024x576", {1024, 576})));
}

TEST_F(PreviewWindow, AFrameFromASharedContextIsTheRenderedOne) {
    save("s.json", disc_scene(R"("velocity": [10, 0, 0],)"));
    ASSERT_NO_FATAL_FAILURE(open("s.json --splatter gl", window_size));
    xdotool("key p Home Tab period period");
    EXPECT_TRUE(eventually_shows(rendered(2, "--splatter gl")));
    xdotool("key q");
    EXPECT_TRUE(quits_cleanly());
}

TEST_F(PreviewWindow, PlaysPausesAndQuits) {
    open_scene(disc_scene(R"("velocity": [0.1, 0, 0],)"));
    ASSERT_TRUE(disc_becomes({0, 0}, 2));
    xdotool("key space");
    EXPECT_TRUE(title_becomes("s - Plume"));
    EXPECT_TRUE(eventually([&] { return measure_blob(capture_window(), 1).center.x > 0.03; }));
    xdotool("key space");
    EXPECT_TRUE(title_becomes("s - Plume (paused)"));
    xdotool("key Home");
    EXPECT_TRUE(eventually_shows(rendered(0)));

    xdotool("key h");
    EXPECT_TRUE(disc_becomes({0, 0}, 0)) << "the help covers it";
    xdotool("key Escape");
    EXPECT_TRUE(disc_becomes({0, 0}, 2));
    xdotool("key Escape");
    EXPECT_TRUE(quits_cleanly());
}

/// A layout, and what types a full stop, a comma and Q in it, as X keycodes.
struct KeyboardLayout {
    const char* name;
    std::string period;
    std::string comma;
    std::string quit;
};

class PreviewKeyboard : public PreviewWindow, public testing::WithParamInterface<KeyboardLayout> {};

TEST_P(PreviewKeyboard, StepsAndQuits) {
    const auto& [name, period, comma, quit] = GetParam();
    open_scene(disc_scene(R"("velocity": [10, 0, 0],)"));
    run_on_desktop(fmt::format("setxkbmap {}", name));
    xdotool(fmt::format("key {0} {0} {0}", period));
    EXPECT_TRUE(disc_becomes({3, 0}, 2));
    xdotool("key " + comma);
    EXPECT_TRUE(disc_becomes({2, 0}, 2));
    xdotool("key " + quit);
    EXPECT_TRUE(quits_cleanly());
}

INSTANTIATE_TEST_SUITE_P(Layouts, PreviewKeyboard,
                         testing::Values(KeyboardLayout{"fr", "50+59", "58", "38"},
                                         KeyboardLayout{"us -variant dvorak", "26", "25", "53"},
                                         KeyboardLayout{"ru", "61", "50+61", "24"},
                                         KeyboardLayout{"gr", "60", "59", "24"}),
                         [](const auto& each) { return std::string(each.param.name, 2); });

TEST_F(PreviewWindow, ArrowsAndWPushTheRunningParticles) {
    open_scene(disc_scene(R"("drag": 1,)",
                          R"("forces": [{ "type": "wind", "gust": { "velocity": [2, 0, 0], "period": 4 } }],)"));
    // With a drag of 1, a constant acceleration a moves it by a × (t - 1 + exp(-t)).
    const double displacement = 1 + std::exp(-2.0);
    xdotool("key Down Down Down Down Right Right Right Right");
    step(20);
    EXPECT_TRUE(disc_becomes({displacement, -2 * displacement}, 2));
    EXPECT_TRUE(title_becomes("s - Plume (paused) (live)"));

    xdotool("key Home Up Up Left Left Left Left Left Left");
    step(20);
    EXPECT_TRUE(disc_becomes({-1.5 * displacement, displacement}, 2));

    xdotool("key Home Right Right Right Right w w");
    step(20);
    EXPECT_TRUE(disc_becomes({displacement, 0}, 2)) << "the user's wind is back";
    xdotool("key Home Right Right Right Right w");
    step(20);
    // The integral of the gust, less the speed that the disc has gained.
    const double angular_frequency = M_PI / 2;
    EXPECT_TRUE(disc_becomes(
        {4 / angular_frequency - 2 * angular_frequency * displacement / (1 + angular_frequency * angular_frequency), 0},
        2));
}

TEST_F(PreviewWindow, TheMouseMovesTheViewAndCKeepsIt) {
    open_scene(disc_scene(R"("position": [0, 0, 4],)"));
    ASSERT_TRUE(disc_becomes({0, 0}, 2));
    drag(300, 300, 570, 300);  // half the height, which is 63 degrees
    EXPECT_TRUE(disc_becomes({4 * std::sin(0.35 * M_PI), 0}, 2));
    xdotool("key r");
    EXPECT_TRUE(disc_becomes({0, 0}, 2));
    xdotool("click --repeat 3 --delay 1 4");
    EXPECT_TRUE(disc_becomes({0, 0}, 2 / std::pow(0.88, 3)));
    xdotool("key r");
    drag(300, 300, 400, 260, 3);
    EXPECT_TRUE(disc_becomes({5, 2}, 2));

    xdotool("key c");
    ASSERT_TRUE(title_becomes("s* - Plume (paused)"));
    xdotool("key ctrl+s");
    ASSERT_TRUE(title_becomes("s - Plume (paused)"));
    EXPECT_THAT(contents_of("s.json"), HasSubstr(R"("position": [-5, -2, 50], "target": [-5, -2, 0],)"));
}

TEST_F(PreviewWindow, CAsksBeforeReplacingAnAnimatedCamera) {
    open_scene(replace_first(disc_scene(), "[0, 0, 50]", R"({"keys": [[0, [0, 0, 50]], [9, [0, 0, 60]]]})"));
    drag(300, 300, 400, 300, 3);
    xdotool("key c Return Escape");
    drag(300, 300, 300, 200, 3);
    ASSERT_TRUE(disc_becomes({5, 5}, 2));
    EXPECT_TRUE(title_becomes("s - Plume (paused)"));

    xdotool("key c r");
    ASSERT_TRUE(title_becomes("s* - Plume (paused)"));
    xdotool("key ctrl+s");
    ASSERT_TRUE(title_becomes("s - Plume (paused)"));
    EXPECT_THAT(contents_of("s.json"), HasSubstr(R"("position": [-5, -5, 50],)"));
}

TEST_F(PreviewWindow, FGAndRChangeFlakesAndSnow) {
    open_scene(R"({
      "duration": 60, "warmup": 2, "steps_per_second": 20, "output": { "size": [960, 540] }, "world": { "ground": {} },
      "camera": { "position": [0, 2, 4], "target": [0, 0.3, 0] },
      "colliders": [{ "type": "plane", "visible": false }], "snow": { "size": 3, "cells": 32, "flake_volume": 0.002 },
      "emitters": [{ "position": [0, 1, 0], "shape": { "type": "box", "size": [2, 0, 2] }, "rate": 200, "velocity": [0, -1, 0],
                     "response": { "type": "kill" }, "draw": { "texture": "flake" } }]
    })");
    const Image flakes = rendered(0);
    ASSERT_TRUE(eventually_shows(flakes));
    xdotool("key f");
    EXPECT_TRUE(eventually_shows(rendered(0, R"(--set 'emitters[0].draw={"type": "point", "pixels": 2.25}')")));
    xdotool("key f");
    EXPECT_TRUE(eventually_shows(flakes));

    const Image bare = rendered(0, "--set 'snow.affects=[]'");
    ASSERT_FALSE(rows_match(bare, flakes));
    xdotool("key g");
    EXPECT_TRUE(eventually_shows(bare));
    xdotool("key g");
    EXPECT_TRUE(eventually_shows(flakes));
    xdotool("key r");
    EXPECT_TRUE(eventually_shows(bare));
    xdotool("key Home");
    EXPECT_TRUE(eventually_shows(flakes));
}

TEST_F(PreviewWindow, ASliderEditsAndSaveChangesOnlyThatValue) {
    const std::string text = disc_scene(R"("alpha": 0.5,)");
    open_scene(text, true);
    find("disc alpha");
    drag(first_match_x, first_match_y, first_match_x + 140, first_match_y);
    ASSERT_TRUE(title_becomes("s* - Plume (paused)"));
    xdotool("key ctrl+z");
    EXPECT_TRUE(title_becomes("s - Plume (paused)"));
    xdotool("key ctrl+shift+z");
    EXPECT_TRUE(title_becomes("s* - Plume (paused)"));

    find("disc size");
    click(first_match_x, first_match_y);
    enter("3.25");
    xdotool("key Tab");
    EXPECT_TRUE(disc_becomes({0, 0}, 3.25));
    EXPECT_EQ(contents_of("s.json"), text);
    xdotool("key ctrl+s");
    ASSERT_TRUE(title_becomes("s - Plume (paused)"));
    EXPECT_EQ(contents_of("s.json"), replace_first(replace_first(text, "0.5", "1"), "2.0", "3.25"));
    EXPECT_THAT(files_in(), testing::ElementsAre("s.json", "x"));
    xdotool("key q");
    EXPECT_TRUE(quits_cleanly());
}

TEST_F(PreviewWindow, AKeyOfACurveIsDragged) {
    const std::string text = disc_scene(R"("alpha": { "keys": [[0, 1], [0.5, 0], [1, 1]] },)");
    open_scene(text, true);
    find("disc alpha");
    click(first_match_x, first_match_y);
    const int floor_y = first_match_y + 125;
    drag(794, floor_y, 794, floor_y - 110);
    ASSERT_TRUE(title_becomes("s* - Plume (paused)"));
    xdotool("key ctrl+s");
    ASSERT_TRUE(title_becomes("s - Plume (paused)"));
    EXPECT_EQ(contents_of("s.json"), replace_first(text, "[0.5, 0]", "[0.5, 1]"));
}

TEST_F(PreviewWindow, AnEmitterIsMutedRemovedAndBroughtBack) {
    constexpr int header_y = 123;
    constexpr int mute_x = 887;
    constexpr int remove_x = 935;
    open_scene(disc_scene(), true);
    click(mute_x, header_y);
    xdotool("key Tab");
    EXPECT_TRUE(disc_becomes({0, 0}, 0));
    EXPECT_TRUE(title_becomes("s - Plume (paused)")) << "a mute is no edit";
    xdotool("key Tab");
    click(mute_x, header_y);
    click(remove_x, header_y);
    EXPECT_TRUE(title_becomes("s* - Plume (paused) (live)"));
    xdotool("key ctrl+z Home Tab");
    EXPECT_TRUE(disc_becomes({0, 0}, 2));
}

TEST_F(PreviewWindow, OverlaysToggle) {
    open_scene(disc_scene("", R"("colliders": [{ "type": "sphere", "radius": 5, "visible": false }],
      "forces": [{ "type": "air", "size": [9, 9, 9], "cell": 1 }, { "type": "vortex", "radius": 3 }],
      "models": [{ "name": "dancer", "file": "builtin:dancer" }],)"));
    const Image plain = rendered(0);
    for (const std::string key : {"1", "2", "3", "4", "6", "7", "8", "9", "5"}) {
        ASSERT_TRUE(eventually_shows(plain));
        xdotool("key " + key);
        EXPECT_TRUE(eventually([&] { return !rows_match(capture_window(), plain); })) << key;
        xdotool("key " + key);
    }
}

TEST_F(PreviewWindow, TheTimelineScrubsBothWays) {
    open_scene(disc_scene(R"("velocity": [0.2, 0, 0],)"), true);
    const int track_y = window_size.height - 36;
    drag(400, track_y, 900, track_y);
    xdotool("key Tab");
    EXPECT_TRUE(disc_becomes({0.2 * 59.9, 0}, 2));
    xdotool("key Tab");
    drag(500, track_y, 20, track_y);
    xdotool("key Tab");
    EXPECT_TRUE(disc_becomes({0, 0}, 2));
}

TEST_F(PreviewWindow, AReloadKeepsTheTimeAndTheViewAndSurvivesAnError) {
    const std::string text = disc_scene(R"("velocity": [1, 0, 0],)");
    open_scene(text);
    step(20);
    drag(300, 300, 300, 360, 3);
    ASSERT_TRUE(disc_becomes({2, -3}, 2));
    save_by_renaming(replace_first(replace_first(text, "#00ff00", "#0000ff"), "[1, 0, 0]", "[2, 0, 0]"));
    EXPECT_TRUE(disc_becomes({4, -3}, 2, 2));

    save("s.json", "{ oops");
    EXPECT_TRUE(title_becomes("s - Plume (paused) (error)"));
    step(5);
    EXPECT_TRUE(disc_becomes({5, -3}, 2, 2));
    save("s.json", text);
    EXPECT_TRUE(disc_becomes({2.5, -3}, 2));
    EXPECT_TRUE(title_becomes("s - Plume (paused)"));
}

TEST_F(PreviewWindow, AsksBeforeOverwritingOrQuitting) {
    open_scene(disc_scene());
    drag(300, 300, 400, 300, 3);
    xdotool("key c");
    ASSERT_TRUE(title_becomes("s* - Plume (paused)"));
    const std::string external_text = disc_scene(R"("drag": 7,)");
    save_by_renaming(external_text);

    // Input is handled in order, so once the disc has moved, the earlier keys have been handled.
    xdotool("key ctrl+s Return Escape q Escape");
    drag(300, 300, 300, 200, 3);
    ASSERT_TRUE(disc_becomes({5, 5}, 2));
    EXPECT_EQ(contents_of("s.json"), external_text);

    xdotool("key q Return o");
    EXPECT_TRUE(quits_cleanly());
    EXPECT_EQ(contents_of("s.json"),
              replace_first(disc_scene(), R"([0, 0, 50], "target": [0,)", R"([-5, 0, 50], "target": [-5,)"));
}

TEST_F(PreviewWindow, RendersTheEditedScene) {
    open_scene(disc_scene());
    drag(300, 300, 400, 300, 3);
    xdotool("key c ctrl+r");
    enter("out/still.png");
    ASSERT_TRUE(eventually([] { return std::filesystem::exists("out/still.png"); }));
    EXPECT_NEAR(measure_blob({window_size, decode_with_ffmpeg("out/still.png", "rgba")}, 1).center.x, 5, 0.01);
    xdotool("key q d");
    EXPECT_TRUE(quits_cleanly());
    EXPECT_EQ(contents_of("s.json"), disc_scene());
}

TEST_F(PreviewWindow, ThePanelsFollowTheDesktopsScale) {
    run_on_desktop("xprop -root -format RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 192'");
    save("s.json", disc_scene());
    open("s.json", screen_size);
    xdotool("key p");
    find("disc size");
    // The image fills what the 372-point inspector leaves, between bars 40 and 80 points high.
    const double zoom = (screen_size.width - 2 * 372.0) / window_size.width;
    EXPECT_TRUE(disc_becomes(Vec2(-372, 80 - 40) / pixels_per_metre, 2 * zoom));
    click(2 * first_match_x, 2 * first_match_y);
    enter("1");
    xdotool("key Tab");
    EXPECT_TRUE(disc_becomes({0, 0}, 2));
}

using PreviewCommand = InEmptyFolder;

TEST_F(PreviewCommand, WithoutADisplayPointsToRender) {
    const std::string output = shell_output(
        fmt::format("env -u DISPLAY -u WAYLAND_DISPLAY '{}' preview campfire 2>&1; echo $?", PLUME_PROGRAM));
    EXPECT_THAT(output, HasSubstr("`plume render`"));
    EXPECT_THAT(output, testing::EndsWith("\n1\n"));
}

}  // namespace
}  // namespace plume::preview
