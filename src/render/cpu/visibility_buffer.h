#pragma once

#include <functional>

#include "gl/draw.h"
#include "render/cpu/visible_triangles.h"
#include "render/shader_constants.h"

namespace plume {

/// The most pixels that one task shades. With a pixel on either side, a row is a whole number of SIMD vectors.
inline constexpr Size shading_tile_size{126, 32};

/// The triangle that each sample sees in a part of the frame, and one pixel beyond it.
///
/// The samples of `world_sample_offset` lie on a lattice, so one sheared image holds them all: each row of pixels is a
/// row of it for each sample, and each of those starts three eighths of a pixel further right.
struct VisibilityBlock {
    Rect area;                    ///< With that pixel.
    Rect covered, glass_covered;  ///< Only the tiles that are within a pixel of these have ids, and ids of glass.
    int stride = 0;
    size_t layer_count = 0;
    std::vector<LargeArray<uint32_t>> layers;  ///< The solids, and then glass from front to back.

    /// How many layers a tile has. In the others, every id is `nothing`.
    size_t layers_in(const Rect& tile) const {
        return glass_covered.overlaps(tile.padded(1)) ? layer_count : covered.overlaps(tile.padded(1)) ? 1 : 0;
    }
    /// The texels that hold the tiles near `pixels`.
    Rect texels_near(const Rect& pixels) const;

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
    };
    /// Triangles that share their state.
    struct DrawCall {
        const SurfaceDraw* draw;
        std::vector<Vertex> vertices;
    };
    struct Bin {
        Rect area, covered, glass_covered;
        std::vector<DrawCall> calls;
    };

    static void add_clipped(const std::array<Vertex, 3>& corners, float floor, std::vector<Vertex>& vertices);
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
