#pragma once

#include "gl/framebuffer.h"
#include "gl/mesh.h"
#include "gl/program.h"

namespace plume::gl {

enum class BlendMode {
    none,
    /// Adds RGB, and keeps the greatest alpha.
    sum_and_max,
    /// Front to back: a premultiplied colour goes behind what is there. The target's alpha is its transmittance.
    under,
};

enum class DepthMode { disabled, test, test_and_write };

/// Framebuffer rows from `first` up to, but not including, `end`.
struct RowRange {
    int first;
    int end;
};

/// The polygon offset. Of two coplanar surfaces, the one with the lower bias is visible.
struct DepthBias {
    float pixels = 0;  ///< Times the slope of the depth.
    float units = 0;   ///< Of the depth buffer's resolution.

    bool operator==(const DepthBias&) const = default;
};

/// All the state of one draw. Nothing carries over to the next.
struct DrawCall {
    const Framebuffer& target;
    const Program& program;
    const Mesh& mesh;
    Uniforms uniforms;
    BlendMode blend = BlendMode::none;
    DepthMode depth = DepthMode::disabled;
    DepthBias depth_bias = {};
    /// Clamps to the near and far planes instead of clipping.
    bool depth_clamp = false;
    /// Nothing is drawn outside these rows.
    std::optional<RowRange> scissor = std::nullopt;
    /// The viewport reaches this many pixels beyond the target on each side. Software GL clips triangles to the
    /// viewport far more slowly than it rejects pixels.
    int guard_band = 0;
    /// Copies of a triangle list that has no indices.
    size_t instances = 1;
    bool cull_back_faces = false;
};

void draw(const DrawCall& call);

/// Runs a grid of work groups. Whatever comes after it sees what they wrote.
void dispatch(const Program& program, const Uniforms& uniforms, size_t columns, size_t rows = 1);

}  // namespace plume::gl
