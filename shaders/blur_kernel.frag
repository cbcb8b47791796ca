// Finds the blur kernel of each pixel.
#include "blur_kernel.glsl"

uniform sampler2D depths;        // of the G-buffer
uniform sampler2D moving_props;  // from motion.frag; its alpha is 0 where there is none

out vec4 kernel;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 span = texelFetch(depths, pixel, 0).xy;
    vec2 motion = camera_motion(gl_FragCoord.xy, span.x);

    // A prop may cover only a part of a pixel on its edge, and then its neighbours have its motion.
    int candidates = span.y - span.x > 0.02 * abs(span.x) ? 9 : 1;
    for (int index = 4; index < 4 + candidates; ++index) {
        ivec2 other = clamp(pixel + ivec2(index % 3, index % 9 / 3) - 1, ivec2(0), textureSize(depths, 0) - 1);
        vec4 prop = texelFetch(moving_props, other, 0);
        if (prop.a > 0.0 && is_nearest_surface(prop.z, span)) {
            motion = prop.xy;
            break;
        }
    }
    kernel = blur_kernel(motion, span.x);
}
