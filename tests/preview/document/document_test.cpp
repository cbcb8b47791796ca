#include "preview/document/document.h"

#include <gmock/gmock.h>

#include "core/errors.h"
#include "preview/document/scene_edits.h"
#include "scene/describe.h"
#include "scene/rewrite.h"
#include "support/files.h"

namespace plume::preview {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view two_emitters = R"(// Header
{
  "seed" : 1e1,  /* odd */
  "forces": [{ "type": "wind", "affects": ["a", "b"] }],
  "emitters": [
    // The first.
    { "name": "a", "rate": 10.0 },
    // The second.
    { "name": "b", "rate": 20, "color": "#FF8800" }, // orange
  ],
})";

class Editing : public InEmptyFolder {
protected:
    static Document open_document(std::string_view text, const std::vector<std::string>& assignments = {}) {
        save("s.json", text);
        LoadOptions options;
        for (const std::string& assignment : assignments)
            options.overrides.push_back(Override::from_assignment(assignment));
        return {find_scene("s.json"), options};
    }

    static void edit(Document& document, const std::function<void(Scene&)>& change) {
        const std::vector<std::string> names = emitter_names(document.draft());
        change(document.draft());
        fix_up_emitters(names, document.draft());
        document.apply_draft();
        document.end_edit();
    }

    /// The watcher reports a change on the second poll that sees it.
    static bool detects_change(Document& document) { return document.poll() || document.poll(); }

    static std::string text_with(std::string_view part, std::string_view replacement) {
        std::string text(two_emitters);
        return text.replace(text.find(part), part.size(), replacement);
    }
    static ListSlot list_of(Scene& scene, std::string_view name) {
        const Fields fields = scene.fields();
        return std::get<ListSlot>(std::ranges::find(fields, name, &Field::name)->slot.kind);
    }
};

TEST_F(Editing, ChangesOnlyTheEditedValue) {
    Document document = open_document(two_emitters);
    edit(document, [](Scene& scene) { scene.emitters[1].emitter.rate = 25.5; });
    EXPECT_EQ(document.text(), text_with("20", "25.5"));
    document.undo();
    EXPECT_EQ(document.text(), two_emitters);
    EXPECT_FALSE(document.is_modified());
    document.redo();
    EXPECT_EQ(document.scene()->emitters[1].emitter.rate, NumberValue(25.5));
}

TEST_F(Editing, WritesNoDefaultsForANewValue) {
    Document document = open_document(two_emitters);
    edit(document, [](Scene& scene) { std::get<Wind>(scene.forces[0].kind).gust.period = 3; });
    EXPECT_EQ(document.text(), text_with(R"("b"] })", R"("b"], "gust": { "period": 3 } })"));
}

TEST_F(Editing, AWholeDragIsOneUndo) {
    Document document = open_document(two_emitters);
    for (const int seed : {11, 12, 13}) {
        document.draft().seed = seed;
        document.apply_draft();
        EXPECT_EQ(document.scene()->seed, seed);
    }
    document.undo();
    EXPECT_EQ(document.text(), two_emitters);
    EXPECT_FALSE(document.can_undo());
}

TEST_F(Editing, RemovingOrRenamingAnEmitterKeepsCommentsAndReferences) {
    Document document = open_document(two_emitters);
    edit(document, [](Scene& scene) { scene.emitters[1].emitter.name = "c"; });
    edit(document, [&](Scene& scene) { erase_item(list_of(scene, "emitters"), 0, document.assets()); });
    EXPECT_EQ(document.edit_error(), "");
    EXPECT_THAT(document.text(), HasSubstr(R"("affects": ["c"] })"));
    EXPECT_THAT(document.text(), HasSubstr(R"(    // The second.
    { "name": "c", "rate": 20, "color": "#FF8800" }, // orange
  ],)"));
    EXPECT_THAT(document.text(), Not(HasSubstr("10.0")));
}

TEST_F(Editing, WhateverIsAddedIsValidOrAsksForAFile) {
    Document document = open_document(two_emitters);
    for (const std::string_view name : {"forces", "colliders"}) {
        const ListSlot list = list_of(document.draft(), name);
        list.resize(1);
        const Fields fields = std::get<ObjectSlot>(list.item(0).kind).fields();
        const std::vector<std::string_view> types = type_choice(fields)->names;
        for (size_t type = 0; type < types.size(); ++type) {
            edit(document, [&](Scene&) { set_type(std::get<ObjectSlot>(list.item(0).kind), type); });
            if (types[type] == "mesh" || types[type] == "model") {
                EXPECT_THAT(document.edit_error(), HasSubstr(types[type] == "mesh" ? "file" : "node"));
                document.undo();
            } else {
                EXPECT_EQ(document.edit_error(), "") << types[type];
            }
        }
    }
    edit(document, [](Scene& scene) { initialize_slot(slot(scene.forces[0].region.emplace())); });
    edit(document, [&](Scene& scene) { duplicate_item(list_of(scene, "emitters"), 0, document.assets()); });
    edit(document, [&](Scene& scene) { append_item(list_of(scene, "emitters")); });
    EXPECT_EQ(document.edit_error(), "");
    EXPECT_THAT(emitter_names(*document.scene()), testing::ElementsAre("a", "a2", "b", "new"));
}

TEST_F(Editing, ControlsChangeTheTextAndKeepItsExpressions) {
    Document document = open_document(R"({"parameters": {"n": {"default": 2}}, "scale": 3,
  "effects": [{"use": "lib/torch", "with": {"size": "=n"}}], "emitters": [{"rate": "=10 * n"}]})");
    edit(document, [&](Scene&) { document.set_control(std::nullopt, "n", "3"); });
    edit(document, [&](Scene&) { document.set_control(0, "wind", "1.5"); });
    EXPECT_EQ(document.text(), R"({"parameters": {"n": {"default": 3}}, "scale": 3,
  "effects": [{"use": "lib/torch", "with": {"size": "=n", "wind": 1.5}}], "emitters": [{"rate": "=10 * n"}]})");
    EXPECT_EQ(document.scene()->emitters.at(0).emitter.rate, NumberValue(30));
    EXPECT_EQ(document.scene()->effects.at(0).controls.at(0).value.text, "3");
    EXPECT_EQ(document.draft().emitters.size(), 1);
}

TEST_F(Editing, AControlReplacesItsOverrideAndKeepsTheExpressions) {
    const std::string text = R"({"parameters": {"n": {"default": 2}}, "emitters": [{"rate": "=10 * n"}]})";
    const Override with = Override::from_parameter("n=5");
    Document document({"s.json", text, {}}, {.overrides = {with, Override::from_assignment("output.detail=0.5")}});
    edit(document, [&](Scene&) { document.set_control(std::nullopt, "n", "3"); });
    EXPECT_EQ(document.text(), R"({"parameters": {"n": {"default": 3}}, "emitters": [{"rate": "=10 * n"}]})");
    EXPECT_EQ(document.scene()->emitters.at(0).emitter.rate, NumberValue(30));
    document.undo();
    EXPECT_EQ(document.scene()->emitters.at(0).emitter.rate, NumberValue(50));
}

void add_absent_fields(const Slot& slot) {
    if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind)) {
        if (!optional->has_value()) initialize_slot(optional->get_or_emplace());
        add_absent_fields(optional->get_or_emplace());
    } else if (const auto* object = std::get_if<ObjectSlot>(&slot.kind)) {
        for (const Field& field : object->fields()) add_absent_fields(field.slot);
    } else if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        if (list->size() == 0) append_item(*list);
        add_absent_fields(list->item(0));
    }
}

TEST_F(Editing, AnAddedFieldStartsWithinItsLimits) {
    Document document = open_document(two_emitters);
    edit(document, [](Scene& scene) { add_absent_fields(slot(scene)); });
    EXPECT_TRUE(document.draft().camera.ortho_height.has_value());
    // Some of them exclude one another, and some need a file.
    EXPECT_THAT(document.edit_error(), Not(testing::ContainsRegex("it must be (a |one |\\[)|no length|no extent")));
}

/// Collects lengths and velocities, which can all shrink a little and still be valid.
void find_numbers(const Slot& slot, std::vector<double*>& numbers) {
    const auto* number = std::get_if<NumberSlot>(&slot.kind);
    const auto* vector = std::get_if<VectorSlot>(&slot.kind);
    if (number != nullptr && number->limits.unit == "m") numbers.push_back(number->value);
    if (vector != nullptr && vector->limits.unit == "m/s") numbers.push_back(&vector->components[1]);
    if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind); optional != nullptr && optional->has_value()) {
        find_numbers(optional->get_or_emplace(), numbers);
    }
    if (const auto* object = std::get_if<ObjectSlot>(&slot.kind)) {
        for (const Field& field : object->fields()) find_numbers(field.slot, numbers);
    }
    if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        for (size_t index = 0; index < list->size(); ++index) find_numbers(list->item(index), numbers);
    }
}

TEST_F(Editing, EveryBundledSceneRoundTripsEditsAndKeepsItsComments) {
    const auto slashes = [](const std::string& text) {
        size_t count = 0;
        for (size_t at = text.find("//"); at != std::string::npos; at = text.find("//", at + 2)) ++count;
        return count;
    };
    for (const SceneSource& source : bundled_scenes()) {
        Document document(source, {});
        std::vector<double*> numbers;
        find_numbers(slot(document.draft()), numbers);
        for (double* number : numbers) *number *= 1 - 0x1p-10;
        const std::string expected = expanded_json_of(document.draft());
        document.apply_draft();
        ASSERT_EQ(document.edit_error(), "") << source.name;
        document.end_edit();
        EXPECT_EQ(expanded_json_of(document.draft()), expected) << source.name;
        EXPECT_EQ(slashes(document.text()), slashes(source.bytes)) << source.name;
    }
}

TEST_F(Editing, OverridesAreNeverSavedUnlessTheirFieldIsEdited) {
    Document document = open_document(two_emitters, {"output.detail=0.5", "emitters.b.rate=7", "emitters.b.drag=3",
                                                     "output.loop=true", "emitters.a.drag=1"});
    edit(document, [](Scene& scene) { scene.emitters[1].emitter.rate = 8; });
    EXPECT_EQ(document.text(), text_with("20", "8"));
    EXPECT_EQ(document.scene()->emitters[1].emitter.drag, NumberValue(3));
    edit(document, [&](Scene& scene) { erase_item(list_of(scene, "emitters"), 1, document.assets()); });
    EXPECT_EQ(document.edit_error(), "");
    EXPECT_THAT(document.text(), Not(testing::ContainsRegex("detail|loop|drag|warmup")));
    EXPECT_EQ(document.overrides().size(), 3U);
}

TEST_F(Editing, AnErrorKeepsTheLastGoodSceneAndIsNotSaved) {
    Document document = open_document(two_emitters);
    edit(document, [](Scene& scene) { scene.emitters[0].emitter.fill_time = 1; });
    EXPECT_THAT(document.edit_error(), HasSubstr("fill_time"));
    EXPECT_EQ(document.scene()->emitters[0].emitter.fill_time, 0);
    EXPECT_THROW(document.save(), InputError);
    EXPECT_EQ(contents_of("s.json"), two_emitters);
    document.undo();
    EXPECT_FALSE(document.is_modified());
}

TEST_F(Editing, SavingKeepsLineEndsPermissionsAndLinks) {
    namespace fs = std::filesystem;
    save("real.json", "\xef\xbb\xbf{\r\n  \"seed\": 1\r\n}\r\n");
    fs::permissions("real.json", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real.json", "link.json");
    Document document(find_scene("link.json"), {});
    edit(document, [](Scene& scene) { scene.seed = 2; });
    document.save();
    EXPECT_EQ(contents_of("real.json"), "\xef\xbb\xbf{\r\n  \"seed\": 2\r\n}\r\n");
    EXPECT_TRUE(fs::is_symlink("link.json"));
    EXPECT_EQ(fs::status("real.json").permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_FALSE(detects_change(document)) << "its own save is not a change";
}

TEST_F(Editing, AChangeOnDiskNeverReplacesEdits) {
    Document document = open_document(two_emitters);
    edit(document, [](Scene& scene) { scene.seed = 2; });
    save("s.json", text_with("1e1", "345678"));
    EXPECT_FALSE(detects_change(document));
    EXPECT_TRUE(document.has_conflict());
    EXPECT_TRUE(document.would_overwrite());
    EXPECT_EQ(document.scene()->seed, 2);
    ASSERT_TRUE(document.reload());
    EXPECT_EQ(document.scene()->seed, 345678);
    document.undo();
    EXPECT_EQ(document.scene()->seed, 2);
}

TEST_F(Editing, AnAssetReloadsAndMayGoMissing) {
    const auto max_y_of = [](const Document& document) {
        Bounds bounds;
        for (const Facet& polygon : document.scene()->colliders[0].collider.facets()) bounds.grow(polygon.bounds());
        return bounds.max.y;
    };
    save("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    Document document = open_document(R"({"colliders": [{"type": "mesh", "file": "m.obj"}]})");
    std::filesystem::remove("m.obj");
    EXPECT_FALSE(detects_change(document));
    EXPECT_THAT(document.disk_error(), HasSubstr("m.obj"));
    EXPECT_EQ(max_y_of(document), 1);
    save("m.obj", "v 0 0 0\nv 1 0 0\nv 0 25 0\nf 1 2 3\n");
    EXPECT_TRUE(detects_change(document));
    EXPECT_EQ(document.disk_error(), "");
    EXPECT_EQ(max_y_of(document), 25);
}

}  // namespace
}  // namespace plume::preview
