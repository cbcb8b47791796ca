#include "render/snow_shape.h"

#include <algorithm>

namespace plume {
namespace {

/// Over this fraction of the map's width, its depths fade to the depth outside it.
constexpr double border_share = 0.12;
/// Along each side of the blanket. Software GL is slow at small triangles.
constexpr int most_blanket_squares = 112;

int cells_from_edge(const Terrain& terrain, glm::ivec2 cell) {
    const glm::ivec2 from_edges = glm::min(cell, terrain.side() - 1 - cell);
    return std::min(from_edges.x, from_edges.y);
}

double depth_at(const SnowCover& cover, size_t site) {
    return static_cast<double>(cover.depths()[site]) * SnowCover::grain_depth;
}

template <class Visit>
void for_each_cell(int side, const Visit& visit) {
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) visit(glm::ivec2(column, row));
    }
}

double mean_along_border(const SnowCover& cover) {
    const Terrain& terrain = cover.terrain();
    double sum = 0;
    int count = 0;
    for_each_cell(terrain.side(), [&](glm::ivec2 cell) {
        if (cells_from_edge(terrain, cell) >= border_share * terrain.side()) return;
        sum += depth_at(cover, terrain.index_of(cell));
        ++count;
    });
    return sum / count;
}

/// The snow depth on the ground in each cell. The outermost two rings of cells have exactly `outside_depth`.
std::vector<double> ground_depths(const SnowCover& cover, double beyond) {
    const Terrain& terrain = cover.terrain();
    std::vector<double> depths(terrain.cell_count());
    for_each_cell(terrain.side(), [&](glm::ivec2 cell) {
        const double own = glm::smoothstep(0.0, border_share * terrain.side(), cells_from_edge(terrain, cell) - 1.0);
        depths[terrain.index_of(cell)] = glm::mix(beyond, depth_at(cover, terrain.index_of(cell)), own);
    });
    return depths;
}

/// Corners go counter-clockwise from above. A triangle is left out unless one of its corners is visible.
template <class Shows>
void add_square(const std::array<uint32_t, 4>& corners, const Shows& shows, SnowMesh& mesh) {
    for (const size_t last : {2, 3}) {
        const std::array triangle{corners[0], corners[last - 1], corners[last]};
        if (std::ranges::any_of(triangle, shows)) {
            mesh.triangles.insert(mesh.triangles.end(), triangle.begin(), triangle.end());
        }
    }
}

/// Extends the blanket to the horizon with square rings, each four times as wide as the last. They start just inside
/// the map, so that no crack can open.
void add_surroundings(const Terrain& terrain, double height, SnowMesh& mesh) {
    constexpr uint32_t rings = 10;
    const Vec3 low = terrain.middle_of(glm::ivec2(0)) + 0.1 * terrain.cell_width();
    const Vec3 high = terrain.middle_of(glm::ivec2(terrain.side() - 1)) - 0.1 * terrain.cell_width();
    const auto first = static_cast<uint32_t>(mesh.corners.size());
    double reach = 0.5 * (high.x - low.x);
    for (uint32_t ring = 0; ring <= rings; ++ring, reach *= 4) {
        for (const Vec2& way : {Vec2(1, 1), Vec2(-1, 1), Vec2(-1, -1), Vec2(1, -1)}) {
            const Vec3 place = 0.5 * (low + high) + reach * Vec3(way.x, 0, way.y);
            mesh.corners.push_back({glm::vec3(place.x, height, place.z), {0, 1, 0}});
        }
    }
    for (uint32_t inner = 0; inner < 4 * rings; ++inner) {
        const uint32_t next = inner / 4 * 4 + (inner + 1) % 4;
        add_square(
            {first + inner, first + next, first + next + 4, first + inner + 4}, [](uint32_t) { return true; }, mesh);
    }
}

SnowMesh blanket_of(const Terrain& terrain, const std::vector<double>& depths, double dusting) {
    const int last = terrain.side() - 1;
    const int squares = std::min(last, most_blanket_squares);
    const int reach = (last + squares - 1) / squares;
    const auto depth_near = [&](glm::ivec2 cell) { return depths[terrain.index_of(glm::clamp(cell, 0, last))]; };
    SnowMesh mesh;
    for_each_cell(squares + 1, [&](glm::ivec2 corner) {
        const glm::ivec2 cell = corner * last / squares;
        const auto fall = [&](glm::ivec2 step) { return depth_near(cell - step) - depth_near(cell + step); };
        const Vec3 normal(fall({reach, 0}), 2 * reach * terrain.cell_width(), fall({0, reach}));
        mesh.corners.push_back(
            {terrain.middle_of(cell) + Vec3(0, depth_near(cell) - dusting, 0), glm::normalize(normal)});
    });
    const auto ground = static_cast<float>(terrain.ground_height());
    const auto is_above_ground = [&](uint32_t corner) { return mesh.corners[corner].position.y > ground; };
    for_each_cell(squares, [&](glm::ivec2 square) {
        const auto across = static_cast<uint32_t>(squares + 1);
        const uint32_t first = square.y * across + square.x;
        add_square({first, first + across, first + across + 1, first + 1}, is_above_ground, mesh);
    });
    if (depths.front() > dusting) add_surroundings(terrain, terrain.ground_height() + depths.front() - dusting, mesh);
    return mesh;
}

/// Moves each of the first `movable_count` vertices halfway to the centroid of its neighbours.
void round_off(size_t free, SnowMesh& mesh) {
    std::vector<glm::vec4> sums(mesh.corners.size());
    for (size_t index = 0; index < mesh.triangles.size(); ++index) {
        const uint32_t next = mesh.triangles[index / 3 * 3 + (index + 1) % 3];
        sums[mesh.triangles[index]] += glm::vec4(mesh.corners[next].position, 1);
    }
    for (size_t corner = 0; corner < free; ++corner) {
        glm::vec3& position = mesh.corners[corner].position;
        if (sums[corner].w > 0) position = glm::mix(position, glm::vec3(sums[corner]) / sums[corner].w, 0.5F);
    }
}

void find_normals(SnowMesh& mesh) {
    for (size_t first = 0; first < mesh.triangles.size(); first += 3) {
        const auto corner = [&](size_t index) -> SnowMesh::Corner& {
            return mesh.corners[mesh.triangles[first + index]];
        };
        const glm::vec3 area =
            glm::cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
        for (size_t index = 0; index < 3; ++index) corner(index).normal += area;
    }
    for (SnowMesh::Corner& corner : mesh.corners) corner.normal = unit_or(corner.normal, {0, 1, 0});
}

/// One vertex over each raised cell, joined to vertices on the surface's rim, where the snow has no depth.
SnowMesh caps_of(const SnowCover& cover, double dusting) {
    const Terrain& terrain = cover.terrain();
    const std::vector<Terrain::Perch>& perches = terrain.perches();
    const auto depth_on = [&](size_t perch) { return depth_at(cover, terrain.cell_count() + perch); };
    SnowMesh mesh;
    for (size_t perch = 0; perch < perches.size(); ++perch) {
        const Vec3 middle = terrain.middle_of(perches[perch].cell);
        mesh.corners.push_back({Vec3(middle.x, perches[perch].height + depth_on(perch) - dusting, middle.z), {}});
    }
    std::vector<int> rim_corners(terrain.cell_count(), Terrain::none);
    const auto corner_joined_to = [&](double height, glm::ivec2 cell) {
        if (terrain.perch_at(cell) != Terrain::none && terrain.joins(height, terrain.top_at(cell))) {
            return terrain.perch_at(cell);
        }
        const std::optional<Vec3> rim = terrain.rim_at(cell);
        if (!rim || !terrain.joins(0.5 * height, 0.5 * rim->y)) return Terrain::none;  // a rim is up to two steps off
        int& corner = rim_corners[terrain.index_of(cell)];
        if (corner == Terrain::none) {
            corner = static_cast<int>(mesh.corners.size());
            mesh.corners.push_back({*rim, {}});
        }
        return corner;
    };
    const auto is_deep = [&](uint32_t corner) { return corner < perches.size() && depth_on(corner) > dusting; };
    for_each_cell(terrain.side() - 1, [&](glm::ivec2 first) {
        const std::array cells{first, first + glm::ivec2(0, 1), first + 1, first + glm::ivec2(1, 0)};
        double highest = -infinity;
        for (const glm::ivec2& cell : cells) {
            if (terrain.perch_at(cell) != Terrain::none) highest = std::max(highest, terrain.top_at(cell));
        }
        if (highest == -infinity) return;
        std::array<uint32_t, 4> corners{};
        for (size_t index = 0; index < 4; ++index) {
            const int corner = corner_joined_to(highest, cells[index]);
            if (corner == Terrain::none) return;
            corners[index] = corner;
        }
        add_square(corners, is_deep, mesh);
    });
    for (int pass = 0; pass < 2; ++pass) round_off(perches.size(), mesh);
    find_normals(mesh);
    return mesh;
}

std::vector<glm::vec4> map_of(const SnowCover& cover, const std::vector<double>& ground, double dusting) {
    const Terrain& terrain = cover.terrain();
    std::vector<glm::vec4> map;
    map.reserve(ground.size());
    const double level = terrain.ground_height();
    for (const double depth : ground) map.emplace_back(depth / dusting, depth / dusting, level, level);
    // Dilate each raised cell into its neighbours, so that bilinear filtering does not mix it with the ground.
    for (size_t index = 0; index < terrain.perches().size(); ++index) {
        const Terrain::Perch& perch = terrain.perches()[index];
        const auto claim = [&](glm::ivec2 cell) {
            if (cells_from_edge(terrain, cell) < 1) return;
            glm::vec4& texel = map[terrain.index_of(cell)];
            if (texel.z > perch.height) return;
            texel = {texel.x, depth_at(cover, terrain.cell_count() + index) / dusting, perch.height, level};
        };
        claim(perch.cell);
        for (const auto& [x, z] : Terrain::neighbours) {
            const glm::ivec2 cell = perch.cell + glm::ivec2(x, z);
            if (terrain.perch_at(cell) == Terrain::none) claim(cell);
        }
    }
    return map;
}

}  // namespace

SnowShape::SnowShape(const SnowCover& cover, double dusting)
    : caps(caps_of(cover, dusting)),
      beyond(mean_along_border(cover)),
      deepest(static_cast<double>(std::ranges::max(cover.depths())) * SnowCover::grain_depth) {
    const std::vector<double> ground = ground_depths(cover, beyond);
    blanket = blanket_of(cover.terrain(), ground, dusting);
    map = map_of(cover, ground, dusting);
}

}  // namespace plume
