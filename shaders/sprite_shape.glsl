// A sprite's outline in the image. src/splat/sprite/sprite_projection.cpp does the same, and explains each step.
#include "splat_shape.glsl"

uniform int texture_footprint;
uniform vec2 aspect_scale;
uniform vec4 texture_mean;  // premultiplied

// A parallelogram about the origin, by its half-axes in pixels. `gain` keeps its light as it is enlarged.
struct Quad {
    vec2 a;
    vec2 b;
    float gain;
};

// The variance of a streak of unit length, over that of the footprint at unit radius.
float streak_weight(uint footprint) {
    if (footprint == FOOTPRINT_SOFT) return 2.0 / 3.0;
    return footprint == FOOTPRINT_DISC ? 1.0 / 3.0 : has_images(footprint) ? 0.5 : 0.25;
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// `downward` is a unit vector in the image.
Quad billboard_quad(vec2 half_size, vec2 downward, bool is_off_axis) {
    uint footprint = uint(texture_footprint);
    float min_radius = footprint == FOOTPRINT_SOFT ? 1.55 : footprint == FOOTPRINT_SQUARE && !is_off_axis ? 0.5 : 1.0;
    vec2 drawn = max(half_size, min_radius);
    return Quad(vec2(downward.y, -downward.x) * drawn.x, downward * drawn.y,
                half_size.x * half_size.y / (drawn.x * drawn.y));
}

// A card with these half-axes. Seen edge-on it is thickened and dimmed.
Quad card_quad(vec2 a, vec2 b) {
    float min_radius = uint(texture_footprint) == FOOTPRINT_SOFT ? 1.55 : 1.0;
    a.x += 1e-9;
    vec2 axis = (dot(a, a) >= dot(b, b) ? a : b) / max(max(length(a), length(b)), 1e-12);
    vec2 major = vec2(dot(a, axis), dot(b, axis));
    vec2 minor = vec2(cross2(axis, a), cross2(axis, b));
    float extent = max(length(major), 1e-12);
    vec2 heading = major / extent;
    float thickness = cross2(heading, minor);

    float new_extent = max(extent, min_radius);
    float new_thickness = max(abs(thickness), min_radius) * (thickness < 0.0 ? -1.0 : 1.0);
    major = heading * new_extent;
    minor += vec2(-heading.y, heading.x) * (new_thickness - thickness);
    vec2 normal = vec2(-axis.y, axis.x);
    return Quad(axis * major.x + normal * minor.x, axis * major.y + normal * minor.y,
                extent * thickness / (new_extent * new_thickness));
}

Shape shape_of(Quad quad) {
    uint footprint = uint(texture_footprint);
    vec2 a = quad.a;
    vec2 b = quad.b;
    float area = abs(cross2(a, b));
    if (!is_round(footprint)) {
        vec2 sharpness = area / vec2(length(b), length(a));
        vec2 padding = 1.0 + 0.5 / sharpness;
        return Shape(vec4(b.y, -b.x, -a.y, a.x) / cross2(a, b), sharpness, abs(a) * padding.x + abs(b) * padding.y,
                     quad.gain, footprint);
    }
    vec2 half_extent = sqrt(a * a + b * b);
    vec4 mapping = vec4(vec2(half_extent.y, -(a.x * a.y + b.x * b.y) / half_extent.y) / area, 0.0, 1.0 / half_extent.y);
    if (footprint == FOOTPRINT_SOFT) return Shape(mapping, vec2(1e9), half_extent, quad.gain, footprint);
    float sharpness = max(area / max(length(a), length(b)), 1.0);
    return Shape(mapping, vec2(sharpness), half_extent * (1.0 + 0.5 / sharpness),
                 quad.gain / (1.0 + 1.0 / (12.0 * sharpness * sharpness)), footprint);
}

// An analytic footprint along a long streak, as a square with wide edges.
Shape swept_shape(Quad quad, vec2 direction, float span) {
    uint footprint = uint(texture_footprint);
    vec2 normal = vec2(-direction.y, direction.x);
    vec2 across = vec2(dot(quad.a, normal), dot(quad.b, normal));
    vec2 along = vec2(dot(quad.a, direction), dot(quad.b, direction));
    float width = max(length(across), 0.1);
    float shear = dot(across, along) / (width * width);
    float quarter_area = abs(cross2(across, along));

    bool is_soft = footprint == FOOTPRINT_SOFT;
    float box = 0.5 * inversesqrt(streak_weight(footprint));
    float side_edge = max(floor(width * (is_soft ? 0.866 : footprint == FOOTPRINT_DISC ? 0.3 : 0.0)), 1.0);
    float edge_variance = 0.25 * (side_edge * side_edge - (is_soft ? 0.0 : 1.0));
    vec2 half_size = vec2(max(sqrt(max(width * width * box * box - edge_variance, 0.0)), 0.5 * side_edge),
                          max(0.5 * span, 0.5));
    vec2 edges = vec2(side_edge, max(2.0 * box * quarter_area / width, 1.0));
    vec2 padded = half_size + 0.5 * edges;
    return Shape(vec4(normal / half_size.x, (direction - shear * normal) / half_size.y), half_size / edges,
                 abs(normal + shear * direction) * padded.x + abs(direction) * padded.y,
                 quad.gain * texture_mean.a * quarter_area / (half_size.x * half_size.y), FOOTPRINT_SQUARE);
}

// Spreads the quad's light along `streak`, in pixels.
Shape blurred_shape(Quad quad, vec2 streak) {
    uint footprint = uint(texture_footprint);
    float span = max(length(streak), 1e-6);
    vec2 direction = streak / span;
    vec2 along = vec2(dot(quad.a, direction), dot(quad.b, direction));
    bool is_long = span * span > MAX_STRETCHED_STREAK * MAX_STRETCHED_STREAK * max(dot(along, along), 0.25);
    if (is_long && !has_images(footprint)) return swept_shape(quad, direction, span);

    float stretch = sqrt(1.0 + streak_weight(footprint) * span * span / max(dot(along, along), 0.01));
    if (!is_round(footprint)) stretch = min(stretch, 1.0 + 0.5 * span / max(abs(along.x) + abs(along.y), 0.1));
    vec2 growth = direction * (stretch - 1.0);
    return shape_of(Quad(quad.a + along.x * growth, quad.b + along.y * growth, quad.gain / stretch));
}

// Makes up for how a small disc's sum depends on where it lies between the pixels.
float small_disc_gain(Shape shape, vec2 center) {
    if (shape.footprint != FOOTPRINT_DISC || max(shape.half_extent.x, shape.half_extent.y) > 2.0) return 1.0;
    vec2 first = floor(center - 0.5) - center - 0.5;
    float sum = 1e-9;
    for (int pixel = 0; pixel < 16; ++pixel) {
        vec2 offset = first + vec2(pixel & 3, pixel >> 2);
        float radius = length(vec2(dot(offset, shape.mapping.xy), dot(offset, shape.mapping.zw)));
        sum += clamp((1.0 - radius) * shape.sharpness.x + 0.5, 0.0, 1.0);
    }
    return disc_area(shape.sharpness.x) / (shape.mapping.x * shape.mapping.w * sum);
}
