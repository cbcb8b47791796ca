// Lights the still world with this frame's fires and the shadow of its smoke, and lays the splats over it.

#include "camera.glsl"

uniform sampler2D splats;  // their light, and the share of the world that shows
uniform vec3 background;
uniform sampler2D steady;
uniform sampler2D sunlit;
uniform sampler2D albedo;
uniform sampler2D shape;

#ifdef FIRES
uniform vec4 fire_places[FIRES];  // with the squared radius
uniform vec4 fire_lights[FIRES];

vec3 firelight(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < FIRES; ++index) {
        vec3 offset = fire_places[index].xyz - position;
        float nearness = inversesqrt(dot(offset, offset) + fire_places[index].w);
        // A fire is broad, so its light wraps a little way round things.
        float wrap = 0.25 * fire_places[index].w * nearness * nearness;
        float cosine = max(dot(offset, normal) * nearness + wrap, 0.0);
        sum += fire_lights[index].rgb * (cosine * nearness * nearness);
    }
    return sum;
}
#endif

uniform sampler3D smoke_depth;  // the optical depth towards the sun; its axes are X, Z and Y
uniform vec3 smoke_origin;
uniform vec3 smoke_scale;       // from metres to the volume's coordinates
uniform vec3 smoke_margin;      // half a texel
uniform vec3 smoke_sunward;     // the way to the sun in those coordinates, with no component 0
uniform float smoke_multiple;

float sun_through_smoke(vec3 position) {
    vec3 start = (position - smoke_origin) * smoke_scale;
    vec3 to_low = (smoke_margin - start) / smoke_sunward;
    vec3 to_high = (1.0 - smoke_margin - start) / smoke_sunward;
    vec3 entries = min(to_low, to_high);
    vec3 exits = max(to_low, to_high);
    float entry = max(max(entries.x, entries.y), max(entries.z, 0.0));
    float depth = texture(smoke_depth, (start + entry * smoke_sunward).xzy).r;
    float scattered = entry < min(exits.x, min(exits.y, exits.z)) ? exp(-0.2 * depth) : 1.0;
    float squared = scattered * scattered;
    return scattered * mix(squared * squared, 1.0, smoke_multiple);
}

vec3 world_light(ivec2 pixel) {
#ifndef WORLD
    return background;
#else
    vec3 light = texelFetch(steady, pixel, 0).rgb;
    vec4 surface = texelFetch(shape, pixel, 0);
    vec3 position = point_at(gl_FragCoord.xy, surface.a);
#ifdef SMOKE
    light += texelFetch(sunlit, pixel, 0).rgb * sun_through_smoke(position);
#else
    light += texelFetch(sunlit, pixel, 0).rgb;
#endif
#ifdef FIRES
    light += texelFetch(albedo, pixel, 0).rgb * firelight(position, surface.xyz);
#endif
    return light;
#endif
}

vec3 composed() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 layer = texelFetch(splats, pixel, 0);
    return layer.rgb + layer.a * world_light(pixel);
}
