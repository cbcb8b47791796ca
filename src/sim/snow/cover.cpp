#include "sim/snow/cover.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

namespace plume {
namespace {

/// Each sweep halves the excess slope between neighbours. The number is fixed, so that the cost is too.
constexpr int sweeps_per_settling = 2;

int64_t grains_in(double depth) {
    return std::llround(depth / SnowCover::grain_depth);
}

}  // namespace

/// The immutable part of a cover, which copies share.
struct SnowCover::Rules {
    Rules(const Snow& snow, const Facets& surfaces);
    int site_of_perch(int perch) const { return static_cast<int>(terrain.cell_count()) + perch; }
    void add_slide(int perch, size_t direction);

    /// One cell of the kernel that spreads a landing, with the weight (1 - r²/R²)².
    struct Share {
        glm::ivec2 offset;
        int64_t weight;
    };
    /// A link down which snow slides from a raised cell: to the next on its slope, or over an edge.
    struct Slide {
        int from;
        int to;
        int64_t most_held;  ///< By how much the depth at `from` may exceed that at `to`, or 0 over an edge.
        bool over_edge;
    };

    Terrain terrain;
    double flake_depth;
    double steepest_slope;
    int64_t deepest;
    std::array<int64_t, Terrain::neighbours.size()> most_rise{};  ///< In depth units, towards each neighbour.
    std::vector<Share> shares;
    std::vector<Slide> slides;
};

SnowCover::Rules::Rules(const Snow& snow, const Facets& surfaces)
    : terrain(snow, surfaces),
      flake_depth(snow.flake_volume / (snow.cell() * snow.cell())),
      steepest_slope(snow.steepest_slope()),
      deepest(snow.deepest ? grains_in(*snow.deepest) : std::numeric_limits<int64_t>::max()) {
    const double radius = std::max(snow.spread / snow.cell(), 1.0);
    const auto reach = static_cast<int>(radius);
    for (int z = -reach; z <= reach; ++z) {
        for (int x = -reach; x <= reach; ++x) {
            const double nearness = 1 - (x * x + z * z) / (radius * radius);
            if (nearness > 0) shares.push_back({{x, z}, std::llround(1024 * nearness * nearness)});
        }
    }
    for (size_t direction = 0; direction < most_rise.size(); ++direction) {
        const auto [x, z] = Terrain::neighbours[direction];
        most_rise[direction] = grains_in(steepest_slope * snow.cell() * glm::length(Vec2(x, z)));
        for (int perch = 0; perch < static_cast<int>(terrain.perches().size()); ++perch) add_slide(perch, direction);
    }
}

void SnowCover::Rules::add_slide(int perch, size_t direction) {
    const Terrain::Perch& from = terrain.perches()[perch];
    const auto [x, z] = Terrain::neighbours[direction];
    const glm::ivec2 cell = from.cell + glm::ivec2(x, z);
    if (!terrain.holds(cell)) return;
    const int next = terrain.perch_at(cell);
    const int to = next != Terrain::none ? site_of_perch(next) : terrain.index_of(cell);
    const double height = terrain.top_at(cell);
    if (next != Terrain::none && terrain.joins(from.height, height)) {
        slides.push_back({site_of_perch(perch), to, most_rise[direction] + grains_in(height - from.height), false});
    } else if (height < from.height) {
        slides.push_back({site_of_perch(perch), to, most_rise[direction], true});
    }
}

SnowCover::SnowCover(const Snow& snow, const Facets& surfaces)
    : rules_(std::make_shared<Rules>(snow, surfaces)),
      depths_(terrain().cell_count() + terrain().perches().size()),
      fresh_(depths_.size()) {}

const Terrain& SnowCover::terrain() const {
    return rules_->terrain;
}

int64_t SnowCover::grains_of_flake(double detail) const {
    return grains_in(rules_->flake_depth / detail);
}

/// A flake that hits a wall, a steep slope or anything else that is not a raised cell drops to the ground in front.
int SnowCover::site_of(const Impact& impact) const {
    const Terrain& map = rules_->terrain;
    const Vec3 position = impact.position;
    const Vec3 aside(impact.normal.x, 0, impact.normal.z);
    if (glm::length(aside) <= rules_->steepest_slope * impact.normal.y) {
        const glm::ivec2 cell = map.cell_at(position);
        const double over_ground = glm::abs(position.y - map.ground_height());
        const auto lands_on = [&](glm::ivec2 near) {
            return map.perch_at(near) != Terrain::none && map.joins(position.y, map.top_at(near)) &&
                   glm::abs(position.y - map.top_at(near)) < over_ground;
        };
        if (lands_on(cell)) return rules_->site_of_perch(map.perch_at(cell));
        for (const auto& [x, z] : Terrain::neighbours) {
            const glm::ivec2 near = cell + glm::ivec2(x, z);
            if (lands_on(near)) return rules_->site_of_perch(map.perch_at(near));
        }
    }
    const glm::ivec2 below = map.cell_at(position + aside * map.cell_width());
    return map.holds(below) ? map.index_of(below) : Terrain::none;
}

void SnowCover::land(const Impact& impact, int64_t grains) {
    if (impact.outcome != Impact::Outcome::stuck && impact.outcome != Impact::Outcome::killed) return;
    std::atomic_ref(ledger_.landed).fetch_add(grains, std::memory_order_relaxed);
    if (const int site = site_of(impact); site != Terrain::none) {
        std::atomic_ref(fresh_[site]).fetch_add(grains, std::memory_order_relaxed);
    } else {
        std::atomic_ref(ledger_.off_map).fetch_add(grains, std::memory_order_relaxed);
    }
}

void SnowCover::lay(int site, int64_t grains) {
    const int64_t kept = std::clamp<int64_t>(rules_->deepest - depths_[site], 0, grains);
    depths_[site] += kept;
    ledger_.blown_away += grains - kept;
}

/// The kernel is renormalised over the cells on the map and on the same island, so edges get as much as the interior.
void SnowCover::spread(int site, int64_t grains) {
    const Terrain& map = rules_->terrain;
    const int perch = site - rules_->site_of_perch(0);
    const glm::ivec2 middle = perch >= 0 ? map.perches()[perch].cell : glm::ivec2(site % map.side(), site / map.side());
    const auto site_at = [&](glm::ivec2 cell) {
        if (perch < 0) return map.holds(cell) ? map.index_of(cell) : Terrain::none;
        const int other = map.perch_at(cell);
        const bool is_joined = other != Terrain::none && map.perches()[other].island == map.perches()[perch].island;
        return is_joined ? rules_->site_of_perch(other) : Terrain::none;
    };
    int64_t total_weight = 0;
    for (const auto& [offset, weight] : rules_->shares) {
        if (site_at(middle + offset) != Terrain::none) total_weight += weight;
    }
    // Rounding the running sum instead of each portion conserves the total exactly.
    const double per_weight = static_cast<double>(grains) / static_cast<double>(total_weight);
    int64_t weight_so_far = 0;
    int64_t given = 0;
    for (const auto& [offset, weight] : rules_->shares) {
        const int target = site_at(middle + offset);
        if (target == Terrain::none) continue;
        weight_so_far += weight;
        const auto due = static_cast<int64_t>(per_weight * static_cast<double>(weight_so_far));
        const int64_t share = (weight_so_far == total_weight ? grains : std::min(due, grains)) - given;
        lay(target, share);
        given += share;
    }
}

void SnowCover::slump_perches() {
    for (const auto& [from, to, most_held, over_edge] : rules_->slides) {
        const int64_t excess = over_edge ? depths_[from] - most_held : (depths_[from] - depths_[to] - most_held) / 2;
        const int64_t moved = std::min(excess, depths_[from]);
        if (moved <= 0) continue;
        depths_[from] -= moved;
        lay(to, moved);
    }
}

void SnowCover::slump_ground() {
    const int side = terrain().side();
    for (size_t direction = 0; direction < Terrain::neighbours.size() / 2; ++direction) {
        const auto [x, z] = Terrain::neighbours[direction];
        const int64_t most_rise = rules_->most_rise[direction];
        for (int row = 0; row + z < side; ++row) {
            int64_t* here = &depths_[terrain().index_of({std::max(-x, 0), row})];
            int64_t* there = &depths_[terrain().index_of({std::max(x, 0), row + z})];
            for (int column = 0; column < side - std::abs(x); ++column) {
                const int64_t rise = here[column] - there[column];
                if (std::abs(rise) <= most_rise) continue;
                const int64_t moved = (rise - std::clamp(rise, -most_rise, most_rise)) / 2;
                here[column] -= moved;
                there[column] += moved;
            }
        }
    }
}

void SnowCover::settle() {
    for (size_t site = 0; site < fresh_.size(); ++site) {
        if (fresh_[site] != 0) spread(static_cast<int>(site), std::exchange(fresh_[site], 0));
    }
    for (int sweep = 0; sweep < sweeps_per_settling; ++sweep) {
        slump_perches();
        slump_ground();
    }
}

void SnowCover::take_over(const SnowCover& other) {
    clear();
    if (terrain().side() != other.terrain().side()) return;
    const size_t sites = depths_.size() == other.depths_.size() ? depths_.size() : terrain().cell_count();
    std::copy_n(other.depths_.begin(), sites, depths_.begin());
    std::copy_n(other.fresh_.begin(), sites, fresh_.begin());
    ledger_ = other.ledger_;
    for (size_t site = sites; site < other.depths_.size(); ++site) {
        ledger_.blown_away += static_cast<uint64_t>(other.depths_[site] + other.fresh_[site]);
    }
}

void SnowCover::clear() {
    std::ranges::fill(depths_, 0);
    std::ranges::fill(fresh_, 0);
    ledger_ = {};
}

}  // namespace plume
