// Deferred lighting: one frame's firelight and smoke shadow, on the G-buffer. Include camera.glsl first.

// The G-buffer, as resolve.glsl describes it.
uniform sampler2D static_light;
uniform sampler2D sun_light;
uniform sampler2D albedo;
uniform sampler2D normal;
uniform sampler2D depths;

uniform int fire_count;
uniform sampler2D fires;  // as `light_table` makes it

// The smoke's optical depth towards the sun, with one grid on top of another. The axes are world X, Z and Y.
uniform sampler3D smoke_optical_depth;
uniform int smoke_count;
uniform vec4 smoke_min[MAX_SHADOW_GRIDS];  // a grid's first point; w is the cell size
uniform vec4 smoke_max[MAX_SHADOW_GRIDS];  // its last point; w is its first layer in the texture
uniform float multiple_scattering;
uniform vec3 towards_sun;

vec4 fetch(sampler2D channel) {
    return texelFetch(channel, ivec2(pixel_center), 0);
}

vec3 fire_irradiance(vec3 position, vec3 surface_normal) {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < fire_count; ++index) {
        vec4 fire = texelFetch(fires, ivec2(0, index), 0);
        vec3 offset = fire.xyz - position;
        float falloff = 1.0 / (dot(offset, offset) + fire.w);
        // Wrap lighting, because a fire is an area light.
        float cosine = dot(offset, surface_normal) * sqrt(falloff) + FIRE_LIGHT_WRAP * fire.w * falloff;
        sum += texelFetch(fires, ivec2(1, index), 0).rgb * (max(cosine, 0.0) * falloff);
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

// Returns the pixel's radiance, and the factor on its transparency, which is below 1 where a catcher is in shadow.
vec4 relight(vec3 light, vec4 sun, vec3 reflectance) {
    vec3 position = unproject(pixel_center, fetch(depths).x);
    float blocked = 1.0 - smoke_transmittance(position);
    return vec4(light - sun.rgb * blocked + reflectance * fire_irradiance(position, fetch(normal).xyz), 1.0 - sun.a * blocked);
}
