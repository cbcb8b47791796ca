#pragma once

#include <memory>
#include <span>

#include "sim/colliders/impact.h"
#include "sim/snow/terrain.h"

namespace plume {

/// The depth of snow on a `SnowTerrain`. Depths are fixed-point integers, so none is lost to rounding and the order in
/// which flakes land does not matter. A "site" is an index into `depths()`. A copy serves as a checkpoint.
class SnowCover {
public:
    /// The depth that one integer unit stands for, in metres.
    static constexpr double grain_depth = 1e-8;

    /// Snow lies on the ground and on top of `surfaces`.
    SnowCover(const Snow& snow, const Facets& surfaces);

    /// The depth units that one flake adds, for an emitter that has `detail` times its particles.
    int64_t grains_of_flake(double detail) const;
    /// Records a flake that stuck or was killed. Thread-safe.
    void land(const Impact& impact, int64_t grains);
    /// Spreads what has landed since the last call, and relaxes slopes that exceed the angle of repose.
    void settle();
    void clear();
    /// Copies all depths if the covers have as many sites, else only the ground's if the grids match, else none.
    void take_over(const SnowCover& other);

    const Terrain& terrain() const;
    /// In depth units: one for each ground cell, then one for each raised cell. `land` does not change them.
    std::span<const int64_t> depths() const { return depths_; }

    /// In depth units. Once settled, `landed` is the sum of the depths, `off_map` and `blown_away`.
    struct Ledger {
        uint64_t landed = 0;
        uint64_t off_map = 0;
        uint64_t blown_away = 0;  ///< The excess over `Snow::deepest`.
    };
    const Ledger& ledger() const { return ledger_; }

private:
    struct Rules;

    int site_of(const Impact& impact) const;
    void lay(int site, int64_t grains);
    void spread(int site, int64_t grains);
    void slump_perches();
    void slump_ground();

    std::shared_ptr<const Rules> rules_;
    std::vector<int64_t> depths_;
    std::vector<int64_t> fresh_;  ///< Landed and not yet spread.
    Ledger ledger_;
};

}  // namespace plume
