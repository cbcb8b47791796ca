/// The scenes in released/ are never edited. A release that adds a field adds a scene there that uses it.

#include <set>

#include "scene/describe.h"
#include "scene/json/json_node.h"
#include "sim/simulation.h"
#include "support/scenes.h"

namespace plume {
namespace {

std::vector<SceneSource> released_scenes() {
    std::vector<SceneSource> scenes;
    for (const auto& entry : std::filesystem::directory_iterator(PLUME_SOURCE_DIR "/tests/scene/released")) {
        if (entry.path().extension() == ".json") scenes.push_back(find_scene(entry.path()));
    }
    return scenes;
}

JsonNode parsed(const std::string& text) {
    DiagnosticReport report("", text);
    return parse_json(text, report).value_or(JsonNode{});
}

void expect_preserved(const JsonNode& written, const JsonNode& read, const std::string& path) {
    if (written.kind == JsonNode::Kind::object) {
        for (const JsonNode& member : written.children) {
            const JsonNode* preserved = read.find(member.key);
            ASSERT_NE(preserved, nullptr) << path << "." << member.key;
            expect_preserved(member, *preserved, path + "." + member.key);
        }
        return;
    }
    ASSERT_EQ(read.summary(), written.summary()) << path;
    for (size_t index = 0; index < written.children.size(); ++index) {
        expect_preserved(written.children[index], read.children[index], path + "[]");
    }
}

/// A field that several objects share has one description, and so counts once.
using FieldLabels = std::set<std::string>;

std::string label_of(const Field& field) {
    return std::string(field.name) + ": " + std::string(field.description);
}

void add_declared(const Slot& slot, FieldLabels& labels) {
    const auto* object = std::get_if<ObjectSlot>(&slot.kind);
    if (object == nullptr) return for_each_nested_slot(slot, [&](const Slot& inner) { add_declared(inner, labels); });
    for_each_type(*object, [&](std::string_view, const Fields& fields) {
        for (const Field& field : fields) {
            labels.insert(label_of(field));
            add_declared(field.slot, labels);
        }
    });
}

void remove_written(const Slot& slot, const JsonNode& node, FieldLabels& labels) {
    if (const auto* object = std::get_if<ObjectSlot>(&slot.kind)) {
        for (const Field& field : object->fields()) {
            const JsonNode* member = node.find(field.name);
            if (member == nullptr) continue;
            labels.erase(label_of(field));
            remove_written(field.slot, *member, labels);
        }
    } else if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        for (size_t index = 0; index < list->size(); ++index)
            remove_written(list->item(index), node.children[index], labels);
    } else if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind)) {
        remove_written(optional->get_or_emplace(), node, labels);
    } else if (const auto* either = std::get_if<EitherSlot>(&slot.kind); either != nullptr && either->is_object()) {
        remove_written(either->object(), node, labels);
    }
}

TEST(ReleasedScenes, LoadWithoutLossAndSimulate) {
    for (const SceneSource& source : released_scenes()) {
        const Scene scene = load_scene(source).scene;
        expect_preserved(parsed(source.bytes), parsed(expanded_json_of(load_scene(source).authored)), source.name);
        Simulation simulation(to_simulation_setup(scene));
        simulation.advance_to(scene.duration);
        EXPECT_GT(simulation.summary().particles, 0);
    }
}

TEST(ReleasedScenes, UseEveryField) {
    Scene blank;
    FieldLabels unused;
    add_declared(slot(blank), unused);
    ASSERT_GT(unused.size(), 200);
    for (const SceneSource& source : released_scenes()) {
        Scene scene = load_scene(source).authored;
        remove_written(slot(scene), parsed(source.bytes), unused);
    }
    EXPECT_THAT(unused, IsEmpty());
}

}  // namespace
}  // namespace plume
