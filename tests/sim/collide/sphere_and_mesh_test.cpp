#include <cmath>

#include "sim/air/grid/walls.h"
#include "sim/collide/collider_support.h"

namespace plume {
namespace {

TEST(Sphere, ReflectsAboutItsTrueNormalAtAnyRadius) {
    const Vec3 normal = glm::normalize(Vec3(0.3, 0.8, -0.52));
    for (const double radius : {0.01, 1.0, 10.0, 1000.0}) {
        for (const double side : {1.0, -1.0}) {
            const Vec3 velocity = radius * (0.2 * tangent_to(normal) - side * 0.3 * normal);
            const auto setup = without_gravity(
                single_particle_setup({{Sphere{{}, radius}}}, radius * normal - 0.51 * velocity, velocity, Bounce{1}));
            const Vec3 mirrored = glm::reflect(velocity, normal);
            EXPECT_TRUE(near(single_particle_at(setup, 1).velocity, mirrored, 2e-4 * radius)) << radius;
            EXPECT_TRUE(near(single_particle_at(setup, 1).position, radius * normal + 0.49 * mirrored, 5e-4 * radius));
        }
    }
}

TEST(Sphere, HoldsWhatRestsOnItWithinAMillimetre) {
    for (const double radius : {0.5, 10.0, 1000.0}) {
        for (const Vec3& center : {Vec3(0.0), Vec3(0, -radius, 0)}) {
            for (const Response& response : {Response{Bounce{0.3, 2}}, Response{Stick{}}}) {
                const Vec3 start = center + (radius + 0.05) * glm::normalize(Vec3(0.2, 1, 0.1));
                const auto setup = single_particle_setup({{Sphere{center, radius}}}, start, Vec3(0.0), response);
                const Vec3 rest = single_particle_at(setup, 2).position;
                EXPECT_NEAR(glm::distance(rest, center) - radius, 5e-4, 5e-4) << radius;
                EXPECT_EQ(single_particle_at(setup, 5).position, rest) << radius;
            }
        }
    }
}

TEST(Sphere, ABeadSlidesOffItsTopAtTwoThirdsOfItsHeight) {
    const auto setup = single_particle_setup({{Sphere{{}, 1}}}, {0, 1, 0}, {0.05, 0, 0}, Bounce{0.5});
    // It leaves at cos θ = 2/3 with v² = 2g/3, and keeps the horizontal part of that.
    const Particle bead = single_particle_at(setup, 3);
    EXPECT_NEAR(bead.velocity.x, 2.0 / 3 * std::sqrt(2 * earth_gravity / 3), 0.02);
}

TEST(Sphere, ABeadSwingsInsideItLikeAPendulum) {
    const auto setup =
        single_particle_setup({{Sphere{{}, 1}}}, 0.99995 * Vec3(0.5, -std::sqrt(0.75), 0), Vec3(0.0), Bounce{0.5});
    const double period = 4 * std::comp_ellint_1(std::sin(M_PI / 12)) / std::sqrt(earth_gravity);
    EXPECT_NEAR(single_particle_at(setup, period / 4).position.x, 0, 0.02);
    const Particle bead = single_particle_at(setup, 3.25 * period);
    EXPECT_NEAR(glm::length(bead.position), 1, 1e-4);
    EXPECT_NEAR(0.5 * glm::dot(bead.velocity, bead.velocity) / earth_gravity + bead.position.y, -std::sqrt(0.75), 1e-3);
}

TEST(Sphere, KeepsParticlesInAndOutAtAnySpeed) {
    const Collider ball{Sphere{{3, 2, 1}, 0.7}};
    for (const Response& response : {Response{Bounce{1}}, {Bounce{0.4, 0.2}}, {Spring{}}, {Stick{}}}) {
        for (const double speed : {3.0, 100.0, 1e4}) {
            const auto is_in = [](const Particle& particle) {
                return glm::distance(particle.position, Vec3(3, 2, 1)) < 0.7;
            };
            const Collider outer{Sphere{{3, 2.2, 1}, 1}};
            EXPECT_EQ(
                std::ranges::count_if(particles_at(spray_setup({ball}, {3.3, 2, 1}, speed, response, 300), 1), is_in),
                300);
            EXPECT_EQ(std::ranges::count_if(
                          particles_at(spray_setup({ball, outer}, {3, 3, 1}, speed, response, 300), 1), is_in),
                      0);
        }
    }
}

/// Floats are 0.1 mm apart there, so a grazing step may round to a point on the other side.
TEST(Sphere, WhatIsBornOnAFarPlanetStaysOutside) {
    const Sphere planet{{0, -1000, 0}, 1000};
    auto setup = without_gravity(spray_setup({{planet}}, planet.center, 1, Bounce{1}, 100'000));
    setup.emitters[0].shape = SphereShape{.radius = planet.radius, .surface = true};
    const auto is_in = [&](const Particle& particle) {
        return glm::distance(particle.position, planet.center) < planet.radius;
    };
    EXPECT_EQ(std::ranges::count_if(particles_at(setup, 0.1), is_in), 0);
}

TEST(Sphere, ElasticParticlesInsideKeepTheirSpeed) {
    const auto setup = without_gravity(spray_setup({{Sphere{{}, 1}}}, {0.9, 0, 0}, 50, Bounce{1}, 300));
    const auto before = particles_at(setup, 0);
    for (const Particle& after : particles_at(setup, 1)) {
        EXPECT_NEAR(glm::length(after.velocity) / glm::length(before[after.id].velocity), 1, 1e-4);
    }
}

TEST(Sphere, ItsSpringBalancesWeight) {
    auto setup = single_particle_setup({{Sphere{{0, -1000, 0}, 1000}}}, {0, 0.2, 0}, Vec3(0.0), Spring{400, 0.05, 20});
    EXPECT_NEAR(single_particle_at(setup, 3).position.y, 0.05 - earth_gravity / 400, 1e-4);
}

TEST(Sphere, ItsFacetsLieOnItAndFaceOutward) {
    const Sphere sphere{{1, 2, 3}, 2};
    double area = 0;
    for (const Facet& facet : sphere.facets()) {
        EXPECT_TRUE(near(facet.vertices[1], sphere.center + 2.0 * facet.normals[1], 1e-12));
        area += 0.5 * glm::dot(facet.area_vector(), facet.normals[0]);
    }
    EXPECT_NEAR(area, 16 * M_PI, 0.1);
}

TEST(Sphere, APlanetIsATrueWallToASmallBoxOfAir) {
    const Collider planet{Sphere{-1000.0 * glm::normalize(Vec3(1, 2, 3)), 1000}};
    const air::GridLayout grid({Vec3(-1.0), Vec3(1.0)}, 0.25);
    const auto walls = air::wall_triangles(std::array{&planet}, {Vec3(-2.0), Vec3(2.0)});
    const auto clearances = air::wall_distances(grid, walls, 20);
    grid.for_each_cell([&](const air::CellCoord& cell, size_t index) {
        const Vec3 point = -1.0 + 0.25 * (Vec3(cell) + 0.5);
        EXPECT_NEAR(0.25 * clearances[index].distance, std::abs(glm::distance(point, planet.sphere()->center) - 1000),
                    2e-3);
    });
}

TEST(Mesh, HoldsFastParticles) {
    Mesh mesh = octahedron();
    mesh.scale = {1, 2, 3};
    mesh.position = {5, 0, 0};
    const auto particles = particles_at(spray_setup({{mesh}}, {5, 0, 0}, 300, Bounce{1}, 1000), 0.5);
    ASSERT_EQ(particles.size(), 1000);
    for (const Particle& particle : particles)
        EXPECT_LT(glm::dot(glm::abs(particle.position - mesh.position), 1.0 / mesh.scale), 1);
}

TEST(Mesh, IsShadedSmoothOnlyAcrossBendsBelowItsCreaseAngle) {
    Mesh mesh = octahedron();  // Neighbours bend by 70.5 degrees.
    for (const Facet& facet : mesh.facets())
        EXPECT_TRUE(near(facet.normals[0], glm::normalize(facet.area_vector()), 1e-12));
    mesh.scale = {1, 0.1, 1};  // Now the top is nearly flat, and the rim is a blade.
    const Facet top = mesh.facets()[0];
    EXPECT_TRUE(near(top.normals[1], {0, 1, 0}, 1e-12));
    EXPECT_TRUE(near(top.normals[0], glm::normalize(Vec3(0.1, 1, 0)), 1e-12));
}

TEST(Mesh, AParticleBornOnItStartsOutside) {
    const auto setup =
        without_gravity(single_particle_setup({{octahedron()}}, {0.25, -0.5, 0.25}, {0, -1, 0}, Stick{}));
    EXPECT_NEAR(single_particle_at(setup, 1).position.y, -1.5, 1e-4);
}

}  // namespace
}  // namespace plume
