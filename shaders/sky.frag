// The sky: a gradient or a panorama, then stars, the layer from clouds.frag, and haze at the horizon.

#include "haze.glsl"
#include "noise.glsl"
#include "sky.glsl"
#include "sky_view.glsl"

uniform float stars;
uniform sampler2D panorama;
uniform float panorama_turns;
uniform float panorama_intensity;
uniform sampler2D cloud_layer;

out vec4 sky;

// One star in each cell of a 3D grid, of which a few are bright. Each is about a pixel wide.
vec3 starlight(vec3 direction, float focal) {
    const float cells = 110.0;
    ivec3 cell = ivec3(floor(direction * cells));
    vec3 star_direction = normalize(vec3(cell) + 0.25 + 0.5 * hash3(cell));
    vec3 random = hash3(cell + 1000);
    vec3 offset = (direction - star_direction) * max(focal, 900.0);
    float brightness = 0.004 / (random.x + 0.004) * step(random.x, 0.2);
    vec3 tint = mix(vec3(1.0, 0.8, 0.6), vec3(0.7, 0.82, 1.0), random.y);
#ifdef HORIZON
    brightness *= smoothstep(0.0, 0.25, direction.y);
#endif
    return tint * (stars * brightness * exp(-1.2 * dot(offset, offset)));
}

void main() {
    float focal = sky_focal_length();
    vec3 direction = sky_direction(gl_FragCoord.xy);
#ifdef TEXTURED
    float level = max(log2(float(textureSize(panorama, 0).y) / (pi * focal)), 0.0);
    vec3 radiance = panorama_intensity * sample_panorama(panorama, direction, panorama_turns, level);
#else
    vec3 radiance = sky_gradient(direction);
#endif
#ifdef STARS
    radiance += starlight(direction, focal);
#endif
    radiance *= gain;
#ifdef CLOUDS
    vec4 cloud = texture(cloud_layer, 0.5 * gl_FragCoord.xy / frame_center);
    radiance = radiance * (1.0 - cloud.a) + cloud.rgb;
#endif
#ifdef HAZE
    radiance = mix(radiance, gain * haze_color, exp(-25.0 * max(direction.y, 0.0)));
#endif
    sky = vec4(min(radiance, 6e4), 1.0);
}
