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
    /// Back to front: a premultiplied colour goes in front of what is there.
    over,
};

enum class DepthMode { disabled, test, test_and_write };

/// Framebuffer rows from `first` up to, but not including, `end`.
struct RowRange {
    int first;
    int end;
};

/// All the state of one draw. Nothing carries over to the next.
struct DrawCall {
    const Framebuffer& target;
    const Program& program;
    const Mesh& mesh;
    Uniforms uniforms;
    BlendMode blend = BlendMode::none;
    DepthMode depth = DepthMode::disabled;
    /// The polygon offset. Of two coplanar surfaces, the one with the lower bias is visible.
    int depth_bias = 0;
    /// Clamps to the near and far planes instead of clipping.
    bool depth_clamp = false;
    /// Front faces are counter-clockwise.
    bool cull_back = false;
    /// Nothing is drawn outside these rows.
    std::optional<RowRange> scissor = std::nullopt;
};

void draw(const DrawCall& call);

}  // namespace plume::gl
