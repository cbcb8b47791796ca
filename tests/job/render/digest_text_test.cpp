#include "job/render/digest_text.h"

#include "job/render/scene_clip.h"
#include "support/scenes.h"

namespace plume {
namespace {

using testing::Not;

ClipInfo clip_of_loaded(const LoadedScene& loaded) {
    JobOptions options;
    options.asset_sources = loaded.asset_sources;
    return clip_of(loaded.scene, options);
}

// These digests are from release 0.2.0, which kept those of 0.1.0. If one changes, frames on disk cannot be resumed.
TEST(SceneDigest, IsThatOfTheFirstRelease) {
    EXPECT_EQ(clip_of_loaded(load_text("{}")).digest, "d4a9e761762d77f932c03f97f5677f14");

    const ClipInfo every_field =
        clip_of_loaded(load_scene(find_scene(PLUME_SOURCE_DIR "/tests/scene/released/version-1.json")));
    EXPECT_EQ(every_field.digest, "9c85f2d70e2ced03d69601ca348b607c");
    EXPECT_EQ(every_field.asset_digest, "2dafd811bb9a0a1e4e77bedbbb8c113f");

    const LoadedScene defaults = load_text(R"(
        {"camera": {"orbit": {}}, "snow": {},
         "world": {"sky": {"hills": {}}, "ground": {}, "haze": {}, "lights": {"points": [{"position": [0, 1, 0]}], "hearth": {}},
                   "props": [{"type": "plane"}, {"type": "box", "size": [1, 1, 1], "material": {"type": "glass"}}, {"type": "rock"},
                             {"type": "sphere", "radius": 1}, {"type": "tube", "path": [[0, 0, 0], [0, 1, 0]], "radius": 1}]},
         "forces": [{"type": "gravity"}, {"type": "wind", "gust": {}}, {"type": "diffusion"}, {"type": "pull"},
                    {"type": "turbulence", "keys": [{"height": 0, "level": 1}]}, {"type": "vortex"}, {"type": "attractor"},
                    {"type": "air", "sources": [{}, {"heat": 2, "radius": 0.5, "name": "warm"}]}],
         "colliders": [{"type": "plane", "response": {"type": "spring"}}, {"type": "box", "size": [1, 1, 1], "response": {"type": "bounce"}}],
         "emitters": [{"name": "a", "rate": 1, "temperature": 900, "flicker": {}, "velocity": {"speed": 1}, "sway": {}},
                      {"parent": {"name": "a"}, "draw": {"type": "point"}}, {"draw": {"type": "line"}, "bursts": [{"count": 1}]},
                      {"draw": {"type": "trail"}, "shape": {"type": "sphere", "radius": 1}}, {"draw": {"type": "none"}}]})");
    EXPECT_EQ(clip_of_loaded(defaults).digest, "184f99535421f4024e4868535d831dde");
}

TEST(SceneDigest, HasLaterFieldsOnlyWhereTheyDifferFromTheirDefaults) {
    const auto text_with = [](const Lines& assignments) {
        return digest_text(load_text(R"({"forces": [{"type": "air", "sources": [{"heat": 1}]}]})", assignments).scene);
    };
    EXPECT_THAT(text_with({}), AllOf(Not(HasSubstr("volume")), Not(HasSubstr("fuel"))));
    EXPECT_EQ(text_with({"forces[0].sources[0].fuel=0"}), text_with({}));
    EXPECT_THAT(text_with({R"(forces[0].volume={"soot": 1})"}), HasSubstr(R"("volume": {}})"));
    EXPECT_THAT(text_with({R"(forces[0].volume={"soot": 2, "afterglow": 3})", "forces[0].sources[0].fuel=1"}),
                AllOf(HasSubstr(R"("volume": {"afterglow": 3, "soot": 2})"), HasSubstr(R"("fuel": 1)")));
}

}  // namespace
}  // namespace plume
