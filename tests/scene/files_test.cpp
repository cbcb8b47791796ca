#include "support/files.h"
#include "support/scenes.h"

namespace plume {
namespace {

class SceneFiles : public InEmptyFolder {
protected:
    /// Red, 4 by 2 pixels.
    static void save_image(const std::string& path) {
        shell_output("ffmpeg -nostdin -v error -f lavfi -i color=red:4x2,format=rgb24 -frames:v 1 " + path);
    }

    static std::string textured(const std::string& members) {
        return with_emitter(R"("rate": 1, "draw": {"texture": {)" + members + "}}");
    }

    static std::string load_error_of(const std::string& name) {
        return thrown_message<InputError>([&] { load_scene(find_scene(name)); });
    }
};

const TextureFile& texture_of(const Scene& scene) {
    return std::get<TextureFile>(std::get<Sprite>(scene.emitters.at(0).look.draw).texture);
}

TEST_F(SceneFiles, AnImagePathIsRelativeToTheFileThatNamesIt) {
    std::filesystem::create_directories("art/tex");
    save_image("art/tex/t.png");
    for (const std::string path : {"tex/t.png", R"(tex\\t.png)"}) {
        save("art/s.json", textured(R"("file": ")" + path + "\""));
        const LoadedScene loaded = load_scene(find_scene("art/s.json"));
        EXPECT_EQ(texture_of(loaded.scene).file.image->size, (Size{4, 2}));
        EXPECT_THAT(loaded.files, ElementsAre("art/tex/t.png", "art/s.json"));
    }
    save_image("here.png");
    const LoadOptions options{{Override::from_assignment("emitters[0].draw.texture.file=here.png")}};
    EXPECT_THAT(load_scene(find_scene("art/s.json"), options).files, ElementsAre("here.png", "art/s.json"));
}

TEST_F(SceneFiles, AnImageErrorNamesTheImageAndTheScene) {
    save("s.json", textured(R"("file": "gone.png")"));
    EXPECT_THAT(load_error_of("s.json"),
                AllOf(StartsWith("s.json:1:56: emitters[0].draw.texture.file: "), HasSubstr("gone.png")));
    save_image("t.png");
    save("s.json", textured(R"("file": "t.png", "columns": 3)"));
    EXPECT_THAT(load_error_of("s.json"), HasSubstr("texture.columns: 3 does not divide"));
}

TEST_F(SceneFiles, AFileThatCannotBeASceneIsNamed) {
    save("mine.json", "{}");
    std::filesystem::create_directory("folder");
    save("huge.json", std::string(size_t{17} << 20U, ' '));
    EXPECT_THAT(load_error_of("gone.json"), StartsWith("gone.json: there is no such file"));
    EXPECT_THAT(load_error_of("mine"), HasSubstr("did you mean \"mine.json\"?"));
    EXPECT_THAT(load_error_of("folder"), StartsWith("folder: is a folder"));
    EXPECT_THAT(load_error_of("huge.json"), "huge.json: cannot be read: it is larger than 16 MiB");
}

TEST_F(SceneFiles, AFileHidesABundledSceneAndAFolderDoesNot) {
    ASSERT_FALSE(bundled_scenes().empty());
    const SceneSource bundled = bundled_scenes().front();
    std::filesystem::create_directory(bundled.name);
    EXPECT_EQ(find_scene(bundled.name).bytes, bundled.bytes);
    std::filesystem::remove(bundled.name);
    save(bundled.name, "{}");
    EXPECT_EQ(find_scene(bundled.name).bytes, "{}");
}

TEST(BundledScenes, EachLoadsWithADescriptionAndNoWarning) {
    ASSERT_FALSE(bundled_scenes().empty());
    for (const SceneSource& source : bundled_scenes()) {
        const LoadedScene loaded = load_scene(source);
        EXPECT_THAT(loaded.warnings, IsEmpty());
        EXPECT_NE(loaded.scene.description, "") << source.name;
    }
}

}  // namespace
}  // namespace plume
