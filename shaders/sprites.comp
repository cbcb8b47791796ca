// Turns one emitter's sprites into splats, with their boxes and sort keys: looks, lighting and projection. With DEPOSIT
// it adds them to the light grids instead. The `SpriteGenerator` does the same on the CPU, and the two must agree.
#include "items.glsl"

#include "deposit.glsl"
#include "look.glsl"
#include "particle_light.glsl"
#include "splat_output.glsl"
#include "sprite_shape.glsl"

uniform bool is_sized_in_pixels;
uniform bool is_card;
uniform bool is_stretched;
uniform bool is_rotated;
uniform float overlap;

// As `SpriteTexture`.
uniform vec2 texture_size;
uniform int level_count;
uniform int cell_count;
uniform float cycles;  // of a sprite sheet in a life; 0 for a random cell
uniform int cell_key_low;
uniform int cell_key_high;

// Conserves area × alpha.
void widen(inout Look look, float scale) {
    look.size *= scale;
    look.alpha /= scale * scale;
}

Look shade_sprite(vec3 position) {
    Look look = evaluate_look(VALUE_SIZE);
    if (is_lit) {
        vec4 light = light_at(position);
        if (is_card) {
            vec3 normal = cross(attribute_vec3(ATTRIBUTE_ACROSS), attribute_vec3(ATTRIBUTE_DOWN));
            normal = faceforward(normal, view_direction(position), normal);
            light.rgb = shade_surface(light.rgb, normal, THIN_TRANSLUCENCY);
        }
        look.color = look.color * light.rgb + blackbody_emission();
        if (overlap > 0.0)
            widen(look, sqrt(clamp(look.alpha * overlap / (light.a + 1e-20), 1.0, MAX_SPARSE_AREA_SCALE)));
    }
    if (has_attribute(ATTRIBUTE_SHEET_SIZE))
        widen(look, clamp(attribute_float(ATTRIBUTE_SHEET_SIZE) / (look.size + 1e-20), 1.0, MAX_SHEET_SCALE));
    return look;
}

// A vector in view space, without the part along the view ray in x and y. `pixel` counts from the frame's centre, and
// is clamped, so that a sprite beside the eye does not smear across the image.
vec3 to_screen(int name, vec2 pixel) {
    vec3 vector = to_view(attribute_vec3(name));
    float limit = 2.0 * max(frame_center.x, frame_center.y);
    return vec3(vector.xy - clamp(pixel, -limit, limit) * (perspective * vector.z / focal_length), vector.z);
}

Quad quad_of(float radius, vec2 pixel) {
    vec2 half_size = radius * aspect_scale;
    if (is_card) {
        return card_quad(to_screen(ATTRIBUTE_ACROSS, pixel).xy * half_size.x,
                         to_screen(ATTRIBUTE_DOWN, pixel).xy * half_size.y);
    }

    vec2 downward = vec2(0.0, 1.0);
    if (is_stretched) {
        vec3 velocity = to_screen(ATTRIBUTE_VELOCITY, pixel);
        float speed = length(velocity.xy);
        if (speed > 1e-12) {
            downward = -velocity.xy / speed;
            half_size.y *= mix(1.0, evaluate_value(VALUE_STRETCH).x, speed / length(velocity));
        }
    }
    if (is_rotated) {
        float spun = evaluate_value(VALUE_SPIN).x * attribute_float(ATTRIBUTE_AGE);
        float turns = (evaluate_value(VALUE_ANGLE).x + spun) / 360.0;
        float angle = 6.2831853 * (turns - round(turns));  // GLSL's sine is only accurate within half a turn
        downward = downward * cos(angle) + vec2(downward.y, -downward.x) * sin(angle);
    }
    return billboard_quad(half_size, downward, is_rotated || is_stretched);
}

// As `bias_lying_cards`.
float biased_depth(float depth, float size) {
    if (!is_card) return depth;
    float slope = abs(dot(attribute_vec3(ATTRIBUTE_ACROSS), forward)) +
                  abs(dot(attribute_vec3(ATTRIBUTE_DOWN), forward));
    return max(depth - attribute_float(ATTRIBUTE_FLATNESS) * size * (0.5 * slope + 0.1), near_depth);
}

// Two consecutive frames of a sprite sheet, or else two mip levels, as a `Splat` holds them.
uvec2 select_images(Shape shape) {
    if (!has_images(shape.footprint)) return uvec2(shape.footprint, 0u);
    vec2 density = 0.5 * texture_size / shape.sharpness;
    float texels_per_pixel = is_card ? sqrt(density.x * density.y) : max(density.x, density.y);
    float octaves = max(float(floatBitsToInt(texels_per_pixel)) / 8388608.0 - 127.0, 0.0);
    float level = min(floor(octaves) + clamp((fract(octaves) - 0.2) * 4.0, 0.0, 1.0), float(level_count - 1));

    float fraction = fract(level);
    int cell = min(int(random_unit(ivec2(cell_key_low, cell_key_high)) * float(cell_count)), cell_count - 1);
    ivec2 images = cell * level_count + ivec2(floor(level), ceil(level));
    if (cycles > 0.0) {
        float frame = attribute_float(ATTRIBUTE_AGE) / attribute_float(ATTRIBUTE_LIFE) * cycles * float(cell_count);
        cell = max(int(frame), 0);
        ivec2 cells = ivec2(cell % cell_count, cycles > 1.0 ? (cell + 1) % cell_count : min(cell + 1, cell_count - 1));
        images = cells * level_count + int(level + 0.5);
        fraction = fract(frame);
    }
    int handles = table_int(VALUE_COUNT);
    return uvec2(table_int(handles + images.x), table_int(handles + images.y)) << 8 |
           uvec2(shape.footprint, uint(fraction * 255.0 + 0.5));
}

// Returns false if it is culled.
bool make_splat() {
    vec3 position = attribute_vec3(ATTRIBUTE_POSITION);
    vec3 seen = to_view(position - eye);
    if (!(seen.z > near_depth)) return false;

    Look look = shade_sprite(position);
    float scale = pixels_per_metre(seen.z);
    Quad quad = quad_of(min(0.5 * look.size * (is_sized_in_pixels ? 1.0 : scale), 1e7), seen.xy * scale);
    vec4 streak = half_shutter > 0.0 ? shutter_streak(seen, shutter_path(position)) : vec4(0.0);
    Shape shape = half_shutter > 0.0 ? blurred_shape(quad, streak.zw) : shape_of(quad);
    vec2 center = snap_center(seen.xy * scale + streak.xy);

    float disc_gain = lens.x > 0.0 ? 1.0 : small_disc_gain(shape, center);  // defocus takes the light from the integral
    vec4 color = final_color(look.color, look.alpha * shape.gain * disc_gain, seen);
    if (!is_visible(color)) return false;
    color *= apply_lens(seen.z, has_images(shape.footprint) ? texture_mean : vec4(1.0), shape);
    return store_splat(particle, center, biased_depth(seen.z, look.size), seen.z, shape, color, select_images(shape));
}

void main() {
    particle = item_index();
    if (particle >= item_count) return;
    bool exists = attribute_float(ATTRIBUTE_LIFE) >= 0.0;
#ifdef DEPOSIT
    if (!exists) return;
    Look look = evaluate_look(is_sized_in_pixels ? VALUE_WORLD_SIZE : VALUE_SIZE);
    deposit(attribute_vec3(ATTRIBUTE_POSITION), look.size, blocked_fraction * look.alpha);
#else
    if (!exists || !make_splat()) store_culled(particle);
#endif
}
