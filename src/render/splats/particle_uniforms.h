#pragma once

#include "gl/program.h"
#include "splat/device/particle_state.h"

namespace plume {

/// The uniforms of shaders/sprites.comp and ribbons.comp, but for their buffers and the offsets into them: those of a
/// frame, and those of one emitter.
gl::Uniforms particle_frame_uniforms(const DeviceParticles& particles);
gl::Uniforms emitter_uniforms(const ParticleState& state, bool has_smoke_light);

}  // namespace plume
