#include "stage/prop_lods.h"

#include <gtest/gtest.h>

#include "geometry/triangle_mesh.h"

namespace plume {
namespace {

/// A unit sphere of 8,192 triangles, as a mesh file would give it.
Mesh sphere_mesh() {
    auto mesh = std::make_shared<TriangleMesh>();
    std::map<std::array<double, 3>, uint32_t> indices;
    for (const Facet& facet : Sphere{.radius = 1}.facets()) {
        std::array<uint32_t, 3>& triangle = mesh->triangles.emplace_back();
        for (size_t corner = 0; corner < 3; ++corner) {
            const Vec3& point = facet.vertices[corner];
            const auto [entry, is_new] = indices.try_emplace({point.x, point.y, point.z}, mesh->points.size());
            if (is_new) mesh->points.push_back(point);
            triangle[corner] = entry->second;
        }
    }
    return {.file = {"ball.obj", mesh}};
}

TEST(PropLods, AWorldWithFewFacetsHasFullDetail) {
    const std::vector<Prop> props(3, Prop{Sphere{.radius = 1}});
    EXPECT_EQ(PropLods(props).level_for(props[0], 1e9), PropLods::full);
}

TEST(PropLods, ALevelOfASphereOrAMeshIsCheaperAndStaysNearTheSurface) {
    for (const Prop& ball : {Prop{Sphere{.radius = 1}}, Prop{sphere_mesh()}}) {
        const std::vector<Prop> props(100, ball);
        PropLods lods(props);
        for (const auto& [max_error, max_facets] : {std::pair{0.1, 300U}, {0.02, 1200U}}) {
            const int level = lods.level_for(ball, max_error);
            lods.prepare(ball, level);
            const Facets facets = lods.tessellate(ball, level);
            EXPECT_LT(facets.size(), max_facets);
            for (const Facet& facet : facets) {
                const Vec3 centroid = (facet.vertices[0] + facet.vertices[1] + facet.vertices[2]) / 3.0;
                ASSERT_NEAR(glm::length(centroid), 1, 1.5 * max_error);
            }
        }
    }
}

TEST(PropLods, TheFacetsOfACrowdAreBoundedForEveryCurvedShape) {
    const Tube tube{.path = {{0, 0, 0}, {0, 9, 0}}, .radius = 1, .sides = 1024};
    for (const Prop& prop : {Prop{Sphere{.radius = 1}}, Prop{sphere_mesh()}, Prop{Rock{}}, Prop{tube}}) {
        const std::vector<Prop> props(1000, prop);
        PropLods lods(props);
        const int level = lods.level_for(prop, lods.affordable_error());
        lods.prepare(prop, level);
        EXPECT_LE(lods.tessellate(prop, level).size(), 300U);
    }
}

}  // namespace
}  // namespace plume
