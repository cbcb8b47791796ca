#pragma once

#include <functional>

#include "gl/draw.h"
#include "render/cpu/visible_triangles.h"
#include "render/shader_constants.h"

namespace plume {

/// The most pixels that one task shades. With a pixel on either side, a row is a whole number of SIMD vectors.
inline constexpr Size shading_tile_size{126, 32};
/// A taller block would waste more of its target on the shear.
inline constexpr Size tiles_in_block{12, 2};

/// The bounding rectangle of some triangles in each tile of a block, and in the pixel round the tile.
class TileCoverage {
public:
    TileCoverage() = default;
    /// `block` includes that pixel.
    explicit TileCoverage(const Rect& block) : tiles_(block.padded(-1)) {}

    void add(const Rect& pixels);
    const Rect& in_tile(const Rect& tile) const {
        return covered_[index_of(tile.left - tiles_.left, tile.top - tiles_.top)];
    }
    /// The bounding rectangle of the tiles that have triangles, and of the pixel round them.
    const Rect& touched_tiles() const { return touched_; }

private:
    static size_t index_of(int x, int y) {
        return y / shading_tile_size.height * tiles_in_block.width + x / shading_tile_size.width;
    }

    Rect tiles_, touched_;
    std::array<Rect, size_t{tiles_in_block.width} * tiles_in_block.height> covered_{};
};

/// The triangle that each sample sees in a part of the frame, and one pixel beyond it.
///
/// The samples of `world_sample_offset` lie on a lattice, so one sheared image holds them all: each row of pixels is a
/// row of it for each sample, and each of those starts three eighths of a pixel further right.
struct VisibilityBlock {
    Rect area;                   ///< With that pixel.
    TileCoverage solids, glass;  ///< Only the tiles that they touch have ids, and ids of glass.
    int stride = 0;
    size_t layer_count = 0;
    std::vector<LargeArray<uint32_t>> layers;  ///< The solids, and then glass from front to back.

    /// How many layers a tile has. In the others, every id is `nothing`.
    size_t layers_in(const Rect& tile) const {
        return !glass.in_tile(tile).empty() ? layer_count : solids.in_tile(tile).empty() ? 0 : 1;
    }
    /// The bounding rectangle of their samples.
    Rect texels_of(const Rect& pixels) const;

    /// A sample of the pixel and of those to its right, which run on for at least a SIMD vector.
    const uint32_t* ids(size_t layer, int x, int y, int sample) const {
        const int row = world_samples * (y - area.top) + sample;
        return &layers[layer]
                      [static_cast<size_t>(row) * stride + x - area.left + 3 * area.height() - 3 * row / world_samples];
    }
};

/// Rasterizes triangle ids in an FBO (Burns and Hunt 2013, "The visibility buffer"). It works a block at a time, so
/// that the samples stay in the cache and take the same memory at any size.
class VisibilityBuffer {
public:
    explicit VisibilityBuffer(Size frame);

    /// Calls `shade` for each tile of the frame on the thread pool, while this thread rasterizes the next blocks.
    /// `clearance` is as for `view_projection`.
    void draw(const VisibleTriangles& triangles, double clearance,
              const std::function<void(const VisibilityBlock&, Rect)>& shade);

private:
    /// The inputs of shaders/visibility.vert.
    struct Vertex {
        glm::vec3 position;
        uint32_t id;
        glm::vec3 uv_alpha;

        friend Vertex mix(const Vertex& from, const Vertex& to, float along) {
            return {glm::mix(from.position, to.position, along), from.id, glm::mix(from.uv_alpha, to.uv_alpha, along)};
        }
    };
    /// Triangles that share their state.
    struct DrawCall {
        const SurfaceDraw* draw;
        std::vector<Vertex> vertices;
    };
    struct Bin {
        Rect area;
        TileCoverage solids, glass;  ///< `solids` counts the glass too.
        std::vector<DrawCall> calls;
    };

    static void fill_bin(const VisibleTriangles& triangles, Bin& bin);
    void rasterize(const Bin& bin, const gl::Uniforms& uniforms, VisibilityBlock& block);
    /// Returns the texels that it read.
    Rect draw_layer(const Bin& bin, bool is_glass, const gl::Uniforms& uniforms, const gl::Texture& depths,
                    VisibilityBlock& block);
    glm::mat4 frame_to_block(const Rect& area) const;

    Size frame_;
    std::vector<Bin> bins_;
    gl::Texture ids_, solid_depths_;
    std::vector<gl::Texture> peeled_depths_;
    gl::Mesh mesh_{{{3}, {1, gl::ComponentType::uint32}, {3}}, gl::InputRate::per_vertex};
    std::array<std::optional<gl::Program>, 3> programs_;  ///< Plain, masked and peeling.
    std::vector<VisibilityBlock> blocks_;
};

}  // namespace plume
