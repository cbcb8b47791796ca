#include "raster/tile_rasterizer.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "core/parallel.h"
#include "raster/volume/tile_marcher.h"

namespace plume {
namespace {

int tiles_to_cover(int pixels, int tile_side) {
    return (pixels + tile_side - 1) / tile_side;
}

/// Calls `visit(column, row)` for the tiles that `box` touches, from `first_row` up to `end_row`.
template <class Visit>
void for_each_tile(const PixelBox& box, unsigned first_row, unsigned end_row, const Visit& visit) {
    const unsigned first_column = box.left / unsigned{tile_width};
    const unsigned last_column = (box.right - 1U) / tile_width;
    const unsigned top_row = box.top / unsigned{tile_height};
    const bool in_one_tile = ((first_column ^ last_column) | (top_row ^ (box.bottom - 1U) / tile_height)) == 0;
    if (in_one_tile && top_row - first_row < end_row - first_row) return visit(first_column, top_row);
    const unsigned end = std::min((box.bottom - 1U) / tile_height + 1, end_row);
    for (unsigned row = std::max(top_row, first_row); row < end; ++row) {
        for (unsigned column = first_column; column <= last_column; ++column) visit(column, row);
    }
}

TileEntry make_tile_entry(uint32_t splat, const PixelBox& box, int left, int top) {
    return {splat, static_cast<uint8_t>(std::max(box.left - left, 0)), static_cast<uint8_t>(std::max(box.top - top, 0)),
            static_cast<uint8_t>(std::min(box.right - left, tile_width)),
            static_cast<uint8_t>(std::min(box.bottom - top, tile_height))};
}

bool touches(const PixelBox& box, const Rect& area) {
    return area.overlaps({box.left, box.top, box.right, box.bottom});
}

GBufferTile& thread_gbuffer_tile() {
    static thread_local const auto tile = std::make_unique<GBufferTile>();
    return *tile;
}

}  // namespace

TileRasterizer::TileRasterizer(Size size, glm::vec3 background)
    : size_(size),
      columns_(tiles_to_cover(size.width, tile_width)),
      rows_(tiles_to_cover(size.height, tile_height)),
      background_(background),
      contents_(static_cast<size_t>(columns_) * rows_),
      bins_(contents_.size()),
      waiting_(bins_.size()) {}

void TileRasterizer::set_gbuffer(const CpuGBuffer& gbuffer) {
    gbuffer_ = &gbuffer;
    std::ranges::fill(contents_, TileContents::stale);
}

void TileRasterizer::release_frame() {
    release(frame_);
    std::ranges::fill(contents_, TileContents::stale);
}

/// The counting pass of the binning: how many splats each chunk of the draw order adds to each tile.
void TileRasterizer::count_bins(const Splats& splats) {
    grow_discarding(boxes_, splats.order.size());
    offsets_.resize(chunk_count(splats.order.size(), 4096));
    parallel_chunks(splats.order.size(), offsets_.size(), [&](size_t chunk, size_t begin, size_t end) {
        offsets_[chunk].assign(bins_.size(), 0);
        // A separate loop, so that its cache misses overlap.
        for (size_t index = begin; index < end; ++index) boxes_[index] = splats.boxes[splats.order[index]];
        const auto add = [counts = offsets_[chunk].data(), columns = columns_](unsigned column, unsigned row) {
            ++counts[row * columns + column];
        };
        for (size_t index = begin; index < end; ++index) for_each_tile(boxes_[index], 0, rows_, add);
    });
}

/// Takes rows of tiles until their bins exceed `max_entries`, and turns their counts into offsets by a prefix sum.
TileRasterizer::Band TileRasterizer::plan_band(int first_row, size_t max_entries) {
    Band band{first_row, first_row};
    uint32_t total = 0;
    for (; band.end_row < rows_ && total <= max_entries; ++band.end_row) {
        for (int tile = band.end_row * columns_; tile < (band.end_row + 1) * columns_; ++tile) {
            for (std::vector<uint32_t>& offsets : offsets_) total += std::exchange(offsets[tile], total);
        }
    }
    grow_discarding(entries_, total);
    const TileEntry* end = entries_.data() + total;
    for (int tile = band.end_row * columns_; tile-- > first_row * columns_;) {
        bins_[tile] = {entries_.data() + offsets_.front()[tile], end};
        end = bins_[tile].data();
    }
    return band;
}

void TileRasterizer::fill_bins(const Splats& splats, Band band) {
    parallel_chunks(splats.order.size(), offsets_.size(), [&](size_t chunk, size_t begin, size_t end) {
        uint32_t* offsets = offsets_[chunk].data();
        TileEntry* entries = entries_.data();
        const int columns = columns_;
        for (size_t index = begin; index < end; ++index) {
            const PixelBox box = boxes_[index];
            for_each_tile(box, band.first_row, band.end_row, [=, splat = splats.order[index]](int column, int row) {
                TileEntry* entry = entries + offsets[row * columns + column]++;
                __builtin_prefetch(entry + 8, 1);  // the bin's next cache line
                *entry = make_tile_entry(splat, box, column * tile_width, row * tile_height);
            });
        }
    });
}

void TileRasterizer::draw_band(const Splats& splats, const TextureAtlas& atlas, const DynamicLighting& lighting,
                               const VolumeFrame& volumes, Band band) {
    // Largest bins first: a plume crowds into a few tiles, and all threads would wait for one that was left for last.
    busiest_first_.resize(static_cast<size_t>(band.end_row - band.first_row) * columns_);
    std::iota(busiest_first_.begin(), busiest_first_.end(), band.first_row * columns_);
    std::sort(busiest_first_.begin(), busiest_first_.end(),
              [this](uint32_t a, uint32_t b) { return bins_[a].size() > bins_[b].size(); });
    std::atomic<size_t> next = 0;
    parallel_for(busiest_first_.size(), [&](size_t /*index*/) {
        draw_tile(static_cast<int>(busiest_first_[next++]), splats, atlas, lighting, volumes);
    });
}

void TileRasterizer::draw_tile(int tile, const Splats& splats, const TextureAtlas& atlas,
                               const DynamicLighting& lighting, const VolumeFrame& volumes) {
    const bool has_volumes = !volumes.slices_of_tile(tile).empty();
    const bool is_blurred = touches(volumes.motion().blurred, area_of(tile));
    const bool is_read_by_blur = touches(volumes.motion().read, area_of(tile));
    const bool is_bare = bins_[tile].empty() && !has_volumes && !is_blurred;
    const bool has_light = lighting.shadow || !lighting.fires.empty();
    const bool is_current =
        contents_[tile] == TileContents::sky || (contents_[tile] == TileContents::unlit_world && !has_light);
    if (is_bare && is_current && !is_read_by_blur) return;

    if (is_bare && !is_read_by_blur && gbuffer_ != nullptr && gbuffer_->is_lit) return copy_lit_world(tile);

    TileJob job = job_of(tile);
    const bool has_surfaces = job.gbuffer != nullptr && job.gbuffer->has_surfaces;
    contents_[tile] = !is_bare || (has_surfaces && has_light) ? TileContents::stale
                      : has_surfaces                          ? TileContents::unlit_world
                                                              : TileContents::sky;
    job.entries = bins_[tile];
    job.splats = splats.splats.data();
    job.atlas = atlas.words().data();
    if (has_volumes) {
        static thread_local const auto marcher = std::make_unique<TileMarcher>();
        marcher->begin(volumes, tile, job.gbuffer);
        job.volumes = marcher.get();
    }

    static thread_local ColorTile target;
    rasterize_tile(job, target);
    const ColorTile* volume_image = has_volumes ? &job.volumes->finish() : nullptr;
    if (is_read_by_blur) motion_blur_->store(job, volume_image);
    std::vector<EdgePixel> edges = has_volumes ? job.volumes->find_edges() : std::vector<EdgePixel>();
    if (is_blurred) {
        waiting_[tile] = {job.entries.empty() ? nullptr : std::make_unique<ColorTile>(target), std::move(edges)};
        return;
    }
    if (volume_image != nullptr) blend_under(*volume_image, target);
    composite(job, target, edges, lighting);
}

void TileRasterizer::copy_lit_world(int tile) {
    constexpr auto alpha_bits = std::bit_cast<uint64_t>(HalfPixel{0, 0, 0, 0xffff});
    constexpr auto alpha_of_one = std::bit_cast<uint64_t>(HalfPixel{0, 0, 0, 0x3c00});  // no splat hides it
    const Rect area = area_of(tile).intersection(Rect::of(size_));
    for (int y = area.top; y < area.bottom; ++y) {
        const size_t first = static_cast<size_t>(y) * size_.width;
        std::transform(
            &gbuffer_->static_light[first + area.left], &gbuffer_->static_light[first + area.right],
            &frame_[first + area.left], [](const HalfPixel& pixel) {
                return std::bit_cast<HalfPixel>((std::bit_cast<uint64_t>(pixel) & ~alpha_bits) | alpha_of_one);
            });
    }
}

void TileRasterizer::composite(const TileJob& job, const ColorTile& blended, std::span<const EdgePixel> edges,
                               const DynamicLighting& lighting) {
    if (edges.empty()) return composite_tile({lighting, background_, size_, frame_.data()}, job, blended);
    TilePlanes<1> transparency_gain;
    mix_edges(edges, *gbuffer_, size_, {job.left, job.top}, thread_gbuffer_tile(), transparency_gain);
    composite_tile({lighting, background_, size_, frame_.data(), &transparency_gain}, job, blended);
}

Rect TileRasterizer::area_of(int tile) const {
    const int left = tile % columns_ * tile_width;
    const int top = tile / columns_ * tile_height;
    return {left, top, left + tile_width, top + tile_height};
}

TileJob TileRasterizer::job_of(int tile) const {
    const Rect area = area_of(tile);
    if (gbuffer_ == nullptr) return {.left = area.left, .top = area.top};
    swizzle_tile(*gbuffer_, size_, {area.left, area.top}, thread_gbuffer_tile());
    return {.left = area.left, .top = area.top, .gbuffer = &thread_gbuffer_tile()};
}

void TileRasterizer::finish_blurred_tiles(const MotionField& motion, const DynamicLighting& lighting) {
    parallel_for(bins_.size(), [&](size_t tile) {
        if (!touches(motion.blurred, area_of(static_cast<int>(tile)))) return;
        const TileJob job = job_of(static_cast<int>(tile));
        static thread_local ColorTile volume_image;
        motion_blur_->blur(motion, job, volume_image);
        const auto [splats, edges] = std::move(waiting_[tile]);
        if (splats) blend_under(volume_image, *splats);
        composite(job, splats ? *splats : volume_image, edges, lighting);
    });
}

std::span<const HalfPixel> TileRasterizer::draw(const Splats& splats, const TextureAtlas& atlas,
                                                const DynamicLighting& lighting, const VolumeFrame& volumes) {
    frame_.resize(size_.area());
    const MotionField& motion = volumes.motion();
    if (!motion.blurred.empty()) {
        Rect window;
        for (int tile = 0; tile < rows_ * columns_; ++tile) {
            if (touches(motion.read, area_of(tile))) window = window.enclosing(area_of(tile));
        }
        motion_blur_.emplace(window.intersection(Rect::of(size_)));
    }
    count_bins(splats);
    // Large splats are in many bins. Working in bands keeps the memory proportional to the number of splats.
    const size_t max_entries = std::max<size_t>(2 * splats.order.size(), 1 << 21);
    for (int row = 0; row < rows_;) {
        const Band band = plan_band(row, max_entries);
        fill_bins(splats, band);
        draw_band(splats, atlas, lighting, volumes, band);
        row = band.end_row;
    }
    if (!motion.blurred.empty()) finish_blurred_tiles(motion, lighting);
    motion_blur_.reset();
    return frame_;
}

}  // namespace plume
