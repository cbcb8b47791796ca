#include "preview/document/document.h"
#include "preview/objects/gizmo.h"
#include "preview/objects/scene_objects.h"
#include "preview/test_scenes.h"

namespace plume::preview {
namespace {

using enum Manipulation::Kind;
using Kind = ObjectKind;

struct EditCase {
    const char* name;
    ObjectId id;
    Manipulation manipulation;
    const char* before;
    const char* old_part;
    const char* new_part;
};

void PrintTo(const EditCase& edit, std::ostream* out) {
    *out << edit.name;
}

class Manipulating : public testing::TestWithParam<EditCase> {};

TEST_P(Manipulating, IsOneSmallChangeToTheText) {
    const EditCase& edit = GetParam();
    std::string expected = edit.before;
    expected.replace(expected.find(edit.old_part), std::string_view(edit.old_part).size(), edit.new_part);

    Document document({"s.json", edit.before, {}}, {});
    Transformable(document.draft(), *document.scene(), edit.id, 1).apply(edit.manipulation);
    document.apply_draft();
    document.end_edit();
    EXPECT_EQ(document.edit_error(), "");
    EXPECT_EQ(document.text(), expected);
    document.undo();
    EXPECT_EQ(document.text(), edit.before);
}

const std::array edit_cases{
    EditCase{"Emitter",
             {Kind::emitter},
             {move, {0.25, 0, 0}},
             R"({"emitters": [{"position": [1, 2.00, 3]}]})",
             "[1,",
             "[1.25,"},
    EditCase{"InAScaledScene",
             {Kind::emitter},
             {move, {1, 0, 0}},
             R"({"scale": 4, "emitters": [{"position": [1, 2, 3]}]})",
             "[1,",
             "[1.25,"},
    EditCase{
        "InATurnedFrame",
        {Kind::emitter},
        {move, {0, 0, -2}},
        R"({"emitters": [{"position": [1, 0, 0], "attach": "arm"}], "colliders": [{"name": "arm", "type": "sphere", "radius": 1, "motion": {"rotation": [0, 90, 0]}}]})",
        "[1, 0, 0]",
        "[3, 0, 0]"},
    EditCase{"Keyed",
             {Kind::emitter},
             {move, {0, 1, 0}},
             R"({"emitters": [{"position": {"keys": [[0, [0, 0, 0]], [2, [4, 0, 0]]]}}]})",
             "[2, [4",
             "[1, [2, 1, 0]], [2, [4"},
    EditCase{"Shape",
             {Kind::emitter},
             {scale, Vec3(1.5)},
             R"({"emitters": [{"shape": {"type": "cone", "radius": 0.2, "height": 2}}]})",
             R"(0.2, "height": 2)",
             R"(0.3, "height": 3)"},
    EditCase{"Source",
             {Kind::source},
             {scale, Vec3(2.0)},
             R"({"forces": [{"type": "air", "sources": [{"radius": 0.3, "heat": 1}]}]})",
             "0.3",
             "0.6"},
    EditCase{"AirSide",
             {Kind::force},
             {move_side, {0, 1, 0}, 3},
             R"({"forces": [{"type": "air", "center": [0, 1, 0], "size": [2, 2, 2]}]})",
             R"(1, 0], "size": [2, 2,)",
             R"(1.5, 0], "size": [2, 3,)"},
    EditCase{"Region",
             {Kind::region},
             {move_side, {-1, 0, 0}, 0},
             R"({"forces": [{"type": "gravity", "region": {"center": [0, 0, 0], "size": [2, 2, 2]}}]})",
             R"([0, 0, 0], "size": [2,)",
             R"([-0.5, 0, 0], "size": [3,)"},
    EditCase{"Wind",
             {Kind::force},
             {turn, {0, 90, 0}},
             R"({"forces": [{"type": "wind", "velocity": [2, 0, 0]}]})",
             "[2, 0, 0]",
             "[0, 0, -2]"},
    EditCase{"TubePoint",
             {Kind::collider},
             {move_point, {0, 0, 0.5}, 1},
             R"({"colliders": [{"type": "tube", "radius": 0.1, "path": [[0, 0, 0], [0, 2, 0]]}]})",
             "2, 0]",
             "2, 0.5]"},
    EditCase{"BoxTurnsAboutItsCentre",
             {Kind::prop},
             {turn, {0, 30, 0}},
             R"({"world": {"props": [{"type": "box", "center": [1, 0, 0], "size": [1, 1, 1]}]}})",
             "[1, 1, 1]",
             R"([1, 1, 1], "motion": { "rotation": [0, 30, 0], "pivot": [1, 0, 0] })"},
    EditCase{"Lamp",
             {Kind::lamp},
             {move, {0, -1, 0}},
             R"({"world": {"lights": {"points": [{"position": [0, 3, 0]}]}}})",
             "3",
             "2"},
    EditCase{"Model",
             {Kind::model},
             {scale, {1, 2, 1}},
             R"({"models": [{"name": "m", "file": "builtin:dancer", "scale": [1, 1, 1]}]})",
             "[1, 1,",
             "[1, 2,"},
    EditCase{"Effect",
             {Kind::effect},
             {turn, {0, 400, 0}},
             R"({"effects": [{"use": "lib/candle", "rotation": [0, 10, 0]}]})",
             "10",
             "410"},
};

INSTANTIATE_TEST_SUITE_P(Objects, Manipulating, testing::ValuesIn(edit_cases),
                         [](const auto& each) { return each.param.name; });

TEST(Transformable, TurnsAboutTheWorldsAxesFromAnyPose) {
    for (const Vec3& angles : {Vec3(20, 35, -70), Vec3(0, 90, 0), Vec3(170, -100, 10)}) {
        for (const Vec3& further : {Vec3(50, 0, 0), Vec3(0, -120, 0), Vec3(0, 0, 33)}) {
            Scene scene = parse_test_scene(R"({"emitters": [{}]})");
            scene.emitters[0].emitter.rotation = angles;
            Transformable(scene, Scene(scene), {Kind::emitter}, 0).apply({turn, further});
            const Rotation error = euler_rotation(scene.emitters[0].emitter.rotation.min) -
                                   euler_rotation(further) * euler_rotation(angles);
            EXPECT_LT(glm::length(error[0]) + glm::length(error[1]), 0.005);
        }
    }
}

class GizmoTest : public testing::Test {
protected:
    Scene scene = parse_test_scene(
        R"({"camera": {"position": [3, 4, 6], "target": [0, 0, 0]}, "emitters": [{"shape": {"type": "sphere", "radius": 1}}]})");
    ScreenProjection projection{View(scene.camera, {800, 600}, 0), {400, 300}, 600};

    /// Takes hold of a handle by a vertex of its outline, and moves the mouse to where `then` takes that vertex.
    Manipulation drag(Tool tool, Handle::Kind kind, size_t index, size_t vertex, const Pose& then, bool snaps = false) {
        const std::vector<Handle> handles =
            make_handles(Transformable(scene, Scene(scene), {Kind::emitter}, 0), Vec3(0.0), tool, projection, 80);
        const Vec3 held = std::ranges::find_if(handles, [&](const Handle& each) {
                              return each.kind == kind && each.index == index;
                          })->outline[vertex];
        const Handle* handle = handle_at(handles, projection, projection.to_screen(held), 5);
        EXPECT_TRUE(handle->kind == kind && handle->index == index);
        return HandleDrag(*handle, projection, projection.to_screen(held))
            .update(projection.to_screen(then.to_world(held)), {snaps});
    }
};

TEST_F(GizmoTest, WhatIsHeldStaysUnderTheMouse) {
    EXPECT_LT(glm::distance(drag(Tool::move, Handle::Kind::arrow, 0, 1, {.translation = {1.37, 0, 0}}).amount,
                            Vec3(1.37, 0, 0)),
              1e-9);
    EXPECT_LT(
        glm::distance(drag(Tool::move, Handle::Kind::plane, 1, 2, {.translation = {-1, 0, 2}}).amount, Vec3(-1, 0, 2)),
        1e-9);
    EXPECT_EQ(drag(Tool::scale, Handle::Kind::scale_all, 0, 0, {.rotation = Rotation(1.5)}).amount, Vec3(1.5));
}

TEST_F(GizmoTest, Snaps) {
    // The view is 5.7 m high, so the grid's step is 0.2.
    EXPECT_NEAR(drag(Tool::move, Handle::Kind::arrow, 2, 1, {.translation = {0, 0, 1.37}}, true).amount.z, 1.4, 1e-9);
    EXPECT_EQ(drag(Tool::turn, Handle::Kind::ring, 2, 5, {.rotation = euler_rotation({0, 0, 88})}, true).amount,
              Vec3(0, 0, 90));
}

}  // namespace
}  // namespace plume::preview
