#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "geometry/shapes/surface_shape.h"

namespace plume {
namespace {

double area_of(const Facets& facets) {
    double area = 0;
    for (const Facet& facet : facets) area += 0.5 * glm::length(facet.area_vector());
    return area;
}

/// By the divergence theorem; positive if the facets face outward.
double volume_of(const Facets& facets) {
    double volume = 0;
    for (const Facet& facet : facets) volume += glm::dot(facet.vertices[0], facet.area_vector()) / 6;
    return volume;
}

/// Whether each edge is matched, bit for bit, by one that runs the other way.
bool is_closed(const Facets& facets) {
    std::map<std::array<double, 6>, int> balance;
    for (const Facet& facet : facets) {
        for (size_t i = 0; i < facet.vertex_count; ++i) {
            const Vec3 &a = facet.vertices[i], &b = facet.vertices[(i + 1) % facet.vertex_count];
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

/// The first error as "path: message", or "none".
template <class Geometry>
std::string first_error(const Geometry& geometry) {
    Diagnostics diagnostics;
    geometry.check(diagnostics);
    return diagnostics.entries().empty() ? "none"
                                         : diagnostics.entries()[0].path + ": " + diagnostics.entries()[0].message;
}

#define EXPECT_ERROR(geometry, to_string) EXPECT_PRED_FORMAT2(testing::IsSubstring, to_string, first_error(geometry))

double polygon_area(double radius, int sides) {
    return 0.5 * sides * radius * radius * std::sin(2 * std::numbers::pi / sides);
}

TEST(ColliderGeometry, ABoxIsClosedAndFacesOutward) {
    const Facets facets = Box{{0.1, 0.2, 0.3}, {1, 2, 3}}.facets();
    EXPECT_TRUE(is_closed(facets));
    EXPECT_NEAR(volume_of(facets), 6, 1e-12);
}

TEST(ColliderGeometry, APlanesSizeRunsAlongItsTangentThenAcross) {
    Plane plane{.normal = {0, -2, 0}, .size = Vec2(4, 2)};
    EXPECT_EQ(plane.facets()[0].bounds().size(), Vec3(4, 0, 2));
    EXPECT_EQ(plane.facets()[0].area_vector(), Vec3(0, -16, 0));
    plane.tangent = Vec3(0, 5, 1);
    EXPECT_EQ(plane.facets()[0].bounds().size(), Vec3(2, 0, 4));
    EXPECT_EQ((Plane{.normal = {1, 0, 0}, .size = Vec2(4, 2)}.facets()[0].bounds().size()), Vec3(0, 2, 4));
    EXPECT_TRUE(Plane{}.facets().empty());
}

TEST(ColliderGeometry, APlaneNeedsDirections) {
    EXPECT_ERROR(Plane{.normal = Vec3(0.0)}, "normal: has no length");
    EXPECT_ERROR(Plane{.tangent = Vec3(0, -3, 0)}, "tangent: runs along");
}

TEST(ColliderGeometry, AConcavePolygonKeepsItsAreaFromAnyCornerEitherWay) {
    // A comb of area 11, with points in the middle of two edges, on a slope of 3 in 4.
    const std::vector<Vec2> outline{{0, 0}, {2, 0}, {4, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                                    {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}, {0, 1}};
    Polygon comb;
    for (const Vec2& point : outline) comb.points.emplace_back(0.8 * point.x, 0.6 * point.x, point.y);
    for (size_t turn = 0; turn < 2 * outline.size(); ++turn) {
        std::rotate(comb.points.begin(), comb.points.begin() + 1, comb.points.end());
        if (turn == outline.size()) std::ranges::reverse(comb.points);
        EXPECT_EQ(first_error(comb), "none");
        EXPECT_EQ(comb.facets().size(), outline.size() - 2);
        EXPECT_NEAR(area_of(comb.facets()), 11, 1e-9);
    }
}

TEST(ColliderGeometry, APolygonMayEndOnItsFirstPoint) {
    const Polygon square{{{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}, {0, 0, 0}}};
    EXPECT_EQ(first_error(square), "none");
    EXPECT_DOUBLE_EQ(area_of(square.facets()), 1);
}

TEST(ColliderGeometry, APolygonMustBeFlatSimpleAndHaveAnArea) {
    EXPECT_ERROR((Polygon{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}}), "points: lie on one line");
    EXPECT_ERROR((Polygon{{{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}}), "points: lie on one line");
    EXPECT_ERROR((Polygon{{{0, 0, 0}, {2, 0, 0}, {2, 0, 2}, {1, 0.1, 2}, {0, 0, 2}}}), "points[3]: is 0.1 m off");
    EXPECT_ERROR((Polygon{{{0, 0, 0}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}}}), "points[2]: the edge from here crosses");
    EXPECT_ERROR((Polygon{{{0, 0, 0}, {2, 0, 0}, {1, 0, 0}, {1, 0, 1}}}), "crosses or touches");
}

TEST(ColliderGeometry, AMitredTubeIsClosedAndHoldsItsSectionTimesItsLength) {
    const Tube tube{.path = {{0, 0, 0}, {0, 2, 0}, {3, 6, 0}, {3, 6, 3}}, .radius = 0.5, .sides = 12, .caps = true};
    EXPECT_EQ(first_error(tube), "none");
    EXPECT_TRUE(is_closed(tube.facets()));
    EXPECT_NEAR(volume_of(tube.facets()), polygon_area(0.5, 12) * 10, 1e-9);
}

TEST(ColliderGeometry, ATubesSidesAreFlatAndShadedOutward) {
    const Tube tube{.path = {{0, 0, 0}, {0, 2, 0}, {3, 6, 0}, {3, 6, 3}}, .bend_radius = 1};
    for (const Facet& facet : tube.facets()) {
        const Vec3 normal = glm::normalize(facet.area_vector());
        EXPECT_NEAR(glm::dot(normal, facet.vertices[1] - facet.vertices[0]), 0, 1e-12);
        for (const Vec3& shading : facet.normals) EXPECT_GT(glm::dot(normal, shading), 0.98);
    }
}

TEST(ColliderGeometry, ABendIsAnArcOfItsRadiusOrTheLargestThatFits) {
    Tube tube{.path = {{0, 0, 0}, {0, 3, 0}, {4, 3, 0}}, .sides = 8, .caps = true};
    for (const auto& [asked, given] : {std::pair(0.5, 0.5), {2, 2}, {100, 3}}) {
        tube.bend_radius = asked;
        EXPECT_EQ(first_error(tube), "none");
        EXPECT_TRUE(is_closed(tube.facets()));
        const double length = 7 - 2 * given + 0.5 * std::numbers::pi * given;
        EXPECT_NEAR(volume_of(tube.facets()) / polygon_area(0.5, 8), length, 0.002 * given);
    }
}

TEST(ColliderGeometry, ATubeMayNotFoldOverItself) {
    EXPECT_ERROR((Tube{{{0, 0, 0}, {0, 1, 0}, {0, 1, 0}}}), "path[2]: repeats");
    EXPECT_ERROR((Tube{{{0, 0, 0}, {0, 2, 0}, {0, 1, 0}}}), "path[1]: turns the path straight back");
    EXPECT_ERROR((Tube{{{0, 0, 0}, {0, 2, 0}, {0.8, 2, 0}, {0.8, 0, 0}}}), "path[2]: is 0.2 m too close");
    EXPECT_ERROR((Tube{.path = {{0, 0, 0}, {0, 2, 0}, {2, 2, 0}}, .bend_radius = 0.2}), "bend_radius: is less");
}

}  // namespace
}  // namespace plume
