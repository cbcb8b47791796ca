#pragma once

#include "gl/mesh.h"
#include "gl/program.h"
#include "gl/target.h"

namespace plume::gl {

enum class Blending {
    none,
    /// Adds RGB, and keeps the greatest alpha.
    sum_and_max,
    /// Front to back: a premultiplied colour goes behind what is there. The target's alpha is its transmittance.
    under,
    /// Back to front: a premultiplied colour goes in front of what is there.
    over,
};

enum class Depth { ignore, test, test_and_write };

/// Framebuffer rows from `first` up to, but not including, `end`.
struct Rows {
    int first;
    int end;
};

/// All the state of one draw. Nothing carries over to the next.
struct Draw {
    const Target& target;
    const Program& program;
    const Mesh& mesh;
    Uniforms uniforms;
    Blending blending = Blending::none;
    Depth depth = Depth::ignore;
    /// The polygon offset. Of two coplanar surfaces, the one with the lower bias is visible.
    int setback = 0;
    /// Clamps to the near and far planes instead of clipping.
    bool unclipped = false;
    /// Front faces are counter-clockwise.
    bool fronts_only = false;
    /// Nothing is drawn outside these rows.
    std::optional<Rows> rows = std::nullopt;
};

void draw(const Draw& call);

}  // namespace plume::gl
