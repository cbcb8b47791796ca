// The mean of the 4 x 4 texels round the pixel.

#include "bloom.glsl"

out vec4 light;

void main() {
    light = blurred(1.0);
}
