/// The search structures: that they find what brute force finds, and that emitters share them.

#include "sim/collide/collision_world.h"

#include <numbers>
#include <random>
#include <set>

#include "core/parallel.h"
#include "sim/collide/collider_support.h"
#include "sim/collide/collision_world_cache.h"
#include "sim/collide/kinematic/kinematic_body.h"

namespace plume {
namespace {

/// A closed ring of radius 1 around Y, with a tube of radius 0.4 ± `bumps`, in 2 × `around` × `across` triangles.
Mesh torus_mesh(uint32_t around, uint32_t across, double bumps = 0) {
    const auto mesh = std::make_shared<TriangleMesh>();
    const auto index = [&](uint32_t i, uint32_t j) { return i % around * across + j % across; };
    for (uint32_t i = 0; i < around; ++i) {
        for (uint32_t j = 0; j < across; ++j) {
            const double u = 2 * std::numbers::pi * i / around;
            const double v = 2 * std::numbers::pi * j / across;
            const double tube = 0.4 + bumps * std::sin(20 * u) * std::sin(9 * v);
            const double radius = 1 + tube * std::cos(v);
            mesh->points.emplace_back(radius * std::cos(u), tube * std::sin(v), radius * std::sin(u));
            mesh->triangles.push_back({index(i, j), index(i, j + 1), index(i + 1, j + 1)});
            mesh->triangles.push_back({index(i, j), index(i + 1, j + 1), index(i + 1, j)});
        }
    }
    return {.file = {"torus", mesh}};
}

/// Compares sweeps and closest points near `center` with tests of every face and sphere.
void expect_as_brute_force(const std::vector<Collider>& colliders, const std::vector<uint32_t>& indices,
                           const Vec3& center, int trials) {
    const auto world = CollisionWorldCache(colliders, 60).world_of(indices, 0.1);
    std::vector<Face> faces;
    for (const uint32_t index : indices) {
        if (colliders[index].sphere()) continue;
        for (const Facet& facet : colliders[index].facets()) faces.push_back(Face::from_facet(facet, index));
    }
    std::mt19937 random(2);
    ClosestPoints closest;
    for (int trial = 0; trial < trials; ++trial) {
        const Vec3 from = center + random_in({Vec3(-1.5, -0.6, -1.5), Vec3(1.5, 0.6, 1.5)}, random);
        const double reach = std::array{0.6, 0.1, 0.1, 0.03}[trial % 4];
        const Sweep sweep{from, from + random_in({Vec3(-reach), Vec3(reach)}, random), 1e-5, 1e-5};
        double first = infinity;
        std::vector<double> expected(colliders.size(), reach);
        std::vector<double> found = expected;
        const auto test = [&](const auto& primitive) {
            first = std::min(first, primitive.time_of_impact(sweep));
            double& distance = expected[primitive.collider];
            distance = std::min(distance, primitive.separation(from, distance).distance);
        };
        std::ranges::for_each(faces, test);
        std::ranges::for_each(world->spheres(), test);
        ASSERT_EQ(world->first_hit(sweep).fraction, first) << trial;
        world->find_closest(from, reach, closest);
        for (const auto& [collider, separation] : closest.entries()) found[collider] = separation.distance;
        for (size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], 1e-5) << trial << " " << i;
    }
}

TEST(CollisionWorld, AgreesWithBruteForceOnMixedColliders) {
    std::vector<Collider> colliders{{Box{Vec3(0.1), {1, 2, 0.7}}},
                                    {Plane{.center = {0, -0.5, 0}, .size = Vec2(100)}},
                                    {Tube{{{0, -1, 0}, {0, 1, 0}, {2, 1.5, 0.3}}, 0.5, 12, true, 0.5}},
                                    {torus_mesh(24, 12)}};
    std::vector<uint32_t> indices{0, 1, 2, 3};
    for (int i = 0; i < 12; ++i) {
        indices.push_back(static_cast<uint32_t>(colliders.size()));
        colliders.push_back({Sphere{{std::cos(i), 0, std::sin(i)}, 0.2}});
    }
    expect_as_brute_force(colliders, indices, Vec3(0.0), 3000);
    expect_as_brute_force(colliders, {0, 2}, Vec3(0.0), 1000);
}

TEST(CollisionWorld, AgreesWithBruteForceOnDenseAndSliverMeshesFarFromTheOrigin) {
    for (Mesh mesh : {torus_mesh(200, 100, 0.02), torus_mesh(6, 2000)}) {
        mesh.position = {3000, -200, 50};
        expect_as_brute_force({{mesh}}, {0}, mesh.position, 500);
    }
}

TEST(CollisionWorld, ADenseMeshLetsNoParticleOut) {
    for (const Response& response : {Response{Bounce{1}}, Response{Spring{}}}) {
        const auto setup = spray_setup({{torus_mesh(300, 120, 0.02)}}, {1, 0, 0}, 3, response, 1000);
        for (const Particle& particle : particles_at(setup, 1)) {
            const Vec3& p = particle.position;
            ASSERT_LT(std::hypot(std::hypot(p.x, p.z) - 1, p.y), 0.42);
        }
    }
}

TEST(CollisionWorld, IsTheSameWhateverThreadsBuildIt) {
    const auto setup = spray_setup({{torus_mesh(120, 60, 0.02)}}, {1, 0, 0}, 3, Spring{}, 500);
    const uint64_t expected = hash_at(setup, 0.7);
    const ThreadLimit one_thread(1);
    EXPECT_EQ(hash_at(setup, 0.7), expected);
}

TEST(CollisionWorldCache, SharesAMeshAmongAllMarginsAndSubsets) {
    std::vector<Collider> colliders{{torus_mesh(24, 12)}};
    for (int i = 1; i <= 50; ++i) {
        colliders.push_back({Box{{i, 0, 0}}});
        colliders.back().affects.names = {{std::to_string(i)}};
    }
    CollisionWorldCache cache(colliders, 60);
    std::set<const ColliderGroup*> groups;
    std::set<const BroadPhaseGrid*> mesh_grids;
    for (uint32_t i = 1; i <= 50; ++i) {
        const auto world = cache.world_of(std::array{0U, i}, 0.05 + 0.001 * i);
        for (const CollisionWorld::GroupView& view : world->groups()) groups.insert(view.group.get());
        mesh_grids.insert(world->groups()[0].grid);
        EXPECT_GE(world->groups()[0].grid->query_radius(), 0.1 + 0.001 * i);
    }
    EXPECT_LE(groups.size(), 4);
    EXPECT_LE(mesh_grids.size(), 2);
}

TEST(CollisionWorldCache, SharesAKinematicBodysGeometryAndAnimation) {
    const std::vector<Collider> colliders(2, {.geometry = Box{}, .motion = {.offset = constant_rate({1, 0, 0})}});
    CollisionWorldCache cache(colliders, 60);
    const KinematicBody body = cache.body_of(std::array{0U});
    EXPECT_EQ(cache.body_of(std::array{0U}).geometry, body.geometry);
    EXPECT_NE(cache.body_of(std::array{0U, 1U}).geometry, body.geometry);
    EXPECT_EQ(cache.body_of(std::array{0U, 1U}).animation, body.animation);
}

TEST(CollisionWorldCache, EachEmitterMeetsOnlyItsOwnOfManySharedColliders) {
    for (const Response& response : {Response{Bounce{0}}, Response{Spring{1e4, 0.05, 100}}}) {
        auto setup = single_particle_setup({}, {0, 1, 0}, Vec3(0.0), response);
        setup.emitters.resize(10, setup.emitters[0]);
        for (size_t i = 0; i < 10; ++i) {
            setup.emitters[i].name = std::to_string(i);
            setup.colliders.push_back({Plane{.center = {0, -0.02 * static_cast<double>(i), 0}, .size = Vec2(2)}});
            setup.colliders.back().affects.names = {{setup.emitters[i].name}};
        }
        const double gap = std::holds_alternative<Spring>(response) ? 0.05 - earth_gravity / 1e4 : 0;
        for (const Particle& particle : particles_at(setup, 3))
            EXPECT_NEAR(particle.position.y, gap - 0.02 * static_cast<double>(particle.emitter), 1e-4);
    }
}

TEST(CollisionWorldCache, AnotherEmittersMarginChangesNothing) {
    auto setup = spray_setup({{torus_mesh(24, 12)}}, {0, 0.2, 0}, 3, Spring{}, 200);
    const std::vector<Particle> alone = particles_at(setup, 1);
    setup.emitters.insert(setup.emitters.begin(), setup.emitters[0]);
    setup.emitters[0].name = "other";
    setup.emitters[0].response = Spring{.margin = 0.3};
    const std::vector<Particle> both = particles_at(setup, 1);
    for (size_t i = 0; i < alone.size(); ++i) ASSERT_EQ(both.at(200 + i).position, alone[i].position);
}

}  // namespace
}  // namespace plume
