// The motion of a moving prop, in pixels, with its depth.

#include "camera.glsl"
#include "motion.glsl"

in mat3 path;
out vec4 motion;

void main() {
    motion = vec4(pixel_motion(path[1], path[2]), dot(path[0], forward), 1.0);
}
