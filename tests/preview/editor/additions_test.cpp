#include <fmt/core.h>

#include "preview/editor/additions.h"
#include "preview/editor/object_commands.h"
#include "preview/test_scenes.h"
#include "support/files.h"
#include "support/gltf_builder.h"

namespace plume::preview {
namespace {

using testing::HasSubstr;

class Additions : public InEmptyFolder {
protected:
    void SetUp() override {
        InEmptyFolder::SetUp();
        editor.emplace(Document(starter_scene(), {}), PlayerDevice{}, [] {});
    }

    const Scene& scene() const { return *editor->document.scene(); }

    std::optional<EditorState> editor;
};

TEST_F(Additions, EachEffectAndObjectIsSelectedDuplicatedAndRemoved) {
    const auto try_it = [&](std::string_view name) {
        ASSERT_TRUE(editor->selection) << name << ": " << editor->toast();
        const ObjectId added = *editor->selection;
        const std::string with_one = editor->document.text();
        duplicate_selection(*editor);
        EXPECT_EQ(editor->selection, (ObjectId{added.kind, 1})) << name;
        EXPECT_EQ(editor->document.edit_error(), "") << name;
        remove_object(*editor);
        EXPECT_EQ(editor->document.text(), with_one) << name;
        for (int step = 0; step < 3; ++step) editor->undo();
        EXPECT_EQ(editor->document.text(), starter_scene().bytes) << name;
    };
    for (const SceneSource& source : bundled_scenes()) {
        if (!source.name.starts_with(library_prefix)) continue;
        add_effect(*editor, source.name);
        try_it(source.name);
    }
    for (size_t index = 0; index < basic_object_names.size(); ++index) {
        add_basic_object(*editor, static_cast<BasicObject>(index));
        try_it(basic_object_names[index]);
    }
}

TEST_F(Additions, DuplicatingAMovedCopyRepeatsTheStepInOneUndoStep) {
    add_effect(*editor, "lib/torch");
    duplicate_selection(*editor);
    editor->document.draft().effects[1].motion.offset = Vec3(1, 0.5, -2);
    editor->commit_edit();
    duplicate_selection(*editor);
    duplicate_selection(*editor);
    EXPECT_EQ(scene().effects.at(2).motion.offset.min, Vec3(2, 0.5, -4));
    EXPECT_EQ(scene().effects.at(3).motion.offset.min, Vec3(3, 0.5, -6));
    EXPECT_THAT(editor->document.text(), HasSubstr("},\n              { \"name\": \"torch4\"")) << "one to a line";
    editor->undo();
    EXPECT_EQ(scene().effects.size(), 3U);
}

TEST_F(Additions, ATurnedCopyOfAWindIsDuplicatedAsItIs) {
    add_basic_object(*editor, BasicObject::wind);
    duplicate_selection(*editor);
    std::get<Wind>(editor->document.draft().forces[1].kind).velocity = Vec3(0, 0, 1);
    editor->commit_edit();
    duplicate_selection(*editor);
    EXPECT_EQ(std::get<Wind>(scene().forces.at(2).kind).velocity, Vec3(0, 0, 1));
}

TEST_F(Additions, AnEffectStandsOnTheGroundOfAScaledScene) {
    editor->document.draft().scale = 4;
    editor->commit_edit();
    add_effect(*editor, "lib/torch");
    const double scaled_height = editor->document.authored().effects.at(0).motion.offset.min.y;
    editor->undo();
    editor->undo();
    add_effect(*editor, "lib/torch");
    EXPECT_GT(scaled_height, 0);
    EXPECT_NEAR(scaled_height, scene().effects.at(0).motion.offset.min.y, 0.01);
}

TEST_F(Additions, DroppedFilesAreAddedAndCanBeSavedElsewhere) {
    const std::filesystem::path released = PLUME_SOURCE_DIR "/tests/scene/released";
    save("cloud.json", R"({"emitters": [{"bursts": [{"count": 50}], "size": 0.3}]})");
    shell_output(fmt::format("'{}' simulate cloud.json --time 0.1 -q -o cloud.vdb", PLUME_PROGRAM));
    save_turning_arm("arm.gltf");

    add_file(*editor, released / "roof.obj");
    add_file(*editor, released / "picture.png");
    ASSERT_EQ(editor->prompt, Prompt::image);
    for (const ImageUse use : {ImageUse::emitter, ImageUse::plate, ImageUse::sky})
        add_image(*editor, editor->dropped_image, use);
    EXPECT_TRUE(std::holds_alternative<ImageShape>(scene().emitters.at(0).emitter.shape));
    EXPECT_TRUE(scene().world.plate && scene().world.panorama_light());
    add_effect(*editor, "lib/candle");
    std::filesystem::create_directory("elsewhere");
    Document({"s", editor->document.text(), {}}, {}).save_as("elsewhere/s.json");
    EXPECT_EQ(contents_of("elsewhere/s.json"), editor->document.text());

    add_file(*editor, std::filesystem::absolute("arm.gltf"));
    EXPECT_EQ(editor->selection, ObjectId{ObjectKind::model});
    add_file(*editor, std::filesystem::absolute("cloud.vdb"));
    EXPECT_THAT(editor->document.text(), HasSubstr(R"("type": "model", "node": "arm")"));
    EXPECT_THAT(editor->document.text(), HasSubstr(R"("type": "volume", "file": "cloud.vdb")"));
}

TEST_F(Additions, AFileThatCannotBeReadChangesNothing) {
    for (const char* name : {"broken.glb", "broken.vdb", "broken.json", "broken.svg", "notes.txt", "\xff.obj"}) {
        save(name, "oops");
        editor->show_toast("");
        add_file(*editor, name);
        EXPECT_THAT(editor->toast(), testing::StartsWith("Not added: ")) << name;
        EXPECT_FALSE(editor->document.is_modified() || editor->document.can_undo()) << name;
    }
}

TEST_F(Additions, TheCameraIsKeyedAtTheFreeView) {
    key_selection(*editor);
    editor->seek(60);
    editor->ensure_orbit_camera().zoom(-1);
    key_selection(*editor);
    EXPECT_FALSE(editor->orbit_camera);
    EXPECT_NEAR(View(scene().camera, {1, 1}, 0).eye.z, 5, 1e-9);
    EXPECT_NEAR(View(scene().camera, {1, 1}, 2).eye.z, 5 / 0.88, 0.005);
}

}  // namespace
}  // namespace plume::preview
