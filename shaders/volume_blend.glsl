// Gives the marched volumes their motion blur and depth of field, for blending under the splats.
// src/raster/volume/motion_blur.cpp does the same, and the two must agree.

uniform sampler2D volumes;       // light, and the transmittance in alpha
uniform sampler2D motion_field;  // as `MotionField` describes
uniform float depth_tolerance;
uniform sampler2D depths;  // of the G-buffer, as resolve.glsl describes it

// The nearest and the furthest, as far as `behind`.
vec2 solid_depths(ivec2 pixel, float behind) {
#ifdef WORLD
    return min(texelFetch(depths, pixel, 0).xy, behind);
#else
    return vec2(behind);
#endif
}

// 1 if solids cut all of a pixel at `depth`.
float likeness(vec2 solids, float depth) {
    return max(1.0 - max(depth - solids.x, solids.y - depth) / depth_tolerance, 0.0);
}

// A box filter along the motion, which smears nothing over or out from behind a solid in front.
vec4 blur(vec4 sharp) {
    vec4 motion = textureLod(motion_field, pixel_center / vec2(textureSize(motion_field, 0) * MOTION_CELL_SIZE), 0.0);
    if (motion.xyw == vec3(0.0)) return sharp;
    ivec2 pixel = ivec2(pixel_center);
    ivec2 last = textureSize(volumes, 0) - 1;
    float behind = motion.z + BLUR_DEPTH_REACH * depth_tolerance;
    vec2 own = solid_depths(pixel, behind);
    int taps = min(int(length(motion.xy) / BLUR_TAP_SPACING) + 2, MAX_BLUR_TAPS) +
               min(int(motion.w * DEFOCUS_TAPS_PER_PIXEL), MAX_DEFOCUS_TAPS);
    vec2 spoke = vec2(motion.w, 0.0);
    vec4 change = vec4(0.0);
    for (int tap = 0; tap < taps; ++tap) {
        float along = (float(tap) + 0.5) / float(taps);
        vec2 at = clamp(vec2(pixel) + motion.xy * (along - 0.5) + spoke * sqrt(along), vec2(0.0), vec2(last));
        spoke = spoke * GOLDEN_ANGLE_COSINE + vec2(-spoke.y, spoke.x) * GOLDEN_ANGLE_SINE;
        for (int corner = 0; corner < 4; ++corner) {
            ivec2 offset = ivec2(corner & 1, corner >> 1);
            ivec2 texel = min(ivec2(at) + offset, last);
            vec2 weights = mix(1.0 - fract(at), fract(at), vec2(offset));
            change += (texelFetch(volumes, texel, 0) - sharp) *
                      (weights.x * weights.y * likeness(solid_depths(texel, behind), own.x));
        }
    }
    // A pixel on a solid's edge stays as it is, antialiased.
    return max(sharp + change * (likeness(own, own.x) / float(taps)), 0.0);
}

vec4 shade_pixel() {
    vec4 texel = texelFetch(volumes, ivec2(pixel_center), 0);
#ifdef MOTION_BLUR
    texel = blur(texel);
#endif
    return vec4(texel.rgb, 1.0 - texel.a);
}
