// The world with this frame's firelight and smoke shadow, and its transparency, ready to be blurred.

#include "camera.glsl"
#include "deferred.glsl"

vec4 shade_pixel() {
    vec4 light = fetch(static_light);
    vec4 lit = relight(light.rgb, fetch(sun_light), fetch(albedo).rgb);
    return vec4(clamp(lit.rgb, 0.0, MAX_HALF_FLOAT), light.a * lit.a);
}
