#include "gl/draw.h"

#include <glad/gl.h>

namespace plume::gl {
namespace {

void set(GLenum capability, bool on) {
    (on ? glEnable : glDisable)(capability);
}

}  // namespace

void draw(const Draw& call) {
    if (call.mesh.empty()) return;
    call.target.bind();
    call.program.use(call.uniforms);

    set(GL_DITHER, false);
    set(GL_BLEND, call.blending != Blending::none);
    if (call.blending == Blending::under) {
        glBlendEquation(GL_FUNC_ADD);
        glBlendFuncSeparate(GL_DST_ALPHA, GL_ONE, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    } else if (call.blending == Blending::over) {
        glBlendEquation(GL_FUNC_ADD);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    } else {
        glBlendEquationSeparate(GL_FUNC_ADD, GL_MAX);
        glBlendFunc(GL_ONE, GL_ONE);
    }

    set(GL_DEPTH_TEST, call.depth != Depth::ignore);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(call.depth == Depth::test_and_write ? GL_TRUE : GL_FALSE);
    set(GL_POLYGON_OFFSET_FILL, call.setback != 0);
    glPolygonOffset(static_cast<float>(call.setback), 2 * static_cast<float>(call.setback));
    set(GL_DEPTH_CLAMP, call.unclipped);
    set(GL_CULL_FACE, call.fronts_only);
    glFrontFace(GL_CW);  // row 0 is the top, which mirrors the winding

    set(GL_SCISSOR_TEST, call.rows.has_value());
    if (call.rows) glScissor(0, call.rows->first, call.target.size().width, call.rows->end - call.rows->first);
    call.mesh.submit();
    set(GL_SCISSOR_TEST, false);  // it would apply to clears and blits too
}

}  // namespace plume::gl
