#include <random>

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "sim/collide/collider_support.h"
#include "sim/collide/collision_world.h"
#include "sim/collide/collision_world_cache.h"

namespace plume {
namespace {

const std::array<Response, 5> surviving_responses{Bounce{1}, Bounce{0.4, 0.2}, Spring{}, Spring{1e9, 0}, Stick{}};

/// A scale, and a distance from the origin.
struct Placement {
    double scale;
    double offset;

    Vec3 operator()(const Vec3& point) const { return scale * point + offset * Vec3(1, -0.7, 0.9); }
};
constexpr std::array<Placement, 6> placements{{{1, 0}, {1e-3, 0}, {1e3, 0}, {1, 1e3}, {1e-3, 1}, {1e3, 9e5}}};

/// Three closed containers. The third has the tightest bend that is allowed.
std::vector<Collider> vessels(const Placement& placement) {
    Tube mitred{.radius = 0.5 * placement.scale, .sides = 7, .caps = true};
    for (const Vec3& point : {Vec3(0, -1, 0), {0, 1, 0}, {2, 1.5, 0.3}, {2, 0, 2}})
        mitred.path.push_back(placement(point));
    Tube rounded = mitred;
    rounded.sides = 12;
    rounded.bend_radius = rounded.radius;
    return {{Box{placement(Vec3(0.1)), placement.scale * Vec3(1, 2, 0.7)}}, {mitred}, {rounded}};
}

Facets facets_of(const Collider& collider) {
    return std::visit([](const auto& shape) { return shape.facets(); }, collider.geometry);
}

/// By the winding number, from the solid angles of Van Oosterom and Strackee.
bool encloses(const Facets& facets, const Vec3& point) {
    double half_angles = 0;
    for (const Facet& facet : facets) {
        for (size_t i = 2; i < facet.vertex_count; ++i) {
            const Vec3 a = glm::normalize(facet.vertices[0] - point);
            const Vec3 b = glm::normalize(facet.vertices[i - 1] - point);
            const Vec3 c = glm::normalize(facet.vertices[i] - point);
            half_angles +=
                std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
        }
    }
    return half_angles > 3;
}

ptrdiff_t count_inside(const SimulationSetup& setup, double time) {
    const Facets facets = facets_of(setup.colliders[0]);
    return std::ranges::count_if(particles_at(setup, time),
                                 [&](const Particle& particle) { return encloses(facets, particle.position); });
}

TEST(Sweep, AClosedVesselHoldsItsParticlesAtAnyScalePositionAndSpeed) {
    for (const Placement& placement : placements) {
        for (const Collider& vessel : vessels(placement)) {
            plume::SimulationSetup setup{.forces = {{Gravity{placement.scale * Vec3(3, -20, 1)}}},
                                         .colliders = {vessel}};
            for (const Response& response : surviving_responses) {
                for (const double speed : {3.0, 900.0}) {
                    Emitter& emitter = setup.emitters.emplace_back(burst_of(speed < 10 ? 100 : 10));
                    emitter.name = std::to_string(setup.emitters.size());
                    emitter.position = placement(Vec3(0.0));
                    emitter.velocity = VelocityCone{.spread = 180, .speed = {0, speed * placement.scale}};
                    emitter.response = response;
                }
            }
            EXPECT_EQ(count_inside(setup, 1.01), 550) << placement.scale << " " << placement.offset;
        }
    }
}

TEST(Sweep, ParticlesAimedAtCornersAndEdgesStayOnTheirSide) {
    for (const Placement& placement : placements) {
        for (const Collider& vessel : vessels(placement)) {
            const Facets facets = facets_of(vessel);
            for (const bool inside : {true, false}) {
                const Vec3 start = placement(inside ? Vec3(0.0) : Vec3(-2, 3, 1));
                plume::SimulationSetup setup{.colliders = {vessel}};
                for (size_t i = 0; i < 100; ++i) {
                    const Facet& facet = facets[i * 7 % facets.size()];
                    const Vec3 target =
                        glm::mix(facet.vertices[i % 4], facet.vertices[(i + 1) % 4], i % 3 == 0 ? 0.5 : 0.0);
                    Emitter& emitter = setup.emitters.emplace_back(burst_of(1));
                    emitter.position = start;
                    emitter.velocity = VectorValue((target - start) * (i < 50 ? 60.0 : 7.0));
                    emitter.response = surviving_responses[i % surviving_responses.size()];
                }
                EXPECT_EQ(count_inside(setup, 0.3), inside ? 100 : 0) << placement.scale << " " << placement.offset;
            }
        }
    }
}

TEST(Sweep, NoRayPassesThroughACornerOrAnEdge) {
    std::mt19937 random(1);
    for (const Placement& placement : placements) {
        for (const Collider& vessel : vessels(placement)) {
            const auto world = CollisionWorldCache({vessel}, 60).world_of(std::array{0U}, 0);
            int misses = 0;
            for (const Facet& facet : facets_of(vessel)) {
                for (size_t i = 0; i < 40; ++i) {
                    const Vec3 target =
                        glm::mix(facet.vertices[i % 4], facet.vertices[(i + 1) % 4], i < 20 ? 0.0 : 0.3);
                    const Vec3 half =
                        random_in({Vec3(-1.0), Vec3(1.0)}, random) * placement.scale * (i % 5 == 0 ? 5 : 0.01);
                    const double skin = world->skin(target - half, target + half);
                    misses += world->first_hit({target - half, target + half, skin, 0.5 * skin}).face == nullptr;
                }
            }
            EXPECT_EQ(misses, 0) << placement.scale << " " << placement.offset;
        }
    }
}

TEST(Sweep, ParticlesBornOnASurfaceAreInFrontOfIt) {
    const Polygon tile{{{-9, 0.7, -9}, {9, 0.7, -9}, {9, 0.7, 9}, {-9, 0.7, 9}}};  // 0.7 rounds down to a float.
    for (const Collider& floor : {Collider{Plane{.center = {0, 0.7, 0}}}, Collider{tile}}) {
        for (const Response& response : surviving_responses) {
            plume::SimulationSetup setup{.forces = {{Gravity{}}}, .colliders = {floor}, .emitters = {burst_of(200)}};
            setup.emitters[0].rate = 200;
            setup.emitters[0].position = Vec3(0, 0.7, 0);
            setup.emitters[0].velocity = VelocityCone{.spread = 180, .speed = {0, 2}};
            setup.emitters[0].response = response;
            for (const Particle& particle : particles_at(setup, 1)) ASSERT_GE(particle.position.y, 0.7);
        }
    }
}

TEST(Sweep, ElasticParticlesKeepTheirSpeedInAnAcuteWedge) {
    plume::SimulationSetup setup{.emitters = {burst_of(300)}};
    setup.colliders = {{Plane{.normal = {1, 0.05, 0}}}, {Plane{.normal = {-1, 0.05, 0}}}};
    setup.emitters[0].position = Vec3(0, 1, 0);
    setup.emitters[0].velocity = VelocityCone{{0, -1, 0}, 3, 50};
    setup.emitters[0].response = Bounce{1};
    for (const Particle& particle : particles_at(setup, 1)) {
        ASSERT_LT(std::abs(particle.position.x), 0.05 * particle.position.y);
        ASSERT_GT(particle.position.y, 45);
        ASSERT_NEAR(glm::length(particle.velocity), 50, 1e-3);
    }
}

TEST(Sweep, ARandomWalkStaysUniformInABox) {
    plume::SimulationSetup setup{.forces = {{Diffusion{0.1}}}, .colliders = {{Box{}}}, .emitters = {burst_of(5000)}};
    setup.emitters[0].shape = BoxShape{Vec3(0.999)};
    setup.emitters[0].response = Bounce{};
    EXPECT_EQ(count_inside(setup, 1), 5000);
    const auto is_near_wall = [](const Particle& particle) {
        return max_component(glm::abs(particle.position)) > 0.49;
    };
    EXPECT_NEAR(std::ranges::count_if(particles_at(setup, 1), is_near_wall), 5000 * (1 - 0.98 * 0.98 * 0.98), 70);
}

SimulationSetup smoke_in_vessels(int64_t count) {
    SimulationSetup setup{
        .forces = {{Gravity{{2, 5, 0}}}, {Diffusion{}}}, .colliders = vessels({1, 0}), .emitters = {burst_of(count)}};
    setup.colliders[0].response = Bounce{0.6, 0.1};
    setup.colliders.push_back({.geometry = Plane{.center = {0, -0.8, 0}}, .response = Kill{}});
    setup.emitters[0].shape = SphereShape{0.6};
    setup.emitters[0].velocity = VelocityCone{.spread = 180, .speed = {0, 8}};
    setup.emitters[0].response = Spring{.margin = {0.02, 0.08}};
    return setup;
}

TEST(Sweep, GivesTheSameBitsOnEveryInstructionSetAndThreadCount) {
    const auto setup = smoke_in_vessels(1200);
    const uint64_t expected = hash_at(setup, 0.51);
    const ThreadLimit one_thread(1);
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_EQ(hash_at(setup, 0.51), expected) << name;
    }
    cap_instruction_set("");
}

TEST(Sweep, AParticleDoesNotDependOnItsNeighbours) {
    const std::vector<Particle> few = particles_at(smoke_in_vessels(21), 1);
    const std::vector<Particle> many = particles_at(smoke_in_vessels(100), 1);
    ASSERT_GT(few.size(), 10);
    for (size_t i = 0; i < few.size(); ++i) EXPECT_EQ(few[i].position, many.at(i).position);
}

}  // namespace
}  // namespace plume
