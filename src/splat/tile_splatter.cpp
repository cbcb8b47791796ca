#include "splat/tile_splatter.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>
#include <utility>

#include "core/parallel.h"

namespace plume {
namespace {

int tiles_over(int pixels, int tile_side) {
    return (pixels + tile_side - 1) / tile_side;
}

PixelBox in_tiles(const PixelBox& box) {
    return {static_cast<uint16_t>(box.left / tile_width), static_cast<uint16_t>(box.top / tile_height),
            static_cast<uint16_t>(tiles_over(box.right, tile_width)),
            static_cast<uint16_t>(tiles_over(box.bottom, tile_height))};
}

template <class Visit>
void for_each_tile(const PixelBox& tiles, int columns, const Visit& visit) {
    for (int row = tiles.top; row < tiles.bottom; ++row) {
        for (int column = tiles.left; column < tiles.right; ++column) visit(row * columns + column);
    }
}

}  // namespace

TileSplatter::TileSplatter(Size size)
    : size_(size),
      columns_(tiles_over(size.width, tile_width)),
      rows_(tiles_over(size.height, tile_height)),
      layer_(size.area()),
      blank_(static_cast<size_t>(columns_) * rows_),
      lists_(blank_.size()) {}

void TileSplatter::set_backdrop(std::span<const glm::vec4> depths, std::span<const glm::vec4> glass) {
    backdrop_.resize(lists_.size());
    parallel_for(backdrop_.size(), [&](size_t index) {
        TileBackdrop& tile = backdrop_[index];
        tile.nearest_solid = tile.nearest_glass = std::numeric_limits<float>::infinity();
        tile.furthest_solid = 0;
        const auto origin = glm::ivec2(index % columns_, index / columns_) * glm::ivec2(tile_width, tile_height);
        for (int y = 0; y < tile_height; ++y) {
            const size_t row_start = static_cast<size_t>(std::min(origin.y + y, size_.height - 1)) * size_.width;
            for (int x = 0; x < tile_width; ++x) {
                const size_t pixel = row_start + std::min(origin.x + x, size_.width - 1);
                for (int channel = 0; channel < 4; ++channel) {
                    const size_t place = TilePlanes<4>::index_of(x, y) + channel * TilePlanes<4>::channel_stride;
                    tile.depths.values[place] = depths[pixel][channel];
                    tile.glass.values[place] = glass[pixel][channel];
                }
                tile.nearest_solid = std::min(tile.nearest_solid, depths[pixel][0]);
                tile.furthest_solid = std::max(tile.furthest_solid, depths[pixel][1]);
                tile.nearest_glass = std::min(tile.nearest_glass, depths[pixel][3]);
            }
        }
    });
}

void TileSplatter::count(const Splats& splats) {
    tile_boxes_.resize(splats.order.size());
    places_.resize(chunk_count(splats.order.size(), 4096));
    parallel_chunks(splats.order.size(), places_.size(), [&](size_t chunk, size_t begin, size_t end) {
        std::vector<uint32_t>& counts = places_[chunk];
        counts.assign(lists_.size(), 0);
        // A loop of its own, so that its cache misses overlap.
        for (size_t index = begin; index < end; ++index)
            tile_boxes_[index] = in_tiles(splats.boxes[splats.order[index]]);
        for (size_t index = begin; index < end; ++index) {
            for_each_tile(tile_boxes_[index], columns_, [&](int tile) { ++counts[tile]; });
        }
    });
}

/// Takes rows of tiles until their lists pass `most_entries`, and lays those lists out.
TileSplatter::Band TileSplatter::plan_band(int first_row, size_t most_entries) {
    Band band{first_row, first_row};
    uint32_t total = 0;
    for (; band.end_row < rows_ && total <= most_entries; ++band.end_row) {
        for (int tile = band.end_row * columns_; tile < (band.end_row + 1) * columns_; ++tile) {
            for (std::vector<uint32_t>& places : places_) total += std::exchange(places[tile], total);
        }
    }
    if (entries_.size() < total) entries_.resize(total);
    const uint32_t* end = entries_.data() + total;
    for (int tile = band.end_row * columns_; tile-- > first_row * columns_;) {
        lists_[tile] = {entries_.data() + places_.front()[tile], end};
        end = lists_[tile].data();
    }
    return band;
}

void TileSplatter::fill(const Splats& splats, Band band) {
    parallel_chunks(splats.order.size(), places_.size(), [&](size_t chunk, size_t begin, size_t end) {
        uint32_t* places = places_[chunk].data();
        uint32_t* entries = entries_.data();
        for (size_t index = begin; index < end; ++index) {
            PixelBox tiles = tile_boxes_[index];
            tiles.top = std::max(tiles.top, static_cast<uint16_t>(band.first_row));
            tiles.bottom = std::min(tiles.bottom, static_cast<uint16_t>(band.end_row));
            for_each_tile(tiles, columns_, [=, row = splats.order[index]](int tile) { entries[places[tile]++] = row; });
        }
    });
}

void TileSplatter::draw_band(const Splats& splats, const Atlas& atlas, Band band) {
    // A plume crowds into a few tiles. Were one of those left for last, all other threads would wait for it.
    busiest_first_.resize(static_cast<size_t>(band.end_row - band.first_row) * columns_);
    std::iota(busiest_first_.begin(), busiest_first_.end(), band.first_row * columns_);
    std::sort(busiest_first_.begin(), busiest_first_.end(),
              [this](uint32_t a, uint32_t b) { return lists_[a].size() > lists_[b].size(); });
    std::atomic<size_t> next = 0;
    parallel_for(busiest_first_.size(), [&](size_t /*index*/) {
        const auto tile = static_cast<int>(busiest_first_[next++]);
        const bool was_blank = std::exchange(blank_[tile], lists_[tile].empty()) != 0;
        if (was_blank && lists_[tile].empty()) return;
        draw_tile({tile % columns_ * tile_width, tile / columns_ * tile_height, lists_[tile], splats,
                   atlas.words().data(), backdrop_.empty() ? nullptr : &backdrop_[tile]},
                  size_, layer_.data());
    });
}

std::span<const glm::vec4> TileSplatter::draw(const Splats& splats, const Atlas& atlas) {
    count(splats);
    // Large splats are in many lists. Working in bands keeps the memory in proportion to the particles.
    const size_t most_entries = std::max<size_t>(4 * splats.order.size(), 1 << 22);
    for (int row = 0; row < rows_;) {
        const Band band = plan_band(row, most_entries);
        fill(splats, band);
        draw_band(splats, atlas, band);
        row = band.end_row;
    }
    return layer_;
}

}  // namespace plume
