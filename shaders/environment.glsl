// The light from afar, without the sky's clouds and stars. It is what glass and glossy surfaces reflect.
#include "portable.glsl"

uniform vec3 towards_sun;
uniform vec3 zenith;
uniform vec3 horizon;

vec3 sky_gradient(vec3 direction) {
    float low = 1.0 - max(direction.y, 0.0);
    return mix(zenith, horizon, low * low * low * low);
}

// An equirectangular image with -Z in its middle, turned about Y.
vec3 sample_panorama(sampler2D image, vec3 direction, float turns, float level) {
    vec2 uv = vec2(atan(direction.x, 1e-20 - direction.z), 2.0 * atan(length(direction.xz), direction.y)) / 6.2831853;
    float margin = 0.5 * exp2(ceil(level)) / float(textureSize(image, 0).y);  // the poles must not wrap round
    return textureLod(image, vec2(uv.x + 0.5 + turns, clamp(uv.y, margin, 1.0 - margin)), level).rgb;
}
