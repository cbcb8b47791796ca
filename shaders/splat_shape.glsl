// A splat's outline in the image.
struct Shape {
    vec4 mapping;  // u and v per pixel
    vec2 sharpness;
    vec2 half_extent;
    float gain;  // keeps its light as it is enlarged
    uint footprint;
};

bool is_round(uint footprint) {
    return footprint == FOOTPRINT_SOFT || footprint == FOOTPRINT_DISC;
}

bool has_images(uint footprint) {
    return footprint == FOOTPRINT_MASK || footprint == FOOTPRINT_IMAGE;
}

float disc_area(float sharpness) {
    return 3.14159265 * (1.0 + 1.0 / (12.0 * sharpness * sharpness));
}
