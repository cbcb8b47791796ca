// The direction in which a pixel sees the sky. `sky_direction_y` in src/render/world/sky_pass.cpp must agree.

#include "camera.glsl"

const float pi = 3.14159265;

// In pixels. An orthographic camera would see one point of the sky, so it gets a normal perspective instead.
float sky_focal_length() {
    return mix(2.0 * ORTHO_SKY_FOCAL_LENGTH * frame_center.y, focal_length, perspective);
}

vec3 sky_direction(vec2 pixel) {
    vec2 offset = pixel - frame_center;
    return normalize(right * offset.x + down * offset.y + forward * sky_focal_length());
}
