// Bloom's downsample: the mean of the 4 x 4 source texels around the pixel.

#include "bloom.glsl"

vec4 shade_pixel() {
    return box_filter(1.0);
}
