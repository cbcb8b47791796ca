#include "sim/snow/snow_cover.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

namespace plume {
namespace {

/// Each sweep halves the excess slope between neighbours. The number is fixed, so that the cost is too.
constexpr int relaxation_sweeps = 2;

int64_t to_units(double depth) {
    return std::llround(depth / SnowCover::depth_unit);
}

}  // namespace

/// The immutable part of a cover, which copies share.
struct SnowCover::StaticData {
    StaticData(const Snow& snow, const Facets& surfaces);
    int site_of_raised(int raised) const { return static_cast<int>(terrain.cell_count()) + raised; }
    void add_slide(int raised, size_t direction);

    /// One cell of the kernel that spreads a landing, with the weight (1 - r²/R²)².
    struct KernelTap {
        glm::ivec2 offset;
        int64_t weight;
    };
    /// A link down which snow slides from a raised cell: to the next on its slope, or over an edge.
    struct Slide {
        int from;
        int to;
        int64_t max_difference;  ///< By how much the depth at `from` may exceed that at `to`, or 0 over an edge.
        bool over_edge;
    };

    SnowTerrain terrain;
    double flake_depth;
    double max_slope;
    int64_t max_depth;
    std::array<int64_t, SnowTerrain::neighbours.size()> max_rise{};  ///< In depth units, towards each neighbour.
    std::vector<KernelTap> kernel;
    std::vector<Slide> slides;
};

SnowCover::StaticData::StaticData(const Snow& snow, const Facets& surfaces)
    : terrain(snow, surfaces),
      flake_depth(snow.flake_volume / (snow.cell_width() * snow.cell_width())),
      max_slope(snow.max_slope()),
      max_depth(snow.deepest ? to_units(*snow.deepest) : std::numeric_limits<int64_t>::max()) {
    const double radius = std::max(snow.spread / snow.cell_width(), 1.0);
    const auto extent = static_cast<int>(radius);
    for (int z = -extent; z <= extent; ++z) {
        for (int x = -extent; x <= extent; ++x) {
            const double falloff = 1 - (x * x + z * z) / (radius * radius);
            if (falloff > 0) kernel.push_back({{x, z}, std::llround(1024 * falloff * falloff)});
        }
    }
    for (size_t direction = 0; direction < max_rise.size(); ++direction) {
        const auto [x, z] = SnowTerrain::neighbours[direction];
        max_rise[direction] = to_units(max_slope * snow.cell_width() * glm::length(Vec2(x, z)));
        for (int raised = 0; raised < static_cast<int>(terrain.raised_cells().size()); ++raised)
            add_slide(raised, direction);
    }
}

void SnowCover::StaticData::add_slide(int raised, size_t direction) {
    const SnowTerrain::RaisedCell& from = terrain.raised_cells()[raised];
    const auto [x, z] = SnowTerrain::neighbours[direction];
    const glm::ivec2 cell = from.cell + glm::ivec2(x, z);
    if (!terrain.contains(cell)) return;
    const int next = terrain.raised_at(cell);
    const int to = next != SnowTerrain::none ? site_of_raised(next) : terrain.index_of(cell);
    const double height = terrain.top_height(cell);
    if (next != SnowTerrain::none && terrain.are_connected(from.height, height)) {
        slides.push_back({site_of_raised(raised), to, max_rise[direction] + to_units(height - from.height), false});
    } else if (height < from.height) {
        slides.push_back({site_of_raised(raised), to, max_rise[direction], true});
    }
}

SnowCover::SnowCover(const Snow& snow, const Facets& surfaces)
    : data_(std::make_shared<StaticData>(snow, surfaces)),
      depths_(terrain().cell_count() + terrain().raised_cells().size()),
      pending_(depths_.size()) {}

const SnowTerrain& SnowCover::terrain() const {
    return data_->terrain;
}

int64_t SnowCover::units_per_flake(double detail) const {
    return to_units(data_->flake_depth / detail);
}

/// A flake that hits a wall, a steep slope or anything else that is not a raised cell drops to the ground in front.
int SnowCover::site_of(const Impact& impact) const {
    const SnowTerrain& grid = data_->terrain;
    const Vec3 position = impact.position;
    const Vec3 horizontal_normal(impact.normal.x, 0, impact.normal.z);
    if (glm::length(horizontal_normal) <= data_->max_slope * impact.normal.y) {
        const glm::ivec2 cell = grid.cell_at(position);
        const double over_ground = glm::abs(position.y - grid.ground_height());
        const auto lands_on = [&](glm::ivec2 near) {
            return grid.raised_at(near) != SnowTerrain::none && grid.are_connected(position.y, grid.top_height(near)) &&
                   glm::abs(position.y - grid.top_height(near)) < over_ground;
        };
        if (lands_on(cell)) return data_->site_of_raised(grid.raised_at(cell));
        for (const auto& [x, z] : SnowTerrain::neighbours) {
            const glm::ivec2 near = cell + glm::ivec2(x, z);
            if (lands_on(near)) return data_->site_of_raised(grid.raised_at(near));
        }
    }
    const glm::ivec2 below = grid.cell_at(position + horizontal_normal * grid.cell_width());
    return grid.contains(below) ? grid.index_of(below) : SnowTerrain::none;
}

void SnowCover::land(const Impact& impact, int64_t units) {
    if (impact.outcome != Impact::Outcome::stuck && impact.outcome != Impact::Outcome::killed) return;
    std::atomic_ref(balance_.landed).fetch_add(units, std::memory_order_relaxed);
    if (const int site = site_of(impact); site != SnowTerrain::none) {
        std::atomic_ref(pending_[site]).fetch_add(units, std::memory_order_relaxed);
    } else {
        std::atomic_ref(balance_.off_map).fetch_add(units, std::memory_order_relaxed);
    }
}

void SnowCover::deposit(int site, int64_t units) {
    const int64_t kept = std::clamp<int64_t>(data_->max_depth - depths_[site], 0, units);
    depths_[site] += kept;
    balance_.blown_away += units - kept;
}

/// The kernel is renormalised over the cells on the map and on the same island, so edges get as much as the interior.
void SnowCover::spread(int site, int64_t units) {
    const SnowTerrain& grid = data_->terrain;
    const int raised = site - data_->site_of_raised(0);
    const glm::ivec2 center =
        raised >= 0 ? grid.raised_cells()[raised].cell : glm::ivec2(site % grid.resolution(), site / grid.resolution());
    const auto site_at = [&](glm::ivec2 cell) {
        if (raised < 0) return grid.contains(cell) ? grid.index_of(cell) : SnowTerrain::none;
        const int other = grid.raised_at(cell);
        const bool same_island =
            other != SnowTerrain::none && grid.raised_cells()[other].island == grid.raised_cells()[raised].island;
        return same_island ? data_->site_of_raised(other) : SnowTerrain::none;
    };
    int64_t total_weight = 0;
    for (const auto& [offset, weight] : data_->kernel) {
        if (site_at(center + offset) != SnowTerrain::none) total_weight += weight;
    }
    // Rounding the running sum instead of each portion conserves the total exactly.
    const double per_weight = static_cast<double>(units) / static_cast<double>(total_weight);
    int64_t weight_so_far = 0;
    int64_t given = 0;
    for (const auto& [offset, weight] : data_->kernel) {
        const int target = site_at(center + offset);
        if (target == SnowTerrain::none) continue;
        weight_so_far += weight;
        const auto due = static_cast<int64_t>(per_weight * static_cast<double>(weight_so_far));
        const int64_t portion = (weight_so_far == total_weight ? units : std::min(due, units)) - given;
        deposit(target, portion);
        given += portion;
    }
}

void SnowCover::slump_raised_cells() {
    for (const auto& [from, to, max_difference, over_edge] : data_->slides) {
        const int64_t excess =
            over_edge ? depths_[from] - max_difference : (depths_[from] - depths_[to] - max_difference) / 2;
        const int64_t moved = std::min(excess, depths_[from]);
        if (moved <= 0) continue;
        depths_[from] -= moved;
        deposit(to, moved);
    }
}

void SnowCover::slump_ground() {
    const int resolution = terrain().resolution();
    for (size_t direction = 0; direction < SnowTerrain::neighbours.size() / 2; ++direction) {
        const auto [x, z] = SnowTerrain::neighbours[direction];
        const int64_t max_rise = data_->max_rise[direction];
        for (int row = 0; row + z < resolution; ++row) {
            int64_t* here = &depths_[terrain().index_of({std::max(-x, 0), row})];
            int64_t* there = &depths_[terrain().index_of({std::max(x, 0), row + z})];
            for (int column = 0; column < resolution - std::abs(x); ++column) {
                const int64_t rise = here[column] - there[column];
                if (std::abs(rise) <= max_rise) continue;
                const int64_t moved = (rise - std::clamp(rise, -max_rise, max_rise)) / 2;
                here[column] -= moved;
                there[column] += moved;
            }
        }
    }
}

void SnowCover::settle() {
    for (size_t site = 0; site < pending_.size(); ++site) {
        if (pending_[site] != 0) spread(static_cast<int>(site), std::exchange(pending_[site], 0));
    }
    for (int sweep = 0; sweep < relaxation_sweeps; ++sweep) {
        slump_raised_cells();
        slump_ground();
    }
}

void SnowCover::copy_depths_from(const SnowCover& other) {
    clear();
    if (terrain().resolution() != other.terrain().resolution()) return;
    const size_t sites = depths_.size() == other.depths_.size() ? depths_.size() : terrain().cell_count();
    std::copy_n(other.depths_.begin(), sites, depths_.begin());
    std::copy_n(other.pending_.begin(), sites, pending_.begin());
    balance_ = other.balance_;
    for (size_t site = sites; site < other.depths_.size(); ++site) {
        balance_.blown_away += static_cast<uint64_t>(other.depths_[site] + other.pending_[site]);
    }
}

void SnowCover::clear() {
    std::ranges::fill(depths_, 0);
    std::ranges::fill(pending_, 0);
    balance_ = {};
}

}  // namespace plume
