#include "sim/air/sources/support.h"

namespace plume::air {
namespace {

using std::numbers::pi;

double ball_volume(double radius) {
    return 4 * pi / 3 * radius * radius * radius;
}

double amount_from(const AirSource& source, std::vector<Collider> colliders = {}) {
    return SourceFixture(box_with(source, std::move(colliders))).inject().amount();
}

/// Tilted and off the grid's axes, so that sampling errors average out.
double tilted_volume(const Shape& shape) {
    AirSource source = even_smoke(shape);
    source.position = Vec3(0.013, -0.027, 0.031);
    source.rotation = Vec3(20, 33, 47);
    return amount_from(source);
}

TEST(GasSources, SolidsHaveTheirVolumes) {
    EXPECT_NEAR(amount_from({.radius = 0.4, .smoke = 1, .noise = 0}) / ball_volume(0.4), 1, 0.01);
    EXPECT_NEAR(tilted_volume(SphereShape{0.4}) / ball_volume(0.4), 1, 0.01);
    EXPECT_NEAR(tilted_volume(BoxShape{{0.9, 0.3, 0.5}}) / (0.9 * 0.3 * 0.5), 1, 0.01);
    EXPECT_NEAR(tilted_volume(ConeShape{0.4, 0.8}) / (pi * 0.4 * 0.4 * 0.8 / 3), 1, 0.01);
}

TEST(GasSources, SurfacesAreShellsOneCellThick) {
    // A free edge adds half of a tube.
    constexpr double edge = pi * test_cell * test_cell / 8;
    const double side = pi * 0.6 * std::hypot(0.6, 0.8);
    EXPECT_NEAR(tilted_volume(SphereShape{0.6, true}) / (4 * pi * 0.36 * test_cell), 1, 0.02);
    EXPECT_NEAR(tilted_volume(DiscShape{0.6}) / (pi * 0.36 * test_cell + 2 * pi * 0.6 * edge), 1, 0.02);
    EXPECT_NEAR(tilted_volume(BoxShape{{1, 0, 0.5}}) / (0.5 * test_cell + 3 * edge), 1, 0.02);
    EXPECT_NEAR(tilted_volume(ConeShape{0.6, 0.8, true}) / (side * test_cell + 2 * pi * 0.6 * edge), 1, 0.02);
    EXPECT_NEAR(tilted_volume(MeshShape{octahedron_file(), 0.8}) / (4 * std::sqrt(3) * 0.64 * test_cell), 1, 0.05);
}

TEST(GasSources, CurvesAreTubesAndPointsAreBalls) {
    // The antialiased edge, which is a voxel wide, adds its variance to the squared radius.
    constexpr double variance = test_cell * test_cell / 4 / 12;
    constexpr double tube = 0.75 * test_cell;
    constexpr double ball = 0.9 * test_cell;
    constexpr double section = pi * (tube * tube + variance);
    const double point = ball_volume(ball) + 4 * pi * ball * variance;
    EXPECT_NEAR(tilted_volume(RingShape{0.6, {1, 2, 3}}) / (2 * pi * 0.6 * section), 1, 0.02);
    EXPECT_NEAR(tilted_volume(LineShape{{{-0.8, 0, 0}, {0, 0, 0}, {0.8, 0, 0}}}) / (1.6 * section + ball_volume(tube)),
                1, 0.02);
    EXPECT_NEAR(tilted_volume(PointShape()) / point, 1, 0.05);
    EXPECT_NEAR(tilted_volume(RingShape{.radius = 0.6, .spokes = 7}) / (7 * point), 1, 0.03);
}

TEST(GasSources, AShapeCoversTheBirthsOfAnEmitterWithTheSameShapeAndPose) {
    const std::vector<Shape> shapes{DiscShape{0.5},
                                    BoxShape{{0.9, 0.3, 0.1}},
                                    ConeShape{0.3, 0.7, true},
                                    RingShape{0.5, {1, 2, 3}, 5},
                                    LineShape{{{0, 0, 0}, {0.5, 0, 0}, {0.5, 0.4, 0.2}}},
                                    MeshShape{octahedron_file(), 0.5}};
    for (const Shape& shape : shapes) {
        AirSource source = even_smoke(shape);
        Emitter emitter = burst_of(200);
        emitter.shape = shape;
        emitter.position = source.position = Vec3(0.1, -0.2, 0.15);
        emitter.rotation = source.rotation = Vec3(70, 20, -35);
        SourceFixture fixture(box_with(source), 3);
        fixture.inject();
        for (const Particle& particle : particles_at({.emitters = {emitter}}, 0))
            ASSERT_GT(fixture.at(particle.position), 0.25) << shape.index();
    }
}

TEST(GasSources, ValuesAreHeldAndNotAdded) {
    const AirSource source{.strength = 2, .fuel = 0.8, .smoke = 3, .color = Color{{1, 0.5, 0}}, .noise = 0};
    SourceFixture fixture(box_with(source));
    fixture.inject().inject(1);
    const std::array expected{6.0F, 0.0F, 1.0F, 6.0F, 3.0F, 0.0F};
    for (int channel = 0; channel < 6; ++channel) EXPECT_FLOAT_EQ(fixture.at(Vec3(0.0), channel), expected[channel]);
    EXPECT_FLOAT_EQ(SourceFixture(box_with(source), 1, 1).inject().at(Vec3(0.0)), 6);
    EXPECT_FLOAT_EQ(SourceFixture(box_with({.smoke = 3, .noise = 0})).inject().at(Vec3(0.0), VolumeChannel::blue), 1.5);
}

TEST(GasSources, NothingIsWrittenBeyondTheGrid) {
    EXPECT_NEAR(amount_from({.radius = 5, .smoke = 1, .noise = 0}), std::pow(2.1, 3), 1e-6);
}

TEST(GasSources, NoiseKeepsTheMeanOfSmokeAndMakesFuelPatchy) {
    SourceFixture fixture(box_with({.radius = 0.8, .fuel = 1, .smoke = 2}));
    fixture.inject();
    EXPECT_NEAR(fixture.amount() / ball_volume(0.8), 2, 0.1);
    double patchy = 0;
    fixture.for_each_voxel(VolumeChannel::flame, [&](const glm::ivec3& /*voxel*/, float fuel) {
        ASSERT_LE(fuel, 1);
        patchy += fuel < 0.9 ? std::pow(fixture.gas.voxel_size, 3) : 0;
    });
    EXPECT_GT(patchy, 0.3 * ball_volume(0.8));
}

TEST(GasSources, NoiseMovesWithTheSourceAndChangesSmoothly) {
    const auto change = [](const Vec3& shift, double time) {
        SourceFixture first(box_with({.radius = 0.5, .fuel = 1}));
        SourceFixture second(box_with({.position = shift, .radius = 0.5, .fuel = 1}));
        first.inject();
        second.inject(time);
        double sum = 0;
        first.for_each_voxel(VolumeChannel::flame, [&](const glm::ivec3& voxel, float fuel) {
            sum += std::abs(second.at(first.gas.to_world(voxel) + shift, VolumeChannel::flame) - fuel);
        });
        return sum * std::pow(first.gas.voxel_size, 3) / first.amount(VolumeChannel::flame);
    };
    EXPECT_LT(change({0.25, 0.1, -0.3}, 0), 1e-3);
    EXPECT_LT(change(Vec3(0.0), 0.01), 0.06);
    EXPECT_GT(change(Vec3(0.0), 0.5), 0.3);
}

TEST(GasSources, AFastSourceSweepsACapsule) {
    AirSource source{.radius = 0.15, .smoke = 1, .noise = 0};
    set_value(source.position, keyed_in_time({{0, {-0.6, -0.45, 0}}, {1.0 / 60, {0.6, 0.45, 0}}}));
    EXPECT_NEAR(amount_from(source) / (pi * 0.15 * 0.15 * 1.5 + ball_volume(0.15)), 1, 0.03);
}

TEST(GasSources, ASpinningLineSweepsADiscWithoutGaps) {
    AirSource source = even_smoke(LineShape{{{-0.8, 0, 0}, {0.8, 0, 0}}});
    set_value(source.rotation, keyed_in_time({{0, Vec3(0.0)}, {1.0 / 60, {0, 180, 0}}}));
    SourceFixture fixture(box_with(source));
    fixture.inject();
    for (double angle = 0; angle < 2 * pi; angle += 0.01)
        ASSERT_GT(fixture.at(0.77 * Vec3(std::cos(angle), 0, std::sin(angle))), 0.99) << angle;
}

TEST(GasSources, APuffShorterThanASubstepIsNotMissed) {
    AirSource source{.smoke = 1, .noise = 0};
    set_value(source.strength,
              keyed_in_time({{0, Vec3(0.0)}, {0.001, Vec3(1.0)}, {0.002, Vec3(0.0)}}, Interpolation::step));
    EXPECT_NEAR(amount_from(source) / ball_volume(0.25), 1, 0.01);
    EXPECT_EQ(SourceFixture(box_with(source)).inject(0.5).gas.brick_count(), 0);
}

TEST(SourceWalls, ADiscOnAFloorFeedsOnlyTheSideAbove) {
    for (const double height : {0.0, 0.013, 0.025, 0.026, 0.049}) {
        const Collider slab{.geometry = Box{.center = {0, height - 0.25, 0}, .size = {1.9, 0.5, 1.9}}};
        for (const Collider& floor : {Collider{.geometry = Plane{.center = {0, height, 0}}}, slab}) {
            AirSource source = even_smoke(DiscShape{0.6});
            source.position = Vec3(0, height, 0);
            SourceFixture fixture(box_with(source, {floor}));
            fixture.inject();
            EXPECT_EQ(fixture.amount_where([&](const Vec3& center) { return center.y < height; }), 0) << height;
            EXPECT_GT(fixture.amount(), 0.45 * test_cell * pi * 0.36) << height;
        }
    }
}

TEST(SourceWalls, NoGasPassesAWallThatTheSourceTouches) {
    const Vec3 normal = glm::normalize(Vec3(1, 0.3, 0.2));
    const Collider sheet{.geometry = Plane{.center = 0.4 * normal, .normal = normal, .size = Vec2(1.8)}};
    for (const Shape& shape :
         std::vector<Shape>{SphereShape{0.4}, SphereShape{0.4, true}, LineShape{{Vec3(0.0), 0.4 * normal}}}) {
        const AirSource source{.shape = shape, .smoke = 1, .noise = 2};
        const auto is_behind = [&](const Vec3& center) { return glm::dot(center, normal) > 0.4; };
        EXPECT_GT(SourceFixture(box_with(source)).inject().amount_where(is_behind), 0);
        SourceFixture fixture(box_with(source, {sheet}));
        EXPECT_EQ(fixture.inject().amount_where(is_behind), 0);
        EXPECT_GT(fixture.amount(), 0.8 * amount_from(source));
    }
}

TEST(SourceWalls, ASourceThatIsAlsoAColliderFeedsItsOutside) {
    const auto expect_coat = [](const AirSource& source, const Collider& body, double area, const auto& is_inside) {
        SourceFixture fixture(box_with(source, {body}));
        EXPECT_EQ(fixture.inject().amount_where(is_inside), 0);
        EXPECT_NEAR(fixture.amount() / (area * test_cell), 1.1, 0.2);
    };
    expect_coat(even_smoke(MeshShape{octahedron_file(), 0.81}),
                {.geometry = Mesh{.file = octahedron_file(), .scale = Vec3(0.81)}}, 4 * std::sqrt(3) * 0.81 * 0.81,
                [](const Vec3& center) { return glm::dot(glm::abs(center), Vec3(1.0)) < 0.81; });
    expect_coat(even_smoke(BoxShape{Vec3(0.95)}), {.geometry = Box{.size = Vec3(0.95)}}, 6 * 0.95 * 0.95,
                [](const Vec3& center) { return max_component(glm::abs(center)) < 0.475; });
    expect_coat({.radius = 0.6, .smoke = 1, .noise = 0}, {.geometry = Sphere{.radius = 0.6}}, 4 * pi * 0.36,
                [](const Vec3& center) { return glm::length(center) < 0.598; });
}

TEST(SourceWalls, ACollidersInsideIsFedOnlyIfTheSourceIsInIt) {
    const AirSource source{.radius = 0.5, .smoke = 1, .noise = 0};
    EXPECT_NEAR(amount_from(source, {{.geometry = Box{.size = Vec3(0.4)}}}), ball_volume(0.5) - 0.064, 0.005);
    EXPECT_NEAR(amount_from(source, {{.geometry = Box{.size = Vec3(1.5)}}}), ball_volume(0.5), 0.005);
}

TEST(SourceWalls, AMovingWallIsFollowed) {
    Collider lid{.geometry = Plane{.normal = {0, -1, 0}}};
    set_value(lid.motion.offset, keyed_in_time({{0, {0, 0.9, 0}}, {1, {0, 0.25, 0}}}));
    SourceFixture fixture(box_with({.radius = 0.5, .smoke = 1, .noise = 0}, {lid}));
    EXPECT_NEAR(fixture.inject().amount(), ball_volume(0.5), 0.005);
    fixture.gas = GasGrid(fixture.cells, 2, 1);
    const double cap = pi * 0.25 * 0.25 * (3 * 0.5 - 0.25) / 3;
    EXPECT_NEAR(fixture.inject(2).amount(), ball_volume(0.5) - cap, 0.005);
}

TEST(SourceWidth, IsTheDiameterOfTheFootprint) {
    const auto width_of = [](const Shape& shape, const Vec3& rotation = Vec3(0.0)) {
        return source_width({.shape = shape, .rotation = rotation}, 0.01);
    };
    EXPECT_NEAR(source_width({.radius = 0.3}, 0.01), 0.6, 1e-9);
    EXPECT_NEAR(width_of(DiscShape{0.3}), 0.6, 1e-9);
    EXPECT_NEAR(width_of(ConeShape{0.3, 0.4}), 0.6, 1e-9);
    EXPECT_NEAR(width_of(BoxShape{{2, 1, 3}}), 2 * std::sqrt(6 / pi), 1e-9);
    EXPECT_NEAR(width_of(BoxShape{{2, 1, 3}}, {90, 0, 0}), 2 * std::sqrt(2 / pi), 1e-9);
    EXPECT_NEAR(width_of(MeshShape{octahedron_file(), 2}), 2 * std::sqrt(8 / pi), 1e-9);
    EXPECT_NEAR(width_of(PointShape()), 0.02, 1e-9);
}

}  // namespace
}  // namespace plume::air
