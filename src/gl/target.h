#pragma once

#include "gl/texture.h"

namespace plume::gl {

/// A framebuffer object. Its textures must outlive it.
class Target {
public:
    /// A null entry of `colors` discards that output of the shader.
    explicit Target(const std::vector<const Texture*>& colors, const Texture* depth = nullptr);
    /// Depth only, into one layer of an array texture.
    Target(const Texture& depths, int layer);

    void clear_colors(const glm::vec4& value) const;
    /// Zeroes the first colour attachment, which must have an integer format.
    void clear_words() const;
    void clear_depth() const;
    /// `source` must have the same size.
    void copy_depth(const Target& source) const;
    void bind() const;
    Size size() const { return size_; }

private:
    Handle handle_;
    Size size_;
    int color_count_ = 0;
};

/// One texture and the framebuffer that draws into it.
struct Surface {
    Texture texture;
    Target target = Target(std::vector<const Texture*>{&texture});

    Surface(Size size, Format format, Sampling sampling = Sampling::nearest) : texture(size, format, sampling) {}
};

}  // namespace plume::gl
