#pragma once

#include "gl/program.h"
#include "splat/sprite/sprite_state.h"

namespace plume {

/// The uniforms of shaders/sprites.comp, but for its buffers and the offsets into them: those of a frame, and those of
/// one emitter.
gl::Uniforms sprite_frame_uniforms(const DeviceSprites& sprites);
gl::Uniforms sprite_emitter_uniforms(const SpriteState& state, bool has_smoke_light);

}  // namespace plume
