/// The scenes in released/ are never edited. A release that adds a field adds a scene there that uses it.

#include <set>

#include "scene/describe.h"
#include "scene/document.h"
#include "scene/support.h"
#include "sim/simulation.h"

namespace plume {
namespace {

std::vector<SceneSource> released_scenes() {
    std::vector<SceneSource> scenes;
    for (const auto& entry : std::filesystem::directory_iterator(PLUME_SOURCE_DIR "/tests/scene/released")) {
        if (entry.path().extension() == ".json") scenes.push_back(find_scene(entry.path()));
    }
    return scenes;
}

Node parsed(const std::string& text) {
    Report report("", text);
    return parse_document(text, report).value_or(Node{});
}

void expect_kept(const Node& written, const Node& read, const std::string& path) {
    if (written.kind == Node::Kind::object) {
        for (const Node& member : written.children) {
            const Node* kept = read.find(member.key);
            ASSERT_NE(kept, nullptr) << path << "." << member.key;
            expect_kept(member, *kept, path + "." + member.key);
        }
        return;
    }
    ASSERT_EQ(read.summary(), written.summary()) << path;
    for (size_t index = 0; index < written.children.size(); ++index) {
        expect_kept(written.children[index], read.children[index], path + "[]");
    }
}

/// A field that several objects share has one description, and so counts once.
using Rows = std::set<std::string>;

std::string label_of(const Field& field) {
    return std::string(field.name) + ": " + std::string(field.description);
}

void add_declared(const Slot& slot, Rows& rows) {
    const auto* object = std::get_if<ObjectSlot>(&slot.kind);
    if (object == nullptr) return for_each_inner(slot, [&](const Slot& inner) { add_declared(inner, rows); });
    for_each_type(*object, [&](std::string_view, const Fields& fields) {
        for (const Field& field : fields) {
            rows.insert(label_of(field));
            add_declared(field.slot, rows);
        }
    });
}

void remove_written(const Slot& slot, const Node& node, Rows& rows) {
    if (const auto* object = std::get_if<ObjectSlot>(&slot.kind)) {
        for (const Field& field : object->fields()) {
            const Node* member = node.find(field.name);
            if (member == nullptr) continue;
            rows.erase(label_of(field));
            remove_written(field.slot, *member, rows);
        }
    } else if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        for (size_t index = 0; index < list->size(); ++index)
            remove_written(list->item(index), node.children[index], rows);
    } else if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind)) {
        remove_written(optional->engage(), node, rows);
    } else if (const auto* either = std::get_if<EitherSlot>(&slot.kind); either != nullptr && either->is_object()) {
        remove_written(either->object(), node, rows);
    }
}

TEST(ReleasedScenes, LoadWithoutLossAndSimulate) {
    for (const SceneSource& source : released_scenes()) {
        const Scene scene = load_scene(source).scene;
        expect_kept(parsed(source.bytes), parsed(text_of(scene)), source.name);
        Simulation simulation(setup_of(scene));
        simulation.advance_to(scene.duration);
        EXPECT_GT(simulation.census().particles, 0);
    }
}

TEST(ReleasedScenes, UseEveryField) {
    Scene blank;
    Rows unused;
    add_declared(slot(blank), unused);
    ASSERT_GT(unused.size(), 200);
    for (const SceneSource& source : released_scenes()) {
        Scene scene = load_scene(source).scene;
        remove_written(slot(scene), parsed(source.bytes), unused);
    }
    EXPECT_THAT(unused, IsEmpty());
}

}  // namespace
}  // namespace plume
