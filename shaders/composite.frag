// Deferred lighting and compositing: adds this frame's firelight and smoke shadow to the G-buffer, and blends the
// splats over the result. The CPU rasterizer in src/raster/ does the same, and the two must agree.

#include "camera.glsl"

uniform sampler2D splats;  // premultiplied radiance, and the transmittance in alpha
uniform vec3 background;

// The G-buffer, from resolve.frag.
uniform sampler2D static_light;
uniform sampler2D sun_light;
uniform sampler2D albedo;
uniform sampler2D normal;
uniform sampler2D depths;

uniform int fire_count;
uniform vec4 fire_positions[MAX_FIRE_LIGHTS];  // w is the squared radius
uniform vec4 fire_intensities[MAX_FIRE_LIGHTS];

// The smoke's optical depth towards the sun, with one grid on top of another. The axes are world X, Z and Y.
uniform sampler3D smoke_optical_depth;
uniform int smoke_count;
uniform vec4 smoke_min[MAX_SHADOW_GRIDS];  // a grid's first point; w is the cell size
uniform vec4 smoke_max[MAX_SHADOW_GRIDS];  // its last point; w is its first layer in the texture
uniform float multiple_scattering;
uniform vec3 towards_sun;

// The outputs of volume.frag.
uniform bool has_volumes;
uniform sampler2D volume_color;
uniform sampler2D volume_transmittance;

out vec4 frame;

vec4 fetch(sampler2D channel) {
    return texelFetch(channel, ivec2(gl_FragCoord.xy), 0);
}

vec3 fire_irradiance(vec3 position, vec3 surface_normal) {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < fire_count; ++index) {
        vec3 offset = fire_positions[index].xyz - position;
        float falloff = 1.0 / (dot(offset, offset) + fire_positions[index].w);
        // Wrap lighting, because a fire is an area light.
        float cosine = dot(offset, surface_normal) * sqrt(falloff) + FIRE_LIGHT_WRAP * fire_positions[index].w * falloff;
        sum += fire_intensities[index].rgb * (max(cosine, 0.0) * falloff);
    }
    return sum;
}

// Towards the sun. A point outside a volume uses the value where its shadow ray enters it (slab test).
float smoke_transmittance(vec3 position) {
    float depth = 0.0;
    for (int index = 0; index < smoke_count; ++index) {
        vec3 low = smoke_min[index].xyz;
        vec3 high = smoke_max[index].xyz;
        vec3 t_near = min((low - position) / towards_sun, (high - position) / towards_sun);
        vec3 t_far = max((low - position) / towards_sun, (high - position) / towards_sun);
        float t_enter = max(max(t_near.x, t_near.y), max(t_near.z, 0.0));
        if (t_enter >= min(t_far.x, min(t_far.y, t_far.z))) continue;
        vec3 cells = (clamp(position + t_enter * towards_sun, low, high) - low) / smoke_min[index].w;
        vec3 texel = cells.xzy + vec3(0.5, 0.5, 0.5 + smoke_max[index].w);
        depth += textureLod(smoke_optical_depth, texel / vec3(textureSize(smoke_optical_depth, 0)), 0.0).r;
    }
    return mix(exp(-depth), exp(-SCATTERED_EXTINCTION * depth), multiple_scattering);
}

// Of the light that gets through the volumes, the part that can only be the nearer solid's. It takes its colour from the
// neighbour that the solid covers best: see src/raster/volume/solid_edges.h.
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
    ivec2 nearest = ivec2(gl_FragCoord.xy);
    for (int index = 0; index < 9; ++index) {
        ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + ivec2(index % 3, index / 3) - 1, ivec2(0), textureSize(depths, 0) - 1);
        if (mean_depth(pixel) < mean_depth(nearest)) nearest = pixel;
    }
    return nearest;
}

void main() {
    vec4 texel = fetch(splats);
    float transparency_gain = 1.0;
#ifdef WORLD
    vec4 light = fetch(static_light);
    vec3 sun = fetch(sun_light).rgb;
    vec3 reflectance = fetch(albedo).rgb;
    float share = edge_share();
    if (share > 0.0) {
        ivec2 neighbour = nearest_neighbour();
        float transparency = light.a;
        light = mix(light, texelFetch(static_light, neighbour, 0), share);
        sun = mix(sun, texelFetch(sun_light, neighbour, 0).rgb, share);
        reflectance = mix(reflectance, texelFetch(albedo, neighbour, 0).rgb, share);
        if (transparency > 0.0) transparency_gain = light.a / transparency;
    }
    vec3 position = unproject(gl_FragCoord.xy, fetch(depths).x);
    vec3 world = light.rgb - sun * (1.0 - smoke_transmittance(position)) +
                 reflectance * fire_irradiance(position, fetch(normal).xyz);
#else
    vec3 world = background;
#endif
    frame = vec4(min(texel.rgb + texel.a * world, MAX_HALF_FLOAT), texel.a * transparency_gain);
}
