// A sprite's size, colour and light, as `Appearance` and the `SpriteGenerator` find them on the CPU.
#include "value.glsl"

uniform int sheet_column;      // each is -1 if there is none
uniform int inherited_column;
uniform float detail_scale;
uniform bool is_emissive;
uniform mat4 palette;
uniform bool is_lit;
uniform bool has_shadows;
uniform float overlap;

// As `UnshadowedLight`. A light is two texels: its position and squared radius, and its intensity.
uniform vec3 distant_light;
uniform int first_light_texel;
uniform int light_count;

// As `CascadeLayout` and `LitCascade`.
uniform vec3 cascade_apex;
uniform vec3 inverse_extent_above;
uniform vec3 inverse_extent_below;
uniform vec4 depth_gradient;  // and the scale at the apex
uniform float min_cascade_scale;
// For each cascade, three texels: the grid's origin and 1 / its cell size; its count and first texel, as integers; and
// its density scale and inverse limit. The count is 0 without smoke.
uniform int first_cascade_texel;

struct Look {
    float size;
    vec3 color;
    float alpha;
};

vec3 blackbody_emission() {
    vec3 fit = evaluate_curve(table_int(int(VALUE_BLACKBODY)), 1000.0 / max(evaluate_value(VALUE_TEMPERATURE).x, 1.0));
    return mat3(palette) * (vec3(1.0, fit.yz) * (fit.x > -30.0 ? exp2(fit.x) : 0.0));
}

vec3 unshadowed_light(vec3 position) {
    vec3 sum = distant_light;
    for (int index = 0; index < light_count; ++index) {
        vec4 light = vec4_at(first_light_texel + 2 * index);
        sum += vec4_at(first_light_texel + 2 * index + 1).rgb / (dot(light.xyz - position, light.xyz - position) + light.w);
    }
    return sum;
}

// Trilinear. X varies fastest, then Z, then Y.
vec4 sample_grid(vec4 placement, ivec4 extent, vec3 position) {
    vec3 cells = clamp((position - placement.xyz) * placement.w, vec3(0.0), vec3(extent.xyz) - 1.001);
    ivec3 low = clamp(ivec3(cells), ivec3(0), extent.xyz - 2);
    vec3 fraction = cells - vec3(low);
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 8; ++corner) {
        ivec3 side = ivec3(corner, corner >> 1, corner >> 2) & 1;
        vec3 weights = mix(1.0 - fraction, fraction, vec3(side));
        ivec3 point = low + side;
        sum += vec4_at(extent.w + point.x + extent.x * (point.z + extent.z * point.y)) * (weights.x * weights.y * weights.z);
    }
    return sum;
}

// The light that white smoke scatters to the eye, and the smoke's density.
vec4 smoke_light(vec3 position) {
    vec3 offset = position - cascade_apex;
    vec3 by_box = max(offset * inverse_extent_above, -offset * inverse_extent_below);
    float scale = max(max(max(by_box.x, by_box.y), by_box.z), max(dot(depth_gradient, vec4(offset, 1.0)), min_cascade_scale));
    vec4 sum = vec4(0.0);
    float inner = 0.0;
    for (int cascade = 0; cascade < CASCADE_COUNT && inner < 1.0; ++cascade) {
        int texel = first_cascade_texel + 3 * cascade;
        vec2 terms = vec4_at(texel + 2).xy;
        float weight = clamp((1.0 - scale * terms.y) / CASCADE_BLEND, 0.0, 1.0) - inner;
        inner += weight;
        ivec4 extent = ivec4(texelFetch(frame_data, texel + 1));
        if (weight <= 0.0 || extent.x == 0) continue;
        // The density was weighted as it was deposited, so it only needs to fade out where the cascade ends.
        sum += sample_grid(vec4_at(texel), extent, position) * vec4(vec3(weight), terms.x * min(4.0 * weight, 1.0));
    }
    return sum;
}

// Conserves area × alpha.
void widen(inout Look look, float scale) {
    look.size *= scale;
    look.alpha /= scale * scale;
}

Look evaluate_look(vec3 position) {
    Look look = Look(evaluate_value(VALUE_SIZE).x, evaluate_value(VALUE_COLOR), evaluate_value(VALUE_ALPHA).x);
    if (inherited_column >= 0) {
        look.color *= column_vec3(inherited_column);
        look.size *= column_float(inherited_column + 3);
    }
    if (detail_scale != 1.0) {  // alpha cannot exceed 1, so a larger area makes up the difference
        look.size *= detail_scale * sqrt(max(look.alpha * detail_scale, 1.0));
        look.alpha = min(look.alpha * detail_scale, 1.0);
    }
    if (is_lit) {
        vec4 light = has_shadows ? smoke_light(position) : vec4(unshadowed_light(position), 0.0);
        look.color *= light.rgb;
        if (overlap > 0.0) widen(look, sqrt(clamp(look.alpha * overlap / (light.a + 1e-20), 1.0, MAX_SPARSE_AREA_SCALE)));
    }
    if (is_emissive) look.color = is_lit ? look.color + blackbody_emission() : look.color * blackbody_emission();
    if (sheet_column >= 0) widen(look, clamp(column_float(sheet_column) / (look.size + 1e-20), 1.0, MAX_SHEET_SCALE));
    return look;
}
