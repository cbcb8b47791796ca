// Turns one emitter's particles into splats, with their boxes and sort keys: looks, lighting and projection. The
// `SpriteGenerator` does the same on the CPU, and the two must agree.
layout(local_size_x = GROUP_SIZE) in;

#include "haze.glsl"
#include "sprite_defocus.glsl"
#include "sprite_look.glsl"
#include "sprite_motion.glsl"

uniform int first_row;
uniform bool is_sized_in_pixels;
uniform bool is_stretched;
uniform bool is_rotated;
uniform bool is_additive;
uniform float depth_fade_rate;
uniform float near_fade;
uniform vec2 lens;  // the radius of the aperture in pixels at a depth of 1, and the depth in focus

// As `SpriteTexture`.
uniform vec2 texture_size;
uniform int level_count;
uniform int cell_count;
uniform float cycles;  // of a sprite sheet in a life; 0 for a random cell
uniform int cell_key_low;
uniform int cell_key_high;

writeonly uniform uimageBuffer splats;
layout(std430) writeonly buffer Boxes { uvec2 boxes[]; };
layout(std430) writeonly buffer Keys { uint keys[]; };

Quad quad_of(float radius, vec3 seen, float scale) {
    vec2 half_size = radius * aspect_scale;
    vec2 downward = vec2(0.0, 1.0);
    if (is_stretched) {
        // Without the part along the view ray. The clamp keeps a sprite beside the eye from smearing across the image.
        vec3 velocity = to_view(column_vec3(velocity_column));
        float limit = 2.0 * max(frame_center.x, frame_center.y);
        velocity.xy -= clamp(seen.xy * scale, -limit, limit) * (perspective * velocity.z / focal_length);
        float speed = length(velocity.xy);
        if (speed > 1e-12) {
            downward = -velocity.xy / speed;
            half_size.y *= mix(1.0, evaluate_value(VALUE_STRETCH).x, speed / length(velocity));
        }
    }
    if (is_rotated) {
        float turns = (evaluate_value(VALUE_ANGLE).x + evaluate_value(VALUE_SPIN).x * column_float(COLUMN_AGE)) / 360.0;
        float angle = 6.2831853 * (turns - round(turns));  // GLSL's sine is only accurate within half a turn
        downward = downward * cos(angle) + vec2(downward.y, -downward.x) * sin(angle);
    }
    return billboard_quad(half_size, downward, is_rotated || is_stretched);
}

// Premultiplied, with the near fade, the haze and the exposure.
vec4 final_color(vec3 color, float coverage, vec3 seen) {
    if (near_fade > 0.0) coverage *= clamp(seen.z / near_fade, 0.0, 1.0);
    float alpha = is_additive ? 0.0 : coverage;
    float clear = haze_transmittance(perspective > 0.0 ? length(seen) : max(seen.z - camera_depth, 0.0));
    return vec4(gain * (color * coverage * clear + haze_color * (alpha * (1.0 - clear))), alpha);
}

// Two consecutive frames of a sprite sheet, or else two mip levels, as a `Splat` holds them.
uvec2 select_images(Shape shape) {
    if (!has_images(shape.footprint)) return uvec2(shape.footprint, 0u);
    vec2 density = 0.5 * texture_size / shape.sharpness;
    float octaves = max(float(floatBitsToInt(max(density.x, density.y))) / 8388608.0 - 127.0, 0.0);
    float level = min(floor(octaves) + clamp((fract(octaves) - 0.2) * 4.0, 0.0, 1.0), float(level_count - 1));

    float fraction = fract(level);
    int cell = min(int(random_unit(ivec2(cell_key_low, cell_key_high)) * float(cell_count)), cell_count - 1);
    ivec2 images = cell * level_count + ivec2(floor(level), ceil(level));
    if (cycles > 0.0) {
        float frame = column_float(COLUMN_AGE) / column_float(COLUMN_LIFE) * cycles * float(cell_count);
        cell = max(int(frame), 0);
        ivec2 cells = ivec2(cell % cell_count, cycles > 1.0 ? (cell + 1) % cell_count : min(cell + 1, cell_count - 1));
        images = cells * level_count + int(level + 0.5);
        fraction = fract(frame);
    }
    int handles = table_int(int(VALUE_COUNT));
    return uvec2(table_int(handles + images.x), table_int(handles + images.y)) << 8 |
           uvec2(shape.footprint, uint(fraction * 255.0 + 0.5));
}

// Returns false if it is culled.
bool make_splat(int row) {
    if (column_float(COLUMN_LIFE) < 0.0) return false;
    vec3 position = column_vec3(COLUMN_X);
    vec3 seen = to_view(position - eye);
    if (!(seen.z > near_depth)) return false;

    Look look = evaluate_look(position);
    float scale = pixels_per_metre(seen.z);
    Quad quad = quad_of(min(0.5 * look.size * (is_sized_in_pixels ? 1.0 : scale), 1e7), seen, scale);
    vec4 streak = shutter_column >= 0 ? shutter_streak(position) : vec4(0.0);
    Shape shape = shutter_column >= 0 ? blurred_shape(quad, streak.zw) : shape_of(quad);
    vec2 center = roundEven((seen.xy * scale + streak.xy + frame_center) * 256.0) / 256.0;
    vec4 color = final_color(look.color, look.alpha * shape.gain * (lens.x > 0.0 ? 1.0 : small_disc_gain(shape, center)), seen);
    if (!any(greaterThan(color, vec4(1e-12)))) return false;

    float blur = min(lens.x * abs(seen.z - lens.y) * scale / (lens.y * focal_length), 0.5 * frame_center.y);
    if (blur > MIN_DEFOCUS_RADIUS) color *= defocus(blur, shape);
    vec4 box = floor(clamp(center.xyxy + vec4(-shape.half_extent, shape.half_extent) + 0.5, vec4(0.0), 2.0 * frame_center.xyxy));
    if (!(box.x < box.z && box.y < box.w)) return false;

    imageStore(splats, 4 * row, floatBitsToUint(vec4(center, seen.z, depth_fade_rate)));
    imageStore(splats, 4 * row + 1, floatBitsToUint(shape.mapping));
    imageStore(splats, 4 * row + 2, floatBitsToUint(color));
    imageStore(splats, 4 * row + 3, uvec4(floatBitsToUint(shape.sharpness), select_images(shape)));
    boxes[row] = uvec2(box.xz) | uvec2(box.yw) << 16;
    keys[row] = floatBitsToUint(seen.z);
    return true;
}

void main() {
    particle = int(gl_GlobalInvocationID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x * uint(GROUP_SIZE));
    if (particle >= particle_count || make_splat(first_row + particle)) return;
    boxes[first_row + particle] = uvec2(0u);
    keys[first_row + particle] = 0xffffffffu;
}
