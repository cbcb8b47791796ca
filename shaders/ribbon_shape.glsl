// A segment's outline in the image. src/splat/ribbon/ribbon_projection.cpp does the same, and explains each step. A
// `vec2` of two ends has the one nearer the head first.

// In pixels from the frame's centre.
struct ScreenSegment {
    vec2 center;
    vec2 tangent;
    float half_length;
    vec2 radii;
};

// Motion blur as box filters across and along a segment, after a shear.
struct SegmentBlur {
    float across;
    float along;
    float shear;
    float contrast;
};

const SegmentBlur no_blur = SegmentBlur(0.0, 0.0, 0.0, 1.0);

vec2 normal_of(ScreenSegment segment) {
    return vec2(-segment.tangent.y, segment.tangent.x);
}

ScreenSegment segment_between(vec2 start, vec2 end, vec2 diameters) {
    vec2 to_middle = 0.5 * (end - start);
    float half_length = length(to_middle);
    return ScreenSegment(start + to_middle, half_length > 1e-6 ? to_middle / half_length : vec2(0.0, 1.0), half_length,
                         min(0.5 * diameters, 1e7));
}

// The columns of `spans` are the streaks of the two ends.
SegmentBlur blur_segment(inout ScreenSegment segment, mat2 spans) {
    vec2 along = segment.tangent * spans;
    vec2 across = normal_of(segment) * spans;
    float mean_radius = 0.5 * (segment.radii.x + segment.radii.y);
    float width = 2.0 * max(mean_radius, MIN_HALF_WIDTH);
    float covariance = 0.25 * (along.x + along.y) * (across.x + across.y);
    float mean_along = dot(abs(along), vec2(0.5));

    SegmentBlur blur;
    blur.across = dot(abs(across), vec2(0.5));
    blur.shear = covariance / (blur.across * blur.across + width * width);
    blur.along = sqrt(max(mean_along * mean_along - blur.shear * covariance, 0.0));
    float full_length = max(2.0 * segment.half_length, width);
    blur.contrast = full_length / max(blur.along, full_length);

    segment.radii = mix(vec2(mean_radius), segment.radii, blur.contrast);
    segment.center += segment.tangent * (0.25 * (abs(along.y) - abs(along.x)));
    return blur;
}

void overlap_blurred_joints(inout ScreenSegment segment, SegmentBlur blur, float solidity, vec2 fractions) {
    float trail_length = 2.0 * segment.half_length / max(fractions.x - fractions.y, 1e-3);
    float cover = trail_length / max(max(blur.along, trail_length), 1e-6);
    vec2 growth = solidity * cover * cover * cover * cover *
                  min(vec2(1.0 - fractions.x, fractions.y) * trail_length, 0.5 * blur.along);
    segment.half_length += 0.5 * (growth.x + growth.y);
    segment.center += segment.tangent * (0.5 * (growth.y - growth.x));
}

struct DrawnWidth {
    float radius;
    float taper;
    float edge;
    vec2 gains;  // on the alphas of the ends
};

DrawnWidth widen_thin(ScreenSegment segment, SegmentBlur blur) {
    vec2 radii = segment.radii;
    float radius = max(max(radii.x, radii.y), max(0.5 * blur.across, MIN_HALF_WIDTH));
    if (max(radii.x, radii.y) < radius)
        return DrawnWidth(radius, 0.0, max(min(radii.x + radii.y, blur.across), 1.0), radii / radius);
    return DrawnWidth(radius, (radii.y - radii.x) / radius, max(blur.across, 1.0), vec2(1.0));
}

// Makes segments meet. Returns the length over which its ends fade.
float extend_to_joints(inout ScreenSegment segment, float solidity) {
    float radius = max(max(segment.radii.x, segment.radii.y), MIN_HALF_WIDTH);
    segment.half_length += solidity * (MIN_HALF_WIDTH + 0.3 * radius);
    return mix(max(2.0 * MIN_HALF_WIDTH, radius), 2.0 * MIN_HALF_WIDTH, solidity);
}
