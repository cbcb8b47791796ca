#include "render/world/snow_geometry.h"

#include <algorithm>

namespace plume {
namespace {

/// Over this fraction of the map's width, its depths fade to the depth outside it.
constexpr double border_fraction = 0.12;
/// Along each side of the blanket. Software GL is slow at small triangles.
constexpr int max_blanket_quads = 112;

int cells_from_edge(const SnowTerrain& terrain, glm::ivec2 cell) {
    const glm::ivec2 from_edges = glm::min(cell, terrain.resolution() - 1 - cell);
    return std::min(from_edges.x, from_edges.y);
}

double depth_at(const SnowCover& cover, size_t site) {
    return static_cast<double>(cover.depths()[site]) * SnowCover::depth_unit;
}

template <class Visit>
void for_each_cell(int side, const Visit& visit) {
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) visit(glm::ivec2(column, row));
    }
}

double mean_border_depth(const SnowCover& cover) {
    const SnowTerrain& terrain = cover.terrain();
    double sum = 0;
    int count = 0;
    for_each_cell(terrain.resolution(), [&](glm::ivec2 cell) {
        if (cells_from_edge(terrain, cell) >= border_fraction * terrain.resolution()) return;
        sum += depth_at(cover, terrain.index_of(cell));
        ++count;
    });
    return sum / count;
}

/// The snow depth on the ground in each cell. The outermost two rings of cells have exactly `outside_depth`.
std::vector<double> ground_depths(const SnowCover& cover, double outside_depth) {
    const SnowTerrain& terrain = cover.terrain();
    std::vector<double> depths(terrain.cell_count());
    for_each_cell(terrain.resolution(), [&](glm::ivec2 cell) {
        const double weight =
            glm::smoothstep(0.0, border_fraction * terrain.resolution(), cells_from_edge(terrain, cell) - 1.0);
        depths[terrain.index_of(cell)] = glm::mix(outside_depth, depth_at(cover, terrain.index_of(cell)), weight);
    });
    return depths;
}

/// Corners go counter-clockwise from above. A triangle is left out unless one of its corners is visible.
template <class IsVisible>
void add_quad(const std::array<uint32_t, 4>& corners, const IsVisible& is_visible, IndexedMesh& mesh) {
    for (const size_t last : {2, 3}) {
        const std::array triangle{corners[0], corners[last - 1], corners[last]};
        if (std::ranges::any_of(triangle, is_visible)) {
            mesh.indices.insert(mesh.indices.end(), triangle.begin(), triangle.end());
        }
    }
}

/// Extends the blanket to the horizon with square rings, each four times as wide as the last. They start just inside
/// the map, so that no crack can open.
void add_skirt(const SnowTerrain& terrain, double height, IndexedMesh& mesh) {
    constexpr uint32_t rings = 10;
    const Vec3 low = terrain.cell_center(glm::ivec2(0)) + 0.1 * terrain.cell_width();
    const Vec3 high = terrain.cell_center(glm::ivec2(terrain.resolution() - 1)) - 0.1 * terrain.cell_width();
    const auto first = static_cast<uint32_t>(mesh.vertices.size());
    double extent = 0.5 * (high.x - low.x);
    for (uint32_t ring = 0; ring <= rings; ++ring, extent *= 4) {
        for (const Vec2& diagonal : {Vec2(1, 1), Vec2(-1, 1), Vec2(-1, -1), Vec2(1, -1)}) {
            const Vec3 position = 0.5 * (low + high) + extent * Vec3(diagonal.x, 0, diagonal.y);
            mesh.vertices.push_back({glm::vec3(position.x, height, position.z), {0, 1, 0}});
        }
    }
    for (uint32_t inner = 0; inner < 4 * rings; ++inner) {
        const uint32_t next = inner / 4 * 4 + (inner + 1) % 4;
        add_quad(
            {first + inner, first + next, first + next + 4, first + inner + 4}, [](uint32_t) { return true; }, mesh);
    }
}

IndexedMesh build_blanket(const SnowTerrain& terrain, const std::vector<double>& depths, double dusting) {
    const int last = terrain.resolution() - 1;
    const int quads = std::min(last, max_blanket_quads);
    const int stencil = (last + quads - 1) / quads;
    const auto clamped_depth = [&](glm::ivec2 cell) { return depths[terrain.index_of(glm::clamp(cell, 0, last))]; };
    IndexedMesh mesh;
    for_each_cell(quads + 1, [&](glm::ivec2 vertex) {
        const glm::ivec2 cell = vertex * last / quads;
        const auto depth_difference = [&](glm::ivec2 step) {
            return clamped_depth(cell - step) - clamped_depth(cell + step);
        };
        const Vec3 normal(depth_difference({stencil, 0}), 2 * stencil * terrain.cell_width(),
                          depth_difference({0, stencil}));
        mesh.vertices.push_back(
            {terrain.cell_center(cell) + Vec3(0, clamped_depth(cell) - dusting, 0), glm::normalize(normal)});
    });
    const auto ground = static_cast<float>(terrain.ground_height());
    const auto is_above_ground = [&](uint32_t vertex) { return mesh.vertices[vertex].position.y > ground; };
    for_each_cell(quads, [&](glm::ivec2 quad) {
        const auto row_length = static_cast<uint32_t>(quads + 1);
        const uint32_t first = quad.y * row_length + quad.x;
        add_quad({first, first + row_length, first + row_length + 1, first + 1}, is_above_ground, mesh);
    });
    if (depths.front() > dusting) add_skirt(terrain, terrain.ground_height() + depths.front() - dusting, mesh);
    return mesh;
}

/// One vertex over each raised cell, joined to vertices on the surface's rim, where the snow has no depth.
IndexedMesh build_caps(const SnowCover& cover, double dusting) {
    const SnowTerrain& terrain = cover.terrain();
    const std::vector<SnowTerrain::RaisedCell>& raised_cells = terrain.raised_cells();
    const auto depth_on = [&](size_t raised) { return depth_at(cover, terrain.cell_count() + raised); };
    IndexedMesh mesh;
    for (size_t raised = 0; raised < raised_cells.size(); ++raised) {
        const Vec3 middle = terrain.cell_center(raised_cells[raised].cell);
        mesh.vertices.push_back(
            {Vec3(middle.x, raised_cells[raised].height + depth_on(raised) - dusting, middle.z), {}});
    }
    std::vector<int> rim_vertices(terrain.cell_count(), SnowTerrain::none);
    const auto connected_vertex = [&](double height, glm::ivec2 cell) {
        if (terrain.raised_at(cell) != SnowTerrain::none && terrain.are_connected(height, terrain.top_height(cell))) {
            return terrain.raised_at(cell);
        }
        const std::optional<Vec3> rim = terrain.edge_point_at(cell);
        if (!rim || !terrain.are_connected(0.5 * height, 0.5 * rim->y))
            return SnowTerrain::none;  // a rim is up to two steps off
        int& vertex = rim_vertices[terrain.index_of(cell)];
        if (vertex == SnowTerrain::none) {
            vertex = static_cast<int>(mesh.vertices.size());
            mesh.vertices.push_back({*rim, {}});
        }
        return vertex;
    };
    const auto is_deep = [&](uint32_t vertex) { return vertex < raised_cells.size() && depth_on(vertex) > dusting; };
    for_each_cell(terrain.resolution() - 1, [&](glm::ivec2 first) {
        const std::array cells{first, first + glm::ivec2(0, 1), first + 1, first + glm::ivec2(1, 0)};
        double highest = -infinity;
        for (const glm::ivec2& cell : cells) {
            if (terrain.raised_at(cell) != SnowTerrain::none) highest = std::max(highest, terrain.top_height(cell));
        }
        if (highest == -infinity) return;
        std::array<uint32_t, 4> corners{};
        for (size_t index = 0; index < 4; ++index) {
            const int vertex = connected_vertex(highest, cells[index]);
            if (vertex == SnowTerrain::none) return;
            corners[index] = vertex;
        }
        add_quad(corners, is_deep, mesh);
    });
    for (int pass = 0; pass < 2; ++pass) laplacian_smooth(raised_cells.size(), mesh);
    compute_normals(mesh);
    return mesh;
}

std::vector<glm::vec4> build_height_map(const SnowCover& cover, const std::vector<double>& ground, double dusting) {
    const SnowTerrain& terrain = cover.terrain();
    std::vector<glm::vec4> height_map;
    height_map.reserve(ground.size());
    const double ground_height = terrain.ground_height();
    for (const double depth : ground)
        height_map.emplace_back(depth / dusting, depth / dusting, ground_height, ground_height);
    // Dilate each raised cell into its neighbours, so that bilinear filtering does not mix it with the ground.
    for (size_t index = 0; index < terrain.raised_cells().size(); ++index) {
        const SnowTerrain::RaisedCell& raised = terrain.raised_cells()[index];
        const auto write_texel = [&](glm::ivec2 cell) {
            if (cells_from_edge(terrain, cell) < 1) return;
            glm::vec4& texel = height_map[terrain.index_of(cell)];
            if (texel.z > raised.height) return;
            texel = {texel.x, depth_at(cover, terrain.cell_count() + index) / dusting, raised.height, ground_height};
        };
        write_texel(raised.cell);
        for (const auto& [x, z] : SnowTerrain::neighbours) {
            const glm::ivec2 cell = raised.cell + glm::ivec2(x, z);
            if (terrain.raised_at(cell) == SnowTerrain::none) write_texel(cell);
        }
    }
    return height_map;
}

}  // namespace

SnowGeometry::SnowGeometry(const SnowCover& cover, double dusting)
    : caps(build_caps(cover, dusting)),
      outside_depth(mean_border_depth(cover)),
      max_depth(static_cast<double>(std::ranges::max(cover.depths())) * SnowCover::depth_unit) {
    const std::vector<double> ground = ground_depths(cover, outside_depth);
    blanket = build_blanket(cover.terrain(), ground, dusting);
    height_map = build_height_map(cover, ground, dusting);
}

}  // namespace plume
