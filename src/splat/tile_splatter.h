#pragma once

#include "splat/atlas.h"
#include "splat/tile.h"

namespace plume {

/// Lays splats on the CPU, for machines whose GL is software. Each tile is drawn by one thread, in the splats' order,
/// so the picture does not depend on the threads.
class TileSplatter {
public:
    explicit TileSplatter(Size size);

    /// The world's pixels, top row first, as shaders/splat.frag reads them.
    void set_backdrop(std::span<const glm::vec4> depths, std::span<const glm::vec4> glass);

    /// The splats' light, and in the alpha the share of the world that still shows. Top row first.
    std::span<const glm::vec4> draw(const Splats& splats, const Atlas& atlas);

private:
    struct Band {
        int first_row;
        int end_row;
    };

    void count(const Splats& splats);
    Band plan_band(int first_row, size_t most_entries);
    void fill(const Splats& splats, Band band);
    void draw_band(const Splats& splats, const Atlas& atlas, Band band);

    Size size_;
    int columns_;
    int rows_;
    std::vector<TileBackdrop> backdrop_;
    std::vector<glm::vec4> layer_;
    std::vector<uint8_t> blank_;  ///< For each tile: whether the layer has nothing in it.

    std::vector<PixelBox> tile_boxes_;  ///< In tiles, and in drawing order.
    /// For each chunk of the order and each tile: first the number of its splats, then where they go in `entries_`.
    std::vector<std::vector<uint32_t>> places_;
    std::vector<uint32_t> entries_;
    std::vector<std::span<const uint32_t>> lists_;  ///< For each tile.
    std::vector<uint32_t> busiest_first_;
};

}  // namespace plume
