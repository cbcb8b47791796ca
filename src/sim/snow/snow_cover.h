#pragma once

#include <memory>
#include <span>

#include "sim/collide/impact.h"
#include "sim/snow/snow_terrain.h"

namespace plume {

/// The depth of snow on a `SnowTerrain`. Depths are fixed-point integers, so none is lost to rounding and the order in
/// which flakes land does not matter. A "site" is an index into `depths()`. A copy serves as a checkpoint.
class SnowCover {
public:
    /// The depth that one integer unit stands for, in metres.
    static constexpr double depth_unit = 1e-8;

    /// Snow lies on the ground and on top of `surfaces`.
    SnowCover(const Snow& snow, const Facets& surfaces);

    /// The depth units that one flake adds, for an emitter that has `detail` times its particles.
    int64_t units_per_flake(double detail) const;
    /// Records a flake that stuck or was killed. Thread-safe.
    void land(const Impact& impact, int64_t units);
    /// Spreads what has landed since the last call, and relaxes slopes that exceed the angle of repose.
    void settle();
    void clear();
    /// Copies all depths if the covers have as many sites, else only the ground's if the grids match, else none.
    void copy_depths_from(const SnowCover& other);

    const SnowTerrain& terrain() const;
    /// In depth units: one for each ground cell, then one for each raised cell. `land` does not change them.
    std::span<const int64_t> depths() const { return depths_; }

    /// In depth units. Once settled, `landed` is the sum of the depths, `off_map` and `blown_away`.
    struct MassBalance {
        uint64_t landed = 0;
        uint64_t off_map = 0;
        uint64_t blown_away = 0;  ///< The excess over `Snow::deepest`.
    };
    const MassBalance& balance() const { return balance_; }

    /// All that changes with time, for saving and loading.
    std::array<std::span<std::byte>, 3> state_bytes() {
        return {std::as_writable_bytes(std::span(depths_)), std::as_writable_bytes(std::span(pending_)),
                std::as_writable_bytes(std::span(&balance_, 1))};
    }

private:
    struct StaticData;

    int site_of(const Impact& impact) const;
    void deposit(int site, int64_t units);
    void spread(int site, int64_t units);
    void slump_raised_cells();
    void slump_ground();

    std::shared_ptr<const StaticData> data_;
    std::vector<int64_t> depths_;
    std::vector<int64_t> pending_;  ///< Landed and not yet spread.
    MassBalance balance_;
};

}  // namespace plume
