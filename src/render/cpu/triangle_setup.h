#pragma once

#include "gl/draw.h"
#include "raster/screen_triangle.h"
#include "render/world/prop_vertices.h"

namespace plume {

/// What a GPU does between the vertex shader and the rasterizer, for a square 16-bit depth map: clipping, the viewport
/// and the polygon offset. Nearness is GL's depth negated.
class TriangleSetup {
public:
    struct Vertex {
        glm::vec3 screen;
        uint32_t outcode;  ///< A bit for each plane that it is outside.
    };
    using Corners = std::array<const WorldVertex*, 3>;

    /// With `depth_clamp`, which is only for an orthographic projection, the near and far planes do not clip.
    TriangleSetup(const glm::dmat4& to_clip, int side, gl::DepthBias bias, bool depth_clamp);

    Vertex transform(const glm::vec3& position) const;
    /// True only if nothing within the box is in view.
    bool culls(const Bounds& box) const;

    /// Calls `emit(ScreenTriangle)` for each piece that is left of a triangle. `indices` are its three, into `vertices`
    /// and into what `transform` made of those.
    template <class Emit>
    void assemble(const WorldVertex* vertices, const Vertex* transformed, const uint32_t* indices,
                  const Emit& emit) const {
        const Vertex& a = transformed[indices[0]];
        const Vertex& b = transformed[indices[1]];
        const Vertex& c = transformed[indices[2]];
        if ((a.outcode & b.outcode & c.outcode) != 0) return;
        const auto emit_if_shown = [&](const ScreenTriangle& triangle) {
            if (triangle.signed_area() != 0) emit(with_bias(triangle));
        };
        if ((a.outcode | b.outcode | c.outcode) <= image_sides) return emit_if_shown({a.screen, b.screen, c.screen});
        const std::vector<glm::vec3> polygon =
            clip({&vertices[indices[0]], &vertices[indices[1]], &vertices[indices[2]]});
        for (size_t last = 2; last < polygon.size(); ++last)
            emit_if_shown({polygon[0], polygon[last - 1], polygon[last]});
    }

    /// The pixels that an assembled triangle may touch.
    Rect area_of(const ScreenTriangle& triangle) const;
    /// Takes (x, y, 1), in pixels from `origin`, to a multiple of the barycentric coordinates there (Olano and Greer
    /// 1997).
    glm::dmat3 pixel_to_weights(const Corners& corners, glm::vec2 origin) const;

private:
    /// The low bits of an outcode. These planes only cull, since the rasterizer skips what is within the guard band.
    static constexpr uint32_t image_sides = 0b1111;

    std::vector<glm::vec3> clip(const Corners& corners) const;
    ScreenTriangle with_bias(ScreenTriangle triangle) const;

    Rect area_;
    gl::DepthBias bias_;
    bool depth_clamp_;
    glm::dmat4 to_screen_;  ///< To x, y and nearness, all times w, and w.
};

}  // namespace plume
