// The light on a particle, as `ShadingContext::illuminate` and `IncidentLight` find it on the CPU.
#include "cascades.glsl"
#include "sphere_lights.glsl"

uniform bool has_shadows;
uniform vec3 sun_light;
uniform vec3 towards_sun;
uniform vec3 ambient_light;
uniform usamplerBuffer light_texels;  // from scatter_light.comp

float luminance(vec3 light) {
    return dot(light, vec3(0.2126, 0.7152, 0.0722));
}

// The smoke's density is in the alpha.
vec4 light_at(vec3 position) {
    vec4 sum = vec4(0.0);
    if (!has_shadows) {
        sum.rgb = sun_light + ambient_light;
        for (int index = 0; index < light_count; ++index) sum.rgb += sphere_light_at(index, position);
        return sum;
    }

    WeightedCascade cascades[2] = cascades_at(position);
    for (int index = 0; index < 2; ++index) {
        WeightedCascade cascade = cascades[index];
        if (cascade.weight <= 0.0) continue;
        // The density was weighted as it was deposited, so it only needs to fade out where the cascade ends.
        vec4 scale = vec4(vec3(cascade.weight), cascade.density_scale * min(4.0 * cascade.weight, 1.0));
        GridCell cell = cell_at(cascade.grid, position);
        for (int corner = 0; corner < 8; ++corner) {
            int texel;
            float weight = corner_of(cascade.grid, cell, corner, texel);
            sum += uintBitsToFloat(texelFetch(light_texels, texel)) * scale * weight;
        }
    }
    return sum;
}

// `normal` faces the eye. The fraction `translucency` of sunlight on the back face passes through.
vec3 shade_surface(vec3 light, vec3 normal, float translucency) {
    float excess = luminance(light) - 0.7 * luminance(ambient_light);
    vec3 sun = min(sun_light * clamp(excess / max(luminance(sun_light), 1e-9), 0.0, 1.0), light);
    float cosine = dot(normal, towards_sun);
    return (light - sun) * (0.8 + 0.2 * normal.y) + sun * max(cosine, -translucency * cosine);
}
