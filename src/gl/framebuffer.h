#pragma once

#include "core/image/rect.h"
#include "gl/texture.h"

namespace plume::gl {

/// A framebuffer object. Its textures must outlive it.
class Framebuffer {
public:
    /// A null entry of `colors` discards that output of the shader.
    explicit Framebuffer(const std::vector<const Texture*>& colors, const Texture* depth = nullptr);
    /// Depth only, into one layer of an array texture.
    Framebuffer(const Texture& depth_array, int layer);

    void clear_colors(const glm::vec4& value) const;
    /// Zeroes an area of the first colour attachment, which must have an integer format, and clears its depths.
    void clear_uint_and_depth(Rect area) const;
    void clear_depth() const;
    /// `source` must have the same size.
    void copy_depth(const Framebuffer& source, Rect area) const;
    /// Waits for the drawing. `stride` is in pixels.
    void read_uint(Rect area, uint32_t* values, int stride) const;
    void bind() const;
    Size size() const { return size_; }

private:
    Handle handle_;
    Size size_;
    int color_count_ = 0;
};

/// One texture and the framebuffer that draws into it.
struct RenderTarget {
    Texture texture;
    Framebuffer framebuffer = Framebuffer(std::vector<const Texture*>{&texture});

    RenderTarget(Size size, Format format, SamplerMode sampler = SamplerMode::nearest)
        : texture(size, format, sampler) {}
};

}  // namespace plume::gl
