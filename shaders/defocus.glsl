// Convolves a splat with its circle of confusion. src/splat/defocus.cpp does the same, and explains each step.
#include "splat_shape.glsl"

const float disc_variance = 1.0 / 4.0;  // along one axis, at unit radius
const float soft_variance = 1.0 / 8.0;
const float image_variance = 1.0 / 6.0;

mat2 axes_of(Shape shape) {
    return inverse(transpose(mat2(shape.mapping)));
}

vec2 eigenvalues(mat2 m) {
    return max(0.5 * (m[0][0] + m[1][1]) + vec2(-1.0, 1.0) * length(vec2(0.5 * (m[0][0] - m[1][1]), m[0][1])), 0.0);
}

// Returns the product of its radii.
float set_ellipse(mat2 squares, inout Shape shape) {
    shape.half_extent = sqrt(vec2(squares[0][0], squares[1][1]));
    float height = shape.half_extent.y;
    float area = sqrt(max(determinant(squares), 1e-12));
    shape.mapping = vec4(vec2(height, -squares[0][1] / height) / area, 0.0, 1.0 / height);
    return area;
}

// Each returns the factor on the colour.
float widen_box(float radius, inout Shape shape) {
    vec2 half_width = 1.0 / vec2(length(shape.mapping.xy), length(shape.mapping.zw));
    vec2 own_edge = half_width / shape.sharpness;
    vec2 edge = sqrt(own_edge * own_edge + 3.0 * radius * radius);
    float growth = has_images(shape.footprint) ? radius * radius * disc_variance / image_variance : 0.0;
    vec2 grown = max(sqrt(half_width * half_width + growth), 0.5 * edge);
    shape.sharpness = grown / min(edge, 2.0 * half_width);
    vec2 shrink = half_width / grown;
    shape.mapping *= shrink.xxyy;

    mat2 axes = axes_of(shape);
    vec2 padding = 1.0 + 0.5 / shape.sharpness;
    shape.half_extent = abs(axes[0]) * padding.x + abs(axes[1]) * padding.y;
    return shrink.x * shrink.y;
}

// `mean` is the mean colour and alpha of a footprint that is not round.
vec4 defocus(float radius, vec4 mean, inout Shape shape) {
    vec4 integral = 4.0 * mean;
    vec2 variance = vec2(image_variance);
    if (is_round(shape.footprint)) {
        integral = vec4(shape.footprint == FOOTPRINT_SOFT ? 3.14159265 / 3.0 : disc_area(shape.sharpness.x));
        variance = vec2(shape.footprint == FOOTPRINT_SOFT ? soft_variance : disc_variance);
    } else if (!has_images(shape.footprint)) {
        variance = 1.0 / 3.0 + 1.0 / (12.0 * shape.sharpness * shape.sharpness);
    }
    mat2 axes = axes_of(shape);
    mat2 covariance = outerProduct(axes[0], axes[0]) * variance.x + outerProduct(axes[1], axes[1]) * variance.y;
    vec2 own = eigenvalues(covariance);
    float circle = disc_variance * radius * radius;
    float area = abs(determinant(axes));

    if (shape.footprint == FOOTPRINT_DISC || circle >= own.y) {
        float narrower = min(own.x, circle);
        mat2 squares = (covariance + mat2(circle - narrower)) / disc_variance + mat2(1e-3);
        float sharpness = max(sqrt(eigenvalues(squares).x / max(9.6 * narrower, 1.0)), 0.6);
        float new_area = set_ellipse(squares, shape) * disc_area(sharpness);
        shape.sharpness = vec2(sharpness);
        shape.half_extent *= 1.0 + 0.5 / sharpness;
        shape.footprint = FOOTPRINT_DISC;
        return integral * (area / new_area);
    }
    if (shape.footprint == FOOTPRINT_SOFT)
        return vec4(area / set_ellipse((covariance + mat2(circle)) / soft_variance, shape));
    return vec4(widen_box(radius, shape));
}
