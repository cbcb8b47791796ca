/// Small files that would expand to far too much, against the limits in docs/reference/limits.md.

#include <fmt/core.h>

#include "core/strings.h"
#include "support/files.h"
#include "support/gltf_builder.h"
#include "support/scenes.h"

namespace plume {
namespace {

class InputLimits : public InEmptyFolder {
protected:
    /// `count` items with commas between them. A # in `item` stands for its index.
    static std::string repeated(const std::string& item, int count) {
        std::string list;
        for (int index = 0; index < count; ++index)
            list += (index > 0 ? "," : "") + replace_all(item, "#", std::to_string(index));
        return list;
    }

    /// Accessor 1 is a million vectors and accessor 2 a million scalars, with no data.
    static void save_gltf(const std::string& members) {
        GltfBuilder gltf(members);
        gltf.add("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
        for (const char* type : {"VEC3", "SCALAR"})
            gltf.json["accessors"].push_back({{"componentType", 5126}, {"count", 1'000'000}, {"type", type}});
        gltf.save("a.gltf");
    }

    static std::string model_error(const std::string& members) {
        save_gltf(members);
        return only_error_in(R"({"models": [{"name": "m", "file": "a.gltf"}]})");
    }

    /// Parameters p0 to p`count`, each a list of `width` times the one before.
    static std::string chained_parameters(int count, int width) {
        std::string text = R"({"parameters": {"p0": {"default": 1})";
        for (int index = 1; index <= count; ++index)
            text += fmt::format(R"(, "p{}": {{"default": [{}]}})", index,
                                repeated(fmt::format("\"=p{}\"", index - 1), width));
        return text + "}}";
    }
};

TEST_F(InputLimits, AGltfIsMeasuredBeforeItIsRead) {
    const std::string triangle = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])";
    const std::string instanced =
        triangle + R"(, "nodes": [)" +
        repeated(R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})", 100) +
        "]";
    const std::string morphed =
        R"("meshes": [{"weights": [1], "primitives": [{"attributes": {"POSITION": 1}, "targets": [)" +
        repeated(R"({"POSITION": 1})", 100) + "]}]}]";
    const std::string animated =
        R"("nodes": [{}], "animations": [{"samplers": [{"input": 2, "output": 1}], "channels": [)" +
        repeated(R"({"sampler": 0, "target": {"node": 0, "path": "scale"}})", 100) + "]}]";
    for (const std::string& members : {instanced, morphed, animated})
        EXPECT_THAT(model_error(members), HasSubstr("expands to over 200 million numbers"));
    for (const std::string& members : {instanced, morphed}) {
        save_gltf(members);
        EXPECT_THAT(only_error_in(R"({"colliders": [{"type": "mesh", "file": "a.gltf"}]})"),
                    HasSubstr("expands to over"));
    }
}

TEST_F(InputLimits, AGltfsListsAndDepthAreBounded) {
    std::string chain;
    for (int node = 1; node <= 1000; ++node) chain += fmt::format(R"({{"children": [{}]}},)", node);
    EXPECT_THAT(model_error(R"("nodes": [)" + chain + "{}]"), HasSubstr("nested more than 1000 deep"));
    EXPECT_THAT(model_error(R"("images": [)" + repeated("{}", 10'001) + "]"), HasSubstr("10001 images"));
    save("a.gltf", std::string(5'000'001, '['));
    EXPECT_THAT(only_error_in(R"({"models": [{"name": "m", "file": "a.gltf"}]})"), HasSubstr("over 5 million values"));
}

TEST_F(InputLimits, ParametersCannotMultiplyWithoutEnd) {
    // A long string counts as many values, and is far quicker to copy.
    const std::string laughs =
        replace_all(chained_parameters(12, 10), ": 1}", ": \"" + std::string(100'000, 'a') + "\"}");
    EXPECT_THAT(only_error_in(laughs), AllOf(StartsWith("s.json:1:"), HasSubstr("over 4 million values")));
    EXPECT_THAT(errors_in(chained_parameters(32, 1)), IsEmpty());
    EXPECT_THAT(only_error_in(chained_parameters(33, 1)), HasSubstr("more than 32 deep"));
}

TEST_F(InputLimits, CopiesOfAnEffectShareOneBudget) {
    save("part.json", R"({"parameters": {"a": {"default": null}}})");
    const auto copies = [](const std::string& members) {
        return R"({"effects": [{"name": "a", "use": "part.json", "count": 1000)" + members + "}]}";
    };
    EXPECT_THAT(errors_in(copies("")), IsEmpty());
    EXPECT_THAT(only_error_in(copies(R"(, "with": {"a": [)" + repeated("0", 5000) + "]}")),
                HasSubstr("over 4 million values"));
    EXPECT_THAT(only_error_in(copies(R"(, "set": {)" + repeated(R"("a#": 1)", 257) + "}")),
                HasSubstr("more than 256 entries"));
    save("part.json", R"({"models": [)" + repeated(R"({"name": "m#", "file": "builtin:runner"})", 1000) + "]}");
    EXPECT_THAT(only_error_in(copies("")), HasSubstr("over 4096 emitters"));
}

TEST_F(InputLimits, EqualTextsShareTheirTexels) {
    // More than the cache between loads keeps.
    const std::string texts = repeated(R"({"rate": 1, "shape": {"type": "text", "text": "#"}})", 5);
    const Scene scene = load_text(R"({"emitters": [)" + texts + "," + texts + "]}").scene;
    const auto texels_of = [&](size_t index) {
        return std::get<TextShape>(scene.emitters.at(index).emitter.shape).texels;
    };
    EXPECT_EQ(texels_of(0), texels_of(5));
    EXPECT_NE(texels_of(0), texels_of(1));
}

TEST_F(InputLimits, AFontWithHugeGlyphsIsRefused) {
    std::string font = contents_of(PLUME_SOURCE_DIR "/tests/scene/released/glyphs.ttf");
    const size_t offset_at = font.find("head") + 10;
    const size_t head = 256 * static_cast<uint8_t>(font[offset_at]) + static_cast<uint8_t>(font[offset_at + 1]);
    save("a.ttf", font.replace(head + 18, 2, {0, 16}));  // unitsPerEm
    const std::string text = replace_all(repeated("Ab", 500) + repeated("\\nc", 400), ",", "");
    EXPECT_THAT(only_error_in(with_emitter(R"("shape": {"type": "text", "font": "a.ttf", "text": ")" + text + "\"}")),
                HasSubstr("too large to draw"));
}

TEST_F(InputLimits, APicturesHeaderIsNotTrusted) {
    using namespace std::string_literals;
    const std::vector<std::array<std::string, 3>> cases{
        {"a.hdr", "#?RADIANCE\n\n-Y 8192 +X 8192\nabcd", "cut short"},
        {"a.hdr", "#?RADIANCE\n\n-Y 1 +X 8193\n", "8192 pixels at most"},
        {"a.exr", "\x76\x2f\x31\x01\2\0\0\0a\0string\0\xff\xff\xff\x7f"s, "cut short"},
        {"a.y4m", "YUV4MPEG2 W9000 H9000 F1:1\nFRAME\n", "it is 9000x9000"}};
    for (const auto& [file, bytes, cause] : cases) {
        save(file, bytes);
        EXPECT_THAT(only_error_in(R"({"world": {"plate": {"file": ")" + file + "\"}}}"), HasSubstr(cause));
    }
}

}  // namespace
}  // namespace plume
