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

uniform sampler3D smoke_optical_depth;  // towards the sun; the texture's axes are world X, Z and Y
uniform vec3 smoke_min;                 // the grid's first and last points
uniform vec3 smoke_max;
uniform float smoke_cell_size;
uniform float multiple_scattering;
uniform vec3 towards_sun;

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

// Towards the sun. A point outside the volume uses the value where its shadow ray enters it (slab test).
float smoke_transmittance(vec3 position) {
    vec3 t_min_corner = (smoke_min - position) / towards_sun;
    vec3 t_max_corner = (smoke_max - position) / towards_sun;
    vec3 t_near = min(t_min_corner, t_max_corner);
    vec3 t_far = max(t_min_corner, t_max_corner);
    float t_enter = max(max(t_near.x, t_near.y), max(t_near.z, 0.0));
    if (t_enter >= min(t_far.x, min(t_far.y, t_far.z))) return 1.0;
    vec3 entry_point = position + t_enter * towards_sun;
    vec3 uvw = (entry_point - smoke_min + 0.5 * smoke_cell_size) / (smoke_max - smoke_min + smoke_cell_size);
    float depth = textureLod(smoke_optical_depth, uvw.xzy, 0.0).r;
    return mix(exp(-depth), exp(-SCATTERED_EXTINCTION * depth), multiple_scattering);
}

void main() {
#ifdef WORLD
    vec3 position = unproject(gl_FragCoord.xy, fetch(depths).x);
    vec3 world = fetch(static_light).rgb - fetch(sun_light).rgb * (1.0 - smoke_transmittance(position)) +
                 fetch(albedo).rgb * fire_irradiance(position, fetch(normal).xyz);
#else
    vec3 world = background;
#endif
    vec4 texel = fetch(splats);
    frame = vec4(min(texel.rgb + texel.a * world, MAX_HALF_FLOAT), texel.a);
}
