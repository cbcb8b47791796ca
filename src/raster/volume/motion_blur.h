#pragma once

#include "core/image/rect.h"
#include "core/scratch_array.h"
#include "raster/tile.h"
#include "raster/volume/motion_field.h"

namespace plume {

/// Blurs the image of the volumes along their `MotionField`. shaders/volume_blend.glsl is the GL counterpart.
class VolumeMotionBlur {
public:
    /// `window` is the whole tiles that will be stored, within the frame.
    explicit VolumeMotionBlur(Rect window);
    /// Keeps one tile of the image. `volumes` is null if the tile sees none.
    void store(const TileJob& job, const ColorTile* volumes);
    /// Writes one tile of the blurred image. Every tile that touches `field.read` must have been stored.
    void blur(const MotionField& field, const TileJob& job, ColorTile& result) const;

private:
    /// Light and transmittance in one register. A compiler vector extension.
    using Pixel = float __attribute__((vector_size(4 * sizeof(float))));
    struct StoredPixel {
        Pixel value;
    };

    /// `x` and `y` are within the window.
    Pixel blur_pixel(int x, int y, const Pixel& motion, float tolerance) const;

    Rect window_;
    /// By rows, with a spare pixel and row for bilinear taps at the edge.
    ScratchArray<StoredPixel> image_;
    ScratchArray<glm::vec2> solid_depths_;  ///< The nearest and the furthest.
};

}  // namespace plume
