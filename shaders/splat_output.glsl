// The last steps in making a splat, which sprites and ribbons share, as src/splat/projection-inl.h has them.
#include "defocus.glsl"
#include "haze.glsl"
#include "shutter.glsl"

uniform int first_splat;
uniform bool is_additive;
uniform float depth_fade_rate;
uniform float near_fade;
uniform vec2 lens;  // the radius of the aperture in pixels at a depth of 1, and the depth in focus

writeonly uniform uimageBuffer splats;
layout(std430) writeonly buffer Boxes {
    uvec2 boxes[];
};
layout(std430) writeonly buffer Keys {
    uint keys[];
};

// Premultiplied, with the near fade, the haze and the exposure.
vec4 final_color(vec3 color, float coverage, vec3 seen) {
    if (near_fade > 0.0) coverage *= clamp(seen.z / near_fade, 0.0, 1.0);
    float alpha = is_additive ? 0.0 : coverage;
    float clear = haze_transmittance(perspective > 0.0 ? length(seen) : max(seen.z - camera_depth, 0.0));
    return vec4(gain * (color * coverage * clear + haze_color * (alpha * (1.0 - clear))), alpha);
}

bool is_visible(vec4 color) {
    return any(greaterThan(color, vec4(1e-12)));
}

// From an offset from the frame's centre.
vec2 snap_center(vec2 offset) {
    return roundEven((offset + frame_center) * 256.0) / 256.0;
}

// Returns the factor on the colour.
vec4 apply_lens(float depth, vec4 mean, inout Shape shape) {
    float radius = lens.x * abs(depth - lens.y) * pixels_per_metre(depth) / (lens.y * focal_length);
    radius = min(radius, 0.5 * frame_center.y);
    return radius > MIN_DEFOCUS_RADIUS ? defocus(radius, mean, shape) : vec4(1.0);
}

// Empty if it is outside the frame.
vec4 pixel_box(vec2 center, Shape shape) {
    vec4 edges = center.xyxy + vec4(-shape.half_extent, shape.half_extent);
    return floor(clamp(edges + 0.5, vec4(0.0), 2.0 * frame_center.xyxy));
}

bool is_empty(vec4 box) {
    return !(box.x < box.z && box.y < box.w);
}

// Returns false if it is culled. `index` counts within the emitter.
bool store_splat(int index, vec2 center, float depth, float sort_depth, Shape shape, vec4 color, uvec2 images) {
    vec4 box = pixel_box(center, shape);
    if (is_empty(box)) return false;

    int row = first_splat + index;
    imageStore(splats, 4 * row, floatBitsToUint(vec4(center, depth, depth_fade_rate)));
    imageStore(splats, 4 * row + 1, floatBitsToUint(shape.mapping));
    imageStore(splats, 4 * row + 2, floatBitsToUint(color));
    imageStore(splats, 4 * row + 3, uvec4(floatBitsToUint(shape.sharpness), images));
    boxes[row] = uvec2(box.xz) | uvec2(box.yw) << 16;
    keys[row] = floatBitsToUint(sort_depth);
    return true;
}

void store_culled(int index) {
    boxes[first_splat + index] = uvec2(0u);
    keys[first_splat + index] = 0xffffffffu;
}
