#pragma once

#include "gl/framebuffer.h"
#include "gl/program.h"

namespace plume {

struct CpuGBuffer;

enum class WorldQuality {
    aliased,       ///< One sample in each pixel.
    multisampled,  ///< MSAA: shaded once in each pixel, with `msaa_samples` for edges and shadows.
    supersampled,  ///< The mean of `ssaa_samples` jittered passes.
};

/// shaders/shadows.glsl gives one of these samples to each pixel of a 2 × 2 quad, so it must be 4.
inline constexpr int msaa_samples = 4;
inline constexpr int ssaa_samples = 8;

/// How the G-buffer is drawn, and which channels are filled besides `static_light` and `depths`.
struct GBufferConfig {
    WorldQuality quality = WorldQuality::supersampled;
    bool has_smoke = true;  ///< Fills `sun_light`.
    bool has_fire = true;   ///< Fills `albedo` and `normal`.
    bool has_glass = true;  ///< Fills `glass`.

    bool operator==(const GBufferConfig&) const = default;
};

/// The world as one view sees it, split into channels so that each frame can add its own firelight and smoke shadow.
/// shaders/resolve.frag fills them, and says what each holds.
struct GBuffer {
    explicit GBuffer(Size size);

    /// Attaches the channels that `config` enables. The rest keep their old values, which are always finite.
    gl::Framebuffer framebuffer() const;
    /// Binds every channel to the sampler of the same name.
    gl::Uniforms uniforms() const;
    /// Leaves empty the layers that `config` does not fill.
    void download(CpuGBuffer& to) const;
    /// Fills the channels whose layers are not empty.
    void upload(const CpuGBuffer& from);

    GBufferConfig config;
    gl::Texture static_light, sun_light, albedo, normal;
    gl::Texture depths, glass;  ///< What occludes or dims the splats.
};

}  // namespace plume
