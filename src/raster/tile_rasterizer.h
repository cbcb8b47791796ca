/// The raster module is the CPU rasterizer, for machines whose GL is software. Start at `TileRasterizer::draw`: it bins
/// splats into screen tiles, blends each tile front to back (tile.h), and composites it over the lit G-buffer
/// (tile_composite.h). Its images must match those of the GL shaders.

#pragma once

#include "core/image/rect.h"
#include "raster/cpu_gbuffer.h"
#include "raster/tile_composite.h"
#include "raster/volume/motion_blur.h"
#include "raster/volume/solid_edges.h"
#include "raster/volume/volume_frame.h"
#include "splat/atlas/texture_atlas.h"

namespace plume {

/// Draws splats and volumes over the world. One thread draws each tile, in the splats' order, so the image does not
/// depend on the number of threads.
class TileRasterizer {
public:
    /// `background` is the colour behind the splats until a G-buffer is set.
    explicit TileRasterizer(Size size, glm::vec3 background = glm::vec3(0));

    /// It is read in each `draw`, so this must be called again whenever it changes.
    void set_gbuffer(const CpuGBuffer& gbuffer);

    /// Returns the frame in linear light, top row first. It is valid until the next call.
    std::span<const HalfPixel> draw(const Splats& splats, const TextureAtlas& atlas, const DynamicLighting& lighting,
                                    const VolumeFrame& volumes = {});
    /// Frees the frame. The next `draw` then cannot keep the tiles that have not changed.
    void release_frame();

private:
    /// A range of tile rows that is binned and drawn at once.
    struct Band {
        int first_row;
        int end_row;
    };

    /// A tile that must wait for its neighbours' volumes, for motion blur.
    struct WaitingTile {
        std::unique_ptr<ColorTile> splats;  ///< Null if it has none.
        std::vector<EdgePixel> edges;
    };

    /// What `frame_` holds in a tile, which decides whether it can be reused.
    enum class TileContents : uint8_t {
        stale,
        unlit_world,  ///< The static world alone, which firelight or a shadow would change.
        sky,          ///< The same, with nothing to light.
    };

    void count_bins(const Splats& splats);
    Band plan_band(int first_row, size_t max_entries);
    void fill_bins(const Splats& splats, Band band);
    void draw_band(const Splats& splats, const TextureAtlas& atlas, const DynamicLighting& lighting,
                   const VolumeFrame& volumes, Band band);
    void draw_tile(int tile, const Splats& splats, const TextureAtlas& atlas, const DynamicLighting& lighting,
                   const VolumeFrame& volumes);
    void copy_lit_world(int tile);
    Rect area_of(int tile) const;
    /// With no splats and no volumes. Its part of the G-buffer is valid until this thread's next call.
    TileJob job_of(int tile) const;
    void composite(const TileJob& job, const ColorTile& blended, std::span<const EdgePixel> edges,
                   const DynamicLighting& lighting);
    void finish_blurred_tiles(const MotionField& motion, const DynamicLighting& lighting);

    Size size_;
    int columns_;
    int rows_;
    glm::vec3 background_;
    const CpuGBuffer* gbuffer_ = nullptr;
    ScratchArray<HalfPixel> frame_;
    std::vector<TileContents> contents_;

    LargeArray<PixelBox> boxes_;  ///< In draw order.
    /// For each chunk of the draw order and each tile: first the number of splats, then their offset in `entries_`.
    std::vector<std::vector<uint32_t>> offsets_;
    LargeArray<TileEntry> entries_;
    std::vector<std::span<const TileEntry>> bins_;  ///< The splats of each tile.
    std::vector<uint32_t> busiest_first_;

    std::optional<VolumeMotionBlur> motion_blur_;  ///< Only during `draw`.
    std::vector<WaitingTile> waiting_;
};

}  // namespace plume
