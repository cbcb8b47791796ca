/// The compute shaders, against the CPU's splats and its sort.

#include <cstring>
#include <numeric>
#include <random>

#include "render/render_helpers.h"
#include "render/splats/gpu_sort.h"

namespace plume {
namespace {

TEST(GpuSort, IsAStableSortOfTheRowsInReverse) {
    const gl::Context context;
    GpuSort sorter;
    std::mt19937 random(1);
    for (const size_t count : {1, 255, 4096, 4097, 70001}) {
        std::vector<uint32_t> keys(count);
        for (uint32_t& key : keys) key = random() % 3 == 0 ? random() : random() % 5 * 0x01010101U;
        gl::StreamBuffer stream;
        std::memcpy(stream.map(4 * count).data(), keys.data(), 4 * count);
        gl::Buffer buffer;
        buffer.resize(4 * count);
        buffer.copy_from(stream.unmap(), 0, 0, 4 * count);

        std::vector<uint32_t> rows(count), expected(count);
        sorter.sort(buffer, count).download(std::as_writable_bytes(std::span(rows)));
        std::iota(expected.rbegin(), expected.rend(), 0);
        std::ranges::stable_sort(expected, {}, [&](uint32_t row) { return keys[row]; });
        EXPECT_TRUE(rows == expected) << count;
    }
}

struct LookCase {
    const char* name;
    const char* look;
    const char* camera = R"("fov": 40)";
};

void PrintTo(const LookCase& look, std::ostream* out) {
    *out << look.name;
}

class DeviceLook : public testing::TestWithParam<LookCase> {};

/// Between two other emitters, so that its rows are not the first.
TEST_P(DeviceLook, LooksAsTheCpuDrawsIt) {
    const char* const lines =
        R"("bursts": [{"count": 3}], "size": 0.02, "velocity": {"spread": 180, "speed": 3}, "draw": {"type": "line"})";
    const Scene scene = parse_scene(fmt::format(
        R"({{"output": {{"size": [150, 100], "detail": 2}}, "camera": {{"position": [0, 1, 5], "target": [0, 0, 0], {0}}},
            "world": {{"haze": {{"distance": 30}}, "lights": {{"points": [{{"position": [1, 1, 1], "intensity": 2}}]}}}},
            "forces": [{{"type": "wind", "velocity": [2, 0, 1]}}],
            "emitters": [{{"name": "before", {2}}},
                {{"name": "own", "rate": 500, "life": {{"min": 0.3, "max": 1}}, "velocity": {{"spread": 180, "speed": {{"min": 1, "max": 6}}}}, {1}}},
                {{"name": "after", {2}}}]}})",
        GetParam().camera, GetParam().look, lines));
    const Image expected = render(scene, RasterizerKind::cpu, 13);
    EXPECT_GT(rms_difference(expected, render(scene, RasterizerKind::cpu, 0)), 5);
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::gl, 13), expected), 0.4);
}

const std::array look_cases{
    LookCase{"Curves", R"("size": {"over": "life", "keys": [[0, 0.1], [0.4, 0.5], [1, 0.2]], "interpolate": "smooth"},
        "alpha": {"over": "speed", "keys": [[1, 0.1], [6, 0.9]]}, "color": {"over": "x", "keys": [[-1, "#ff0000"], [1, "#0080ff"]]})"},
    LookCase{
        "RangesAndPicks",
        R"("size": {"min": 0.1, "max": 0.4}, "alpha": {"over": "time", "keys": [[0, 0], [1, 1]]}, "color": {"pick": ["#ff0000", "#00ff00", "#0000ff"]})"},
    LookCase{
        "Flame",
        R"("size": 0.3, "temperature": {"min": 1200, "max": 2200}, "flame_color": "#40a0ff", "draw": {"blend": "add"})"},
    LookCase{
        "Smoke",
        R"("size": 0.3, "alpha": 0.4, "draw": {"texture": "puff", "lit": true, "overlap": 3, "angle": {"min": 0, "max": 360}, "spin": 90})"},
    LookCase{"Unshadowed",
             R"("size": 0.2, "draw": {"texture": "square", "lit": true, "shadows": false, "stretch": 3})"},
    LookCase{"Points", R"("draw": {"type": "point", "pixels": {"min": 1, "max": 9}})"},
    LookCase{"MotionBlur", R"("size": {"min": 0.02, "max": 0.3})",
             R"("shutter": 360, "orbit": {"period": 3}, "near_fade": 4)"},
    LookCase{"BlurredImages", R"("size": 0.3, "draw": {"texture": "puff"})", R"("shutter": 180, "ortho_height": 5)"},
    LookCase{"DefocusedSoft", R"("size": {"min": 0.02, "max": 0.4})", R"("aperture": 0.5)"},
    LookCase{"DefocusedImages", R"("size": {"min": 0.05, "max": 0.5}, "draw": {"texture": "puff"})",
             R"("aperture": 0.5, "shutter": 90)"},
    LookCase{"Cards", R"("size": 0.2, "draw": {"texture": "puff", "tumble": 200, "lit": true})", R"("shutter": 90)"},
    LookCase{"SwayingSprites", R"("size": 0.1, "sway": {"flex": 0.5})", R"("shutter": 180)"},
    LookCase{"ShadowedPoints", R"("size": 0.4, "draw": {"type": "point", "pixels": 5, "lit": true})"},
    LookCase{
        "Lines",
        R"("size": 0.05, "draw": {"type": "line", "length": 0.1, "tint": {"over": "life", "keys": [[0, "#ff0000"], [1, "#ffffff"]]}})",
        R"("shutter": 180, "orbit": {"period": 3})"},
    LookCase{"DefocusedLines", R"("size": 0.08, "draw": {"type": "line", "length": 0.1})", R"("aperture": 0.5)"},
    LookCase{"Stems", R"("size": 0.05, "draw": {"type": "trail", "lit": true, "mottle": 0.5})"},
    LookCase{"SwayingBlades",
             R"("size": 0.05, "sway": {"flex": 0.3}, "draw": {"type": "trail", "lit": true, "section": "flat"})",
             R"("shutter": 180)"},
    LookCase{
        "Streaks",
        R"("size": 0.03, "temperature": {"over": "life", "keys": [[0, 2500], [1, 1200]]}, "draw": {"type": "streak"})",
        R"("shutter": 180, "orbit": {"period": 3})"},
};

INSTANTIATE_TEST_SUITE_P(Compute, DeviceLook, testing::ValuesIn(look_cases),
                         [](const auto& each) { return each.param.name; });

/// The smoke shades itself, the ground and the blurred world; a slab shades it; and it spans several cascades.
TEST(DeviceSmoke, IsLitAsTheCpuLightsIt) {
    for (const char* sun : {"[0.3, 1, 0.2]", "[-1, 0.2, 0.1]", "[0.1, 0.2, 1]"}) {
        const auto scene_with = [&](bool shadows) {
            return parse_scene(fmt::format(
                R"({{"output": {{"size": [150, 100]}}, "camera": {{"position": [0, 2, 6], "target": [0, 1, 0], "aperture": 0.01}},
                "world": {{"ground": {{}}, "props": [{{"type": "box", "center": [0.8, 2.4, 0], "size": [1, 0.1, 1]}}],
                          "lights": {{"sun": {{"direction": {}}}, "points": [{{"position": [-1, 1, 1]}}]}}}},
                "emitters": [{{"name": "smoke", "bursts": [{{"count": 3000}}], "position": [0, 1.2, -3], "size": {{"min": 0.1, "max": 0.6}}, "alpha": 0.3,
                               "shape": {{"type": "box", "size": [2, 1, 14]}}, "draw": {{"lit": true, "shadows": {}}}}},
                             {{"name": "fire", "bursts": [{{"count": 20}}], "position": [1, 0.3, 1], "size": 0.3, "temperature": 2000, "draw": {{"blend": "add"}}}}]}})",
                sun, shadows));
        };
        const Image expected = render(scene_with(true));
        EXPECT_GT(rms_difference(expected, render(scene_with(false))), 5) << sun;
        EXPECT_LT(rms_difference(render(scene_with(true), RasterizerKind::gl),
                                 render(scene_with(true), RasterizerKind::gl33)),
                  0.3)
            << sun;
    }
}

/// More than fit in one batch, or in a group's shared memory at once.
TEST(ComputeTiles, KeepTheDepthOrderOfACrowd) {
    const Scene scene = ortho_scene(
        R"("emitters": [{"bursts": [{"count": 40000}], "shape": {"type": "box", "size": [20, 20, 20]}, "size": 3, "alpha": 0.2,
        "color": {"over": "z", "keys": [[-10, "#ff0000"], [10, "#0000ff"]]}}])");
    const Image image = render(scene, RasterizerKind::gl);
    EXPECT_GT(levels_at(image, 32, 32).b, 240);
    EXPECT_LT(rms_difference(image, render(scene)), 0.4);
}

}  // namespace
}  // namespace plume
