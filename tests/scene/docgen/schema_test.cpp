#include "scene/docgen/schema.h"

#include <map>

#include "scene/describe.h"
#include "scene/docgen/reference.h"
#include "support/files.h"
#include "support/scenes.h"

namespace plume {
namespace {

const std::string varied = R"({
    "output": {"fps": "30000/1001"},
    "camera": {"ortho_height": {"over": "time", "keys": [[0, 1], [1, 2]], "scale": 2}},
    "world": {"sky": {}, "ground": null, "props": [{"type": "rock", "material": {"gloss": 1}}]},
    "forces": [{"type": "turbulence", "affects": ["p"], "strength": {"min": 1, "max": 2}}],
    "colliders": [{"type": "plane", "size": [1, 2], "response": {"type": "bounce"}, "material": {"type": "glass"}}],
    "emitters": [{"name": "p", "bursts": [{"count": 1e3}], "velocity": {"spread": 9}, "draw": {"texture": "puff"},
                  "color": {"keys": [[0, "#FA0"], [1, [2, 1, 0]]], "scale": {"min": 1, "max": 2}}},
                 {"position": {"min": [0, 0, 0], "max": [1, 1, 1]}, "velocity": [1, 2, 3], "draw": {"type": "none"}}]
})";

class Schema : public InEmptyFolder {
protected:
    /// One "y" or "n" for each scene, from python3-jsonschema, which also checks the schema itself.
    static std::string validate_all(const Lines& scenes) {
        save("schema.json", scene_schema());
        std::string list;
        for (const std::string& scene : scenes) list += (list.empty() ? "" : ",") + scene;
        save("scenes.json", "[" + list + "]");
        save("validate.py", R"(
import json, jsonschema
schema = json.load(open("schema.json", encoding="utf-8"))
jsonschema.Draft7Validator.check_schema(schema)
for scene in json.load(open("scenes.json", encoding="utf-8")):
    print("y" if jsonschema.Draft7Validator(schema).is_valid(scene) else "n", end="")
)");
        return shell_output("/usr/bin/python3 validate.py");
    }
};

TEST_F(Schema, AcceptsWhatTheReaderAccepts) {
    Lines scenes{"{}", varied, expanded_json_of(load_text(varied).scene)};
    for (const SceneSource& source : bundled_scenes()) scenes.push_back(expanded_json_of(load_scene(source).scene));
    EXPECT_EQ(validate_all(scenes), std::string(scenes.size(), 'y'));
}

TEST_F(Schema, RejectsWhatTheReaderRejects) {
    const Lines scenes{R"({"sed": 1})",
                       R"({"seed": 1.5})",
                       R"({"forces": [{}]})",
                       R"({"forces": [{"type": "gravity", "velocity": [0, 0, 0]}]})",
                       R"({"colliders": [{"type": "box"}]})",
                       with_emitter(R"("alpha": 2)"),
                       with_emitter(R"("color": "red")"),
                       with_emitter(R"("rate": {"min": 1, "max": 2})"),
                       with_emitter(R"("life": {"over": "life", "keys": [[0, 1]]})"),
                       with_emitter(R"("size": {"keys": [[0, "#fff"]]})"),
                       with_emitter(R"("response": {"restitution": 1})")};
    for (const std::string& scene : scenes) only_error_in(scene);
    EXPECT_EQ(validate_all(scenes), std::string(scenes.size(), 'n'));
}

TEST_F(Schema, TheReferencePageIsUpToDate) {
    EXPECT_TRUE(contents_of(PLUME_SOURCE_DIR "/docs/reference/scene-reference.md") == scene_reference())
        << "run scripts/generate";
}

TEST(Reference, AFieldThatAllTypesShareIsListedOnceWithItsDefault) {
    const std::string page = scene_reference();
    const size_t start = page.find("## `forces[]`");
    const std::string forces = page.substr(start, page.find("\n## ", start) - start);
    EXPECT_THAT(forces, HasSubstr("| `affects` | a list of up to 1024 items: a string |  |"));
    EXPECT_EQ(forces.find("| `affects`"), forces.rfind("| `affects`"));
}

TEST(Fields, RoundTripThroughJson) {
    const std::string written = expanded_json_of(load_text(varied).scene);
    EXPECT_THAT(written, HasSubstr(R"("keys": [[0, "#ffaa00"], [1, [2, 1, 0]]])"));
    EXPECT_EQ(expanded_json_of(load_text(written).scene), written);
}

void expect_valid_fields(const Slot& slot, const std::string& path) {
    for_each_nested_slot(slot, [&](const Slot& inner) { expect_valid_fields(inner, path); });
    const auto* object = std::get_if<ObjectSlot>(&slot.kind);
    if (object == nullptr) return;
    for_each_type(*object, [&](std::string_view /*type*/, const Fields& fields) {
        std::map<std::string_view, int> uses;
        for (const Field& field : fields) {
            const std::string inner = path + "." + std::string(field.name);
            EXPECT_EQ(++uses[field.name], 1) << inner;
            EXPECT_TRUE(field.description.ends_with('.')) << inner;
            expect_valid_fields(field.slot, inner);
        }
    });
}

TEST(Reference, EveryImageFieldSaysThatItIsReadAsSrgb) {
    std::istringstream page(scene_reference());
    int count = 0;
    for (std::string row; std::getline(page, row);) {
        if (row.find("| the path of a PNG") == std::string::npos) continue;
        EXPECT_THAT(row, HasSubstr("read as sRGB"));
        ++count;
    }
    EXPECT_GE(count, 3);
}

TEST(Fields, EachHasAUniqueNameAndADescription) {
    Scene scene;
    expect_valid_fields(slot(scene), "");
}

}  // namespace
}  // namespace plume
