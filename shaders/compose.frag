#include "compose.glsl"

out vec4 light;

void main() {
    light = vec4(min(composed(), 6e4), 1.0);  // the largest half float
}
