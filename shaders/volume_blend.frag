// Gives the marched volumes their motion blur, for blending under the splats. src/raster/volume/motion_blur.cpp does
// the same, and the two must agree.

uniform sampler2D volumes;       // light, and the transmittance in alpha
uniform sampler2D motion_field;  // as `MotionField` describes
uniform float depth_tolerance;
uniform sampler2D depths;  // of the G-buffer, from resolve.frag

out vec4 frag_color;

// The nearest and the furthest.
vec2 solid_depths(vec2 position) {
#ifdef WORLD
    return texelFetch(depths, ivec2(position), 0).xy;
#else
    return vec2(1e30);
#endif
}

// 1 if solids cut two rays at the same depth, or both behind the volumes.
float likeness(float one, float other, float behind) {
    return max(1.0 - abs(min(one, behind) - min(other, behind)) / depth_tolerance, 0.0);
}

// A box filter along the motion, which smears nothing over or out from behind a solid in front.
vec4 blur(vec4 sharp) {
    vec2 pixel = gl_FragCoord.xy;
    vec3 motion = textureLod(motion_field, pixel / vec2(textureSize(motion_field, 0) * MOTION_CELL_SIZE), 0.0).xyz;
    if (motion.xy == vec2(0.0)) return sharp;
    vec2 size = vec2(textureSize(volumes, 0));
    vec2 own = solid_depths(pixel);
    float behind = motion.z + depth_tolerance;
    int taps = min(int(length(motion.xy) / BLUR_TAP_SPACING) + 2, MAX_BLUR_TAPS);
    vec4 change = vec4(0.0);
    for (int tap = 0; tap < taps; ++tap) {
        vec2 at = clamp(pixel + motion.xy * ((float(tap) + 0.5) / float(taps) - 0.5), vec2(0.5), size - 0.5);
        change += (textureLod(volumes, at / size, 0.0) - sharp) * likeness(solid_depths(at).x, own.x, behind);
    }
    // A pixel on a solid's edge stays as it is, antialiased.
    return max(sharp + change * (likeness(own.y, own.x, behind) / float(taps)), 0.0);
}

void main() {
    vec4 texel = texelFetch(volumes, ivec2(gl_FragCoord.xy), 0);
#ifdef MOTION_BLUR
    texel = blur(texel);
#endif
    frag_color = vec4(texel.rgb, 1.0 - texel.a);
}
