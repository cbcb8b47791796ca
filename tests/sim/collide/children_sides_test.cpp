/// A child starts on its parent's side of every surface.

#include "geometry/triangle_mesh.h"
#include "sim/support.h"

namespace plume {
namespace {

constexpr int64_t parent_count = 120;

/// Bobs, and if it `rolls` also turns about a tilted axis.
RigidMotion shaking(bool rolls) {
    RigidMotion motion{.offset = Vec3(1.0)};
    motion.offset.curve = Curve{CurveInput::time, {}, Interpolation::smooth};
    for (int key = 0; key < 8; ++key)
        motion.offset.curve->keys.push_back({0.23 * key, Vec3(0.1, 0.5, 0) * (key % 2 * 1.0)});
    if (!rolls) return motion;
    motion.rotation = Vec3(1.0);
    motion.rotation.curve = Curve{CurveInput::time, {{0, Vec3(0.0)}, {2, {100, 170, 300}}}};
    return motion;
}

/// Parents that fall, bounce and slide, with a child emitter for each trigger, with and without an offset.
SimulationSetup family_among(const Collider& collider, const Response& response, const Vec3& position, double steps) {
    Emitter parents = burst_of(parent_count);
    parents.position = position;
    parents.velocity = VelocityCone{.spread = 180, .speed = {0, 3}};
    parents.life = {0.5, 1.2};
    parents.response = response;
    SimulationSetup setup{
        .steps_per_second = steps, .forces = {{Gravity{}}}, .colliders = {collider}, .emitters = {parents}};
    for (const SpawnTrigger on : {SpawnTrigger::death, SpawnTrigger::collision, SpawnTrigger::path}) {
        for (const Shape& shape : {Shape(PointShape{}), Shape(SphereShape{0.3})}) {
            setup.emitters.push_back(
                {.name = std::to_string(setup.emitters.size()),
                 .shape = shape,
                 .parent = ParentLink{.name = "p", .on = on, .count = on == SpawnTrigger::path ? 3 : 1},
                 .life = 9,
                 .response = Stick{}});
        }
    }
    return setup;
}

/// `is_on_side` takes a point in the collider's own frame.
void expect_children_on_side(const SurfaceShape<>& shape, const Vec3& start,
                             const std::function<bool(const Vec3&)>& is_on_side) {
    constexpr double end = 1.3;
    for (const RigidMotion& motion : {RigidMotion{}, shaking(false), shaking(true)}) {
        for (const Response& response : std::initializer_list<Response>{Bounce{0}, Bounce{0.6, 0.5}, Stick{}, Kill{}}) {
            for (const double steps : {5.0, 60.0}) {
                const std::vector<Particle> children =
                    particles_at(family_among({.geometry = shape, .motion = motion}, response, start, steps), end);
                const Pose pose = AnimatedTransform(motion).at(end);
                const auto strays = std::ranges::count_if(
                    children, [&](const Particle& child) { return !is_on_side(pose.to_local(child.position)); });
                SCOPED_TRACE(testing::Message() << "response " << response.index() << ", " << steps << " steps, moves "
                                                << !motion.is_static() << ", turns " << !motion.rotation.is_constant());
                EXPECT_EQ(strays, 0);
                for (const size_t on_death : {1, 2})
                    EXPECT_EQ(std::ranges::count(children, on_death, &Particle::emitter), parent_count);
            }
        }
    }
}

TEST(ChildSides, AboveAPlane) {
    expect_children_on_side(Plane{}, {0, 0.3, 0}, [](const Vec3& point) { return point.y > 0; });
}

TEST(ChildSides, InsideABox) {
    expect_children_on_side(Box{}, Vec3(0.0), [](const Vec3& point) { return max_component(glm::abs(point)) < 0.5; });
}

TEST(ChildSides, OutsideABox) {
    expect_children_on_side(Box{}, {0, 0.6, 0}, [](const Vec3& point) { return max_component(glm::abs(point)) > 0.5; });
}

TEST(ChildSides, InsideAndOutsideASphere) {
    expect_children_on_side(Sphere{}, Vec3(0.0), [](const Vec3& point) { return glm::length(point) < 0.5; });
    expect_children_on_side(Sphere{}, {0, 0.6, 0}, [](const Vec3& point) { return glm::length(point) > 0.5; });
}

TEST(ChildSides, InsideAMesh) {
    const TriangleMesh octahedron{
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
        {{0, 1, 2}, {1, 3, 2}, {3, 4, 2}, {4, 0, 2}, {1, 0, 5}, {3, 1, 5}, {4, 3, 5}, {0, 4, 5}}};
    expect_children_on_side(Mesh{{"", std::make_shared<TriangleMesh>(octahedron)}}, Vec3(0.0),
                            [](const Vec3& point) { return glm::dot(glm::abs(point), Vec3(1.0)) < 1; });
}

TEST(ChildSides, AShapeThatReachesBehindAWallIsFlattenedOntoIt) {
    Emitter parent = burst_of(1);
    parent.position = Vec3(0, 0.5, 0);
    parent.life = 0.1;
    const Emitter children{
        .name = "c", .shape = BoxShape{Vec3(2)}, .parent = ParentLink{.name = "p", .count = 200}, .response = Stick{}};
    SimulationSetup setup{.emitters = {parent, children}};
    const std::vector<Particle> free = particles_at(setup, 0.2);
    setup.colliders = {{Plane{}}};
    const std::vector<Particle> blocked = particles_at(setup, 0.2);
    ASSERT_EQ(blocked.size(), 200U);
    for (size_t row = 0; row < blocked.size(); ++row) {
        EXPECT_TRUE(near(blocked[row].position, glm::max(free[row].position, Vec3(-1, 0, -1)), 1e-4));
    }
}

TEST(ChildSides, NoneEscapesAPressThatCrushesItsParent) {
    RigidMotion press{.offset = Vec3(1.0)};
    press.offset.curve = Curve{CurveInput::time, {{0, {0, 1, 0}}, {1, {0, -1.3, 0}}}};
    SimulationSetup setup = family_among({Plane{}}, Bounce{}, {0, 0.3, 0}, 60);
    setup.colliders.push_back({.geometry = Plane{}, .motion = press});
    EXPECT_TRUE(particles_at(setup, 1).empty());
}

}  // namespace
}  // namespace plume
