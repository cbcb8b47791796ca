#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>

#include "core/image/host_texture.h"
#include "core/image/image.h"
#include "gl/buffer.h"

namespace plume::gl {

enum class Format { rgba8, rgba16, rgba16f, rgba32f, r32ui, depth16, depth32f, r32f, rgba32ui };

enum class SamplerMode {
    nearest,
    linear,
    repeat_mipmapped,
    shadow,  ///< Depth comparison with bilinear filtering (PCF).
};

/// Row 0 is the top of the image in every texture and framebuffer, so nothing is ever flipped.
/// The constructors throw MachineError if the driver cannot allocate the texture.
class Texture {
public:
    Texture(Size size, Format format, SamplerMode sampler = SamplerMode::nearest);

    /// A `sampler2DArray`.
    static Texture array(Size size, int layers, Format format, SamplerMode sampler);
    /// A filtered `sampler3D`, to be filled by `upload_layers` or a compute shader.
    static Texture volume(glm::ivec3 size, Format format);
    static int max_volume_side();
    /// A `usamplerBuffer`.
    static Texture uint_buffer(std::span<const uint32_t> values);
    /// The same in `r32ui` or `rgba32ui`, over a buffer that must outlive it. It may be larger than a storage block.
    static Texture view_of(const Buffer& buffer, Format format, size_t texels);
    /// Repeating and mipmapped. An image too large for the driver is halved until it fits.
    static Texture from_image(const LinearImage& image);
    /// Mipmapped, in 8 bits. If it `is_srgb`, sampling decodes it.
    static Texture from_levels(const Image& image, bool is_srgb, std::array<WrapMode, 2> wrap);

    void upload(std::span<const glm::vec4> pixels);
    void upload(std::span<const std::array<uint16_t, 4>> half_floats);
    /// The first layers of a 3D texture, from half floats in a `StreamBuffer`.
    void upload_layers(int count, unsigned source);

    /// Of a 2D texture that is filled by uploads. It is read back on first use, and valid until the next upload.
    const HostTexture& host_copy() const;

    Size size() const { return size_; }
    Format format() const { return format_; }
    /// In texture coordinates.
    glm::vec2 texel_size() const { return 1.F / glm::vec2(size_.width, size_.height); }
    unsigned name() const { return handle_.name(); }
    void bind() const;
    /// For a compute shader to read and write.
    void bind_image(unsigned unit) const;

private:
    Texture(unsigned target, Size size);

    Handle handle_;
    std::optional<Handle> buffer_;
    unsigned target_;
    Size size_;
    Format format_ = Format::rgba8;
    mutable std::unique_ptr<HostTexture> host_copy_;
};

}  // namespace plume::gl
