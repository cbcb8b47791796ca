// Deferred lighting and compositing: adds this frame's firelight and smoke shadow to the G-buffer, and blends the
// splats over the result. The CPU rasterizer in src/raster/ does the same, and the two must agree.

#include "camera.glsl"
#include "deferred.glsl"

uniform sampler2D splats;  // premultiplied radiance, and the transmittance in alpha
uniform vec3 background;

// The outputs of volume.frag.
uniform bool has_volumes;
uniform sampler2D volume_color;
uniform sampler2D volume_transmittance;

// Of the light that gets through the volumes, the part that can only be the nearer solid's. It takes its colour from
// the neighbour that the solid covers best: see src/raster/volume/solid_edges.h.
float edge_share() {
    if (!has_volumes) return 0.0;
    float whole = fetch(volume_color).a;
    float nearer_only = whole - fetch(volume_transmittance).r;
    return nearer_only > MIN_EDGE_SHARE ? nearer_only / whole : 0.0;
}

float mean_depth(ivec2 pixel) {
    vec4 texel = texelFetch(depths, pixel, 0);
    return texel.x * texel.z + texel.y * (1.0 - texel.z);
}

ivec2 nearest_neighbour() {
    ivec2 nearest = ivec2(pixel_center);
    ivec2 last = textureSize(depths, 0) - 1;
    for (int index = 0; index < 9; ++index) {
        ivec2 pixel = clamp(ivec2(pixel_center) + ivec2(index % 3, index / 3) - 1, ivec2(0), last);
        if (mean_depth(pixel) < mean_depth(nearest)) nearest = pixel;
    }
    return nearest;
}

vec4 shade_pixel() {
    vec4 texel = fetch(splats);
    float transparency_gain = 1.0;
#ifdef WORLD
    vec4 light = fetch(static_light);
    vec4 sun = fetch(sun_light);
    vec3 reflectance = fetch(albedo).rgb;
    float share = edge_share();
    if (share > 0.0) {
        ivec2 neighbour = nearest_neighbour();
        float transparency = light.a;
        light = mix(light, texelFetch(static_light, neighbour, 0), share);
        sun.rgb = mix(sun.rgb, texelFetch(sun_light, neighbour, 0).rgb, share);
        reflectance = mix(reflectance, texelFetch(albedo, neighbour, 0).rgb, share);
        if (transparency > 0.0) transparency_gain = light.a / transparency;
    }
    vec4 lit = relight(light.rgb, sun, reflectance);
    vec3 world = lit.rgb;
    transparency_gain *= lit.a;
#else
    vec3 world = background;
#endif
    return vec4(min(texel.rgb + texel.a * world, MAX_HALF_FLOAT), texel.a * transparency_gain);
}
