// Bloom's downsample: the mean of the 4 x 4 source texels around the pixel.

#include "bloom.glsl"

out vec4 color;

void main() {
    color = box_filter(1.0);
}
