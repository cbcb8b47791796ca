#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec4.hpp>
#include <vector>

namespace plume {

/// In pixels.
struct Size {
    int width = 0;
    int height = 0;

    size_t area() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
    bool operator==(const Size&) const = default;
};

/// An 8-bit sRGB image: packed R, G, B, A bytes, top row first.
struct Image {
    Size size;
    std::vector<uint8_t> rgba;
};

/// A floating-point image: linear RGB premultiplied by alpha, top row first.
struct LinearImage {
    Size size;
    std::vector<glm::vec4> pixels;
};

}  // namespace plume
