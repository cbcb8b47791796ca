#include "geometry/built_in_meshes.h"

#include <gtest/gtest.h>

#include <set>

namespace plume {
namespace {

TEST(BuiltInMeshes, TheKnotIsAClosedTorusThatFacesOutward) {
    const TriangleMesh knot = built_in_mesh("builtin:knot").value_or(TriangleMesh{});
    std::set<std::pair<uint32_t, uint32_t>> edges;
    double volume = 0;
    for (const auto& [a, b, c] : knot.triangles) {
        edges.insert({{a, b}, {b, c}, {c, a}});
        volume += glm::dot(knot.points[a], glm::cross(knot.points[b], knot.points[c])) / 6;
    }
    for (const auto& [from, to] : edges) ASSERT_TRUE(edges.contains({to, from}));
    EXPECT_EQ(knot.points.size() + knot.triangles.size(), edges.size() / 2) << "the Euler characteristic is not 0";
    EXPECT_GT(volume, 0);
    EXPECT_FALSE(built_in_mesh("builtin:teapot"));
}

}  // namespace
}  // namespace plume
