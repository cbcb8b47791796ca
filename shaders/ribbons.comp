// Turns each segment of one emitter's lines, trails or streaks into a splat. With DEPOSIT it adds them to the light
// grids instead. The `RibbonGenerator` and the `StreakGenerator` do the same on the CPU, and they must agree.
#include "items.glsl"

#include "deposit.glsl"
#include "look.glsl"
#include "particle_light.glsl"
#include "ribbon_shape.glsl"
#include "splat_output.glsl"

uniform int splats_per_particle;
uniform bool is_joined;  // the segments meet end to end, as in a trail or a streak
uniform bool has_tip;    // vertex 0 is the extra one that `blur_trail_head` makes

// As `StreakStyle`.
uniform bool is_streak;
uniform float streak_pixels;
uniform float max_streak_gain;
uniform float inverse_detail;

// One end of a segment.
struct End {
    vec3 position;
    vec3 lit_position;
    vec3 seen;  // in view space
    float width;
    vec3 color;
    float alpha;
    mat2x3 path;  // while the shutter is open
    float fraction;  // of the way from the tail to the head
};

// A streak's last splat is a dot at its head, which keeps a particle at rest in sight.
void look_of_streak(inout End end, Look look, bool is_dot) {
    look.alpha *= is_additive ? inverse_detail : 1.0;
    look.size *= is_additive ? 1.0 : inverse_detail;
    end.width = max(streak_pixels / pixels_per_metre(end.seen.z), look.size / max_streak_gain);
    end.alpha = look.alpha * look.size / end.width;
    end.alpha *= is_dot ? max(0.78539816 * look.size - attribute_float(ATTRIBUTE_PATH_LENGTH), 0.0) / end.width
                        : evaluate_value(VALUE_FADE).x;
    end.color = look.color;
}

void look_of_ribbon(inout End end, Look look) {
    end.width = look.size * evaluate_value(VALUE_TAPER).x;
    end.alpha = has_tip && vertex == 0 ? 0.0 : look.alpha * evaluate_value(VALUE_FADE).x;
    end.color = look.color * evaluate_value(VALUE_TINT);
    if (has_attribute(ATTRIBUTE_MOTTLE)) end.color *= attribute_float(ATTRIBUTE_MOTTLE);
}

vec3 lit_position() {
    return attribute_vec3(has_attribute(ATTRIBUTE_LIT_POSITION) ? ATTRIBUTE_LIT_POSITION : ATTRIBUTE_POSITION);
}

End end_at(int index, bool is_dot) {
    vertex = index;
    End end;
    end.position = attribute_vec3(ATTRIBUTE_POSITION);
    end.lit_position = lit_position();
    end.seen = to_view(end.position - eye);
    end.path = half_shutter > 0.0 ? shutter_path(end.position) : mat2x3(0.0);
    end.fraction = has_attribute(ATTRIBUTE_FRACTION) ? attribute_float(ATTRIBUTE_FRACTION) : 0.0;

    Look look = evaluate_look(VALUE_SIZE);
    if (is_streak) {
        look_of_streak(end, look, is_dot);
    } else {
        look_of_ribbon(end, look);
    }
    return end;
}

vec3 safe_normalize(vec3 vector) {
    return vector * inversesqrt(dot(vector, vector) + 1e-30);
}

// Lights both ends, and foreshortens a flat blade. Returns the slope and the curve of the light across the width.
vec4 shade_segment(inout End first, inout End second) {
    vec3 tangent = safe_normalize(second.position - first.position);
    vec3 view_dir = view_direction(first.position);
    vec3 side = safe_normalize(cross(view_dir, tangent));
    vec3 normal = cross(side, tangent);
    float edge_tilt = 0.85;
    float translucency = 0.0;
    if (has_attribute(ATTRIBUTE_ACROSS)) {
        vec3 blade_normal = safe_normalize(cross(attribute_vec3(ATTRIBUTE_ACROSS), tangent));
        float foreshortening = max(abs(dot(blade_normal, normal)), 0.3);
        first.width *= foreshortening;
        second.width *= foreshortening;
        normal = blade_normal;
        edge_tilt = 0.3;
        translucency = THIN_TRANSLUCENCY;
    }
    normal = faceforward(normal, view_dir, normal);

    vec3 first_light = light_at(first.lit_position).rgb;
    vec3 second_light = light_at(second.lit_position).rgb;
    vec3 emission = blackbody_emission();
    vec3 light = 0.5 * (first_light + second_light);
    vec3 albedo = 0.5 * (first.color + second.color);
    vec3 upright = normal * sqrt(1.0 - edge_tilt * edge_tilt);
    vec3 low = albedo * shade_surface(light, upright - side * edge_tilt, translucency) + emission;
    vec3 high = albedo * shade_surface(light, upright + side * edge_tilt, translucency) + emission;
    first.color = first.color * shade_surface(first_light, normal, translucency) + emission;
    second.color = second.color * shade_surface(second_light, normal, translucency) + emission;

    vec3 middle = 0.5 * (first.color + second.color);
    vec3 lift = max(0.5 * (0.5 * (low + high) - middle), 0.0);
    first.color += lift;
    second.color += lift;
    vec3 base = middle + lift + 1e-12;
    return vec4(0.5 * (high - low) / base, 0.5 * luminance(low + high) / luminance(base) - 1.0);
}

void clip_end(inout End end, End other, float clip_depth) {
    if (end.seen.z >= clip_depth) return;
    float fraction = (clip_depth - end.seen.z) / (other.seen.z - end.seen.z);
    end.seen = mix(end.seen, other.seen, fraction);
    end.width = mix(end.width, other.width, fraction);
    end.color = mix(end.color, other.color, fraction);
    end.alpha = mix(end.alpha, other.alpha, fraction);
    end.path += (other.path - end.path) * fraction;
}

// At the near plane, or where the ribbon is nearer than its own width. Returns false if nothing is left.
bool clip_near(inout End first, inout End second) {
    float clip_depth = max(near_depth, perspective * max(first.width, second.width));
    if (!(max(first.seen.z, second.seen.z) > clip_depth)) return false;
    clip_end(first, second, clip_depth);
    clip_end(second, first, clip_depth);
    return true;
}

ScreenSegment project_ends(End first, End second, out SegmentBlur blur) {
    vec2 scales = vec2(pixels_per_metre(first.seen.z), pixels_per_metre(second.seen.z));
    vec4 a = shutter_streak(first.seen, first.path);
    vec4 b = shutter_streak(second.seen, second.path);
    ScreenSegment segment = segment_between(first.seen.xy * scales.x + a.xy, second.seen.xy * scales.y + b.xy,
                                            vec2(first.width, second.width) * scales);
    blur = no_blur;
    if (half_shutter > 0.0) blur = blur_segment(segment, mat2(a.zw, b.zw));
    return segment;
}

float contrast(float first, float second) {
    return (second - first) / (first + second + 1e-30);
}

// Returns false if it is culled.
bool make_splat(int index, int first_vertex, bool is_dot) {
    End first = end_at(is_dot ? 0 : first_vertex, is_dot);
    End second = end_at(is_dot ? 0 : first_vertex + 1, is_dot);
    bool joins = is_joined && !is_dot;
    // A young trail's spare vertices coincide. A driver need not round their two view transforms alike.
    if (joins && (first.position == second.position || first.seen == second.seen)) return false;
    vec4 crosswise = is_lit ? shade_segment(first, second) : vec4(0.0);
    if (!clip_near(first, second)) return false;

    SegmentBlur blur;
    ScreenSegment segment = project_ends(first, second, blur);
    DrawnWidth width = widen_thin(segment, blur);
    vec2 alphas = vec2(first.alpha, second.alpha) * width.gains;
    float end_softness = 2.0 * MIN_HALF_WIDTH;
    if (joins) {
        float opacity = is_additive ? 0.0 : max(alphas.x, alphas.y);
        float solidity = opacity * opacity * opacity * opacity;
        overlap_blurred_joints(segment, blur, solidity, vec2(first.fraction, second.fraction));
        end_softness = extend_to_joints(segment, solidity);
    } else {
        segment.half_length = max(segment.half_length, max(segment.radii.x, segment.radii.y));
    }
    end_softness = max(end_softness, min(blur.along, 2.0 * segment.half_length));
    float drawn_length = max(segment.half_length, 0.5 * max(end_softness, blur.along));
    alphas *= segment.half_length / drawn_length;

    vec4 from = final_color(first.color, alphas.x, first.seen);
    vec4 to = final_color(second.color, alphas.y, second.seen);
    vec4 color = 0.5 * (from + to);
    vec2 normal = normal_of(segment);
    Shape shape = Shape(vec4(normal / width.radius, (segment.tangent - blur.shear * normal) / drawn_length),
                        vec2(width.radius / width.edge, drawn_length / end_softness),
                        abs(segment.tangent) * (drawn_length + 0.5 * end_softness) +
                            abs(normal + blur.shear * segment.tangent) * (width.radius + 0.5 * width.edge),
                        1.0, FOOTPRINT_RIBBON);
    vec2 center = snap_center(segment.center);
    if (!is_visible(color) || is_empty(pixel_box(center, shape))) return false;

    // As `RibbonShape`.
    vec2 slopes = blur.contrast * vec2(contrast(from.a, to.a), contrast(luminance(from.rgb), luminance(to.rgb)));
    uvec2 bytes = uvec2(packSnorm4x8(vec4(0.0, width.taper, slopes)) | FOOTPRINT_RIBBON, packSnorm4x8(crosswise));
    float depth = 0.5 * (first.seen.z + second.seen.z);
    vec4 mean = (1.0 - 0.5 * abs(width.taper)) * vec4(vec3(1.0 + clamp(crosswise.w, -1.0, 1.0) / 3.0), 1.0);
    color *= apply_lens(depth, mean, shape);
    if (shape.footprint != FOOTPRINT_RIBBON) bytes = uvec2(shape.footprint, 0u);
    return store_splat(index, center, depth, depth, shape, color, bytes);
}

// As `RibbonGenerator::add_density`. A segment adds its area at its first vertex, and the tip adds nothing. The tail
// adds an empty sample, so that the grid lights it too.
void deposit_segment(int segment, bool is_last) {
    if (has_tip && segment == 0) return;
    vertex = segment + 1;
    vec3 to = lit_position();
    vertex = segment;
    vec3 from = lit_position();
    Look look = evaluate_look(VALUE_SIZE);
    float width = look.size * (has_tip ? attribute_float(ATTRIBUTE_LIT_TAPER) : evaluate_value(VALUE_TAPER).x);
    float alpha = look.alpha * (has_tip ? attribute_float(ATTRIBUTE_LIT_FADE) : evaluate_value(VALUE_FADE).x);
    deposit(from, width, width > 1e-9 ? blocked_fraction * alpha * distance(from, to) / width : 0.0);
    if (is_last) deposit(to, 0.0, 0.0);
}

void main() {
    int index = item_index();
    if (index >= item_count) return;
    particle = index / splats_per_particle;
    int segment = index % splats_per_particle;
    bool is_last = segment == splats_per_particle - 1;
    bool exists = attribute_float(ATTRIBUTE_LIFE) >= 0.0;
#ifdef DEPOSIT
    if (exists) deposit_segment(segment, is_last);
#else
    if (!exists || !make_splat(index, segment, is_streak && is_last)) store_culled(index);
#endif
}
