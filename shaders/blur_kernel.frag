// For each pixel's nearest surface: its motion in pixels, its depth, and the radius of its circle of confusion.

#include "camera.glsl"
#include "motion.glsl"

uniform sampler2D depths;        // of the G-buffer, from resolve.frag
uniform sampler2D moving_props;  // from motion.frag; its alpha is 0 where there is none
uniform vec2 lens;               // the radius of the aperture in pixels at a depth of 1, and the depth in focus
uniform float max_reach;         // in pixels

out vec4 kernel;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 span = texelFetch(depths, pixel, 0).xy;
    float depth = span.x;
    vec2 offset = (gl_FragCoord.xy - frame_center) * (mix(1.0, depth, perspective) / focal_length);
    vec3 position = right * offset.x + down * offset.y + forward * depth;
    bool is_flat_sky = perspective == 0.0 && depth >= SKY_DEPTH;
    vec2 motion = is_flat_sky ? vec2(0.0) : pixel_motion(position, position);

    // A prop may cover only a part of a pixel on its edge, and then its neighbours have its motion.
    float tolerance = 0.01 * abs(depth) + min(span.y - span.x, 0.05 * abs(depth));
    int candidates = span.y - span.x > 0.02 * abs(depth) ? 9 : 1;
    for (int index = 4; index < 4 + candidates; ++index) {
        ivec2 other = clamp(pixel + ivec2(index % 3, index % 9 / 3) - 1, ivec2(0), textureSize(depths, 0) - 1);
        vec4 prop = texelFetch(moving_props, other, 0);
        if (prop.a > 0.0 && abs(prop.z - depth) < tolerance) {
            motion = prop.xy;
            break;
        }
    }
    float radius = lens.x * abs(depth - lens.y) / (lens.y * mix(1.0, depth, perspective));
    kernel = vec4(motion / max(0.5 * length(motion) / max_reach, 1.0), depth, min(radius, max_reach));
}
