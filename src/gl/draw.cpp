#include "gl/draw.h"

#include <glad/gl.h>
#include <cassert>

namespace plume::gl {
namespace {

void set_enabled(GLenum capability, bool enabled) {
    (enabled ? glEnable : glDisable)(capability);
}

}  // namespace

void draw(const DrawCall& call) {
    if (call.mesh.empty()) return;
    call.target.bind();
    const int band = call.guard_band;
    if (band > 0) glViewport(-band, -band, call.target.size().width + 2 * band, call.target.size().height + 2 * band);
    call.program.use(call.uniforms);

    set_enabled(GL_DITHER, false);
    set_enabled(GL_BLEND, call.blend != BlendMode::none);
    if (call.blend == BlendMode::under) {
        glBlendEquation(GL_FUNC_ADD);
        glBlendFuncSeparate(GL_DST_ALPHA, GL_ONE, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    } else {
        glBlendEquationSeparate(GL_FUNC_ADD, GL_MAX);
        glBlendFunc(GL_ONE, GL_ONE);
    }

    set_enabled(GL_DEPTH_TEST, call.depth != DepthMode::disabled);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(call.depth == DepthMode::test_and_write ? GL_TRUE : GL_FALSE);
    set_enabled(GL_POLYGON_OFFSET_FILL, call.depth_bias != DepthBias{});
    glPolygonOffset(call.depth_bias.pixels, call.depth_bias.units);
    set_enabled(GL_DEPTH_CLAMP, call.depth_clamp);

    glFrontFace(GL_CW);  // row 0 is the top, which mirrors the winding
    set_enabled(GL_CULL_FACE, call.cull_back_faces);

    set_enabled(GL_SCISSOR_TEST, call.scissor.has_value());
    if (call.scissor)
        glScissor(0, call.scissor->first, call.target.size().width, call.scissor->end - call.scissor->first);
    call.mesh.submit(call.instances);
    set_enabled(GL_SCISSOR_TEST, false);  // it would apply to clears and blits too
}

void dispatch(const Program& program, const Uniforms& uniforms, size_t columns, size_t rows) {
    constexpr size_t max_groups = 65535;  // all that the specification promises
    assert(columns <= max_groups && rows <= max_groups);
    if (columns == 0 || rows == 0) return;
    program.use(uniforms);
    glDispatchCompute(columns, rows, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                    GL_TEXTURE_UPDATE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                    GL_PIXEL_BUFFER_BARRIER_BIT);
}

}  // namespace plume::gl
