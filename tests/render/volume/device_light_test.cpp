/// Volumes that compute shaders light, against those that the CPU lights and the same GL then marches.

#include "render/linear_frame.h"
#include "support/vdb_files.h"

namespace plume {
namespace {

/// A lumpy ball with a small one beyond some empty bricks: as grey smoke, in colours, and burning.
constexpr const char* write_volumes = R"(
x, y, z = np.mgrid[0:64, 0:64, 0:40].astype("f")
def ball(cx, cy, cz, radius):
    away = np.sqrt((x - cx)**2 + (y - cy)**2 + (z - cz)**2) + 2 * np.sin(0.5 * x) * np.sin(0.4 * y + 0.3 * z)
    return np.clip((radius - away) / 2, 0, 1)
def placed(name, values):
    return grid(name, values, (-22, -20, -20), 0.05)
density = placed("density", 4 * ball(22, 20, 20, 16) + 9 * ball(52, 55, 24, 6))
vdb.write("smoke.vdb", [density])
vdb.write("colors.vdb", [density, placed("color", np.stack([x / 64, y / 64, 1 - x / 64], -1))])
vdb.write("fire.vdb", [density, placed("temperature", 1500 * ball(12, 14, 26, 7)), placed("flame", 0.6 * ball(12, 14, 26, 6))])
)";

struct LightCase {
    const char* name;
    const char* props;
    const char* lights;
    const char* emitters = "";
};

std::ostream& operator<<(std::ostream& stream, const LightCase& shot) {
    return stream << shot.name;
}

Scene scene_of(const LightCase& shot) {
    return parse_scene(fmt::format(
        R"({{"output": {{"size": [120, 90]}}, "post": {{"dither": false}}, "camera": {{"position": [1, 2.5, 6], "target": [0.3, 0.5, 0]}},
        "world": {{"ground": {{"height": -1.2}}, "props": [{}], "lights": {{{}}}}}, "emitters": [{}]}})",
        shot.props, shot.lights, shot.emitters));
}

class DeviceLight : public WithVdbFiles, public testing::WithParamInterface<LightCase> {};

TEST_P(DeviceLight, IsTheCpus) {
    run_openvdb(write_volumes);
    const Scene scene = scene_of(GetParam());
    const Image expected = render(scene, RasterizerKind::gl33, 9, 2);
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::gl, 9, 2), expected), 0.2);

    Scene unshadowed = scene;
    unshadowed.world.lights.smoke.shadow_density = 0.5;
    EXPECT_GT(rms_difference(render(unshadowed, RasterizerKind::gl33, 10), expected), 0.9) << "the sweeps hardly show";
}

constexpr const char* smoke = R"({"type": "volume", "file": "smoke.vdb"})";
constexpr const char* skewed_smoke =
    R"({"type": "volume", "file": "colors.vdb", "rotation": [70, 20, 40], "scale": [0.8, 1.2, 1]})";

const std::vector<LightCase> light_cases{
    {"SunAlongY", smoke, R"("sun": {"direction": [0.8, 1, 0.1], "intensity": 2}, "sky": [0, 0, 0])"},
    {"SunAlongX", smoke, R"("sun": {"direction": [-1, 0.4, 0.3], "intensity": 2}, "sky": [0, 0, 0])"},
    {"SunAlongZ", skewed_smoke, R"("sun": {"direction": [0.2, 0.9, -0.6], "intensity": 2}, "sky": [0, 0, 0])"},
    {"Sky", smoke, R"("sun": {"intensity": 0}, "sky": [1, 1, 1])"},
    {"SkyOnASkewedGrid", skewed_smoke, R"("sun": {"intensity": 0}, "sky": [1, 1, 1])"},
    {"LampsInsideAndOutside", skewed_smoke,
     R"("sun": {"intensity": 0}, "sky": [0, 0, 0], "points": [{"position": [0, 0, 0], "intensity": 0.5},
        {"position": [-3, 0, 1], "intensity": 4}, {"position": [3, 4, 0], "intensity": 9}, {"position": [0, -1, 2]},
        {"position": [0, 2, -2], "intensity": 2}, {"position": [40, 0, 40], "intensity": 900}])"},
    {"FireInItsOwnSmokeAndAnother",
     R"({"type": "volume", "file": "fire.vdb", "brightness": 4}, {"type": "volume", "file": "smoke.vdb", "position": [-2, 0, 0.5], "scale": 0.7})",
     R"("sun": {"intensity": 0}, "sky": [0.01, 0.01, 0.01], "fire": 8)"},
    {"StillAndMovingSolids",
     R"({"type": "volume", "file": "smoke.vdb"}, {"type": "box", "center": [-0.5, 1.2, 0.5], "size": [0.6, 0.1, 2]},
        {"type": "box", "center": [0, 1.2, 0.5], "size": [0.4, 0.1, 2], "motion": {"offset": {"keys": [[0.3, [-1, 0, 0]], [0.34, [0.5, 0, 0]]]}}})",
     R"("sun": {"direction": [0, 1, 0.3], "intensity": 2})"},
    {"ParticlesAndAVolumeOutOfView",
     R"({"type": "volume", "file": "smoke.vdb", "position": [0.7, 7, 2], "scale": 0.5}, {"type": "volume", "file": "smoke.vdb"})",
     R"("sun": {"direction": [0, 1, 0.3], "intensity": 2})",
     R"({"name": "above", "bursts": [{"count": 300}], "position": [-0.5, 1.6, 0.6], "shape": {"type": "sphere", "radius": 0.3}, "size": 0.2, "draw": {"lit": true}},
        {"name": "below", "bursts": [{"count": 300}], "position": [0, -1, 0], "shape": {"type": "box", "size": [3, 0.1, 2]}, "size": 0.2, "draw": {"lit": true}})"},
};

INSTANTIATE_TEST_SUITE_P(Compute, DeviceLight, testing::ValuesIn(light_cases), testing::PrintToStringParamName());

using DeviceLightAlone = WithVdbFiles;

TEST_F(DeviceLightAlone, FollowsBeerLambertFromVolumeToGround) {
    run_openvdb(R"(vdb.write("slab.vdb", [grid("density", np.full((32, 8, 16), 0.1), (-16, 16, -8))]))");
    const Scene scene = top_down_scene(R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0},
        "props": [{"type": "volume", "file": "slab.vdb", "position": [20, 0, 0]}],
        "lights": {"sun": {"direction": [1, 1, 0], "intensity": 1}, "sky": [0, 0, 0], "smoke": {"multiple": 0}}})");
    const LinearFrame frame(scene, RasterizerKind::gl);
    // The ray from the ground to the sun crosses the slab's height of 8 m, and not its sides.
    EXPECT_NEAR(std::log(frame.at(32, 32).r / frame.at(32, 2).r), -0.1 * 8 * std::sqrt(2.0), 0.01);
}

TEST_F(DeviceLightAlone, UsesNothingOfAnEarlierFrame) {
    const Scene scene =
        parse_scene(R"({"output": {"size": [64, 64]}, "camera": {"position": [0, 0, 4], "target": [0, 0, 0]},
        "world": {"lights": {"points": [{"position": [1, 0, 1]}]}},
        "forces": [{"type": "air", "center": [0, 0, 0], "size": [2, 3, 2], "cell": 0.125, "volume": {},
                    "sources": [{"position": [0, -1, 0], "radius": 0.3, "fuel": 1, "smoke": 2}]}]})");
    const Image alone = render(scene, RasterizerKind::gl, 12);
    EXPECT_GT(total_red(alone), 10);
    EXPECT_TRUE(render(scene, RasterizerKind::gl, 8, 5).rgba == alone.rgba);
}

}  // namespace
}  // namespace plume
