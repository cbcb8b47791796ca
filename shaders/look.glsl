// A particle's size, colour and alpha, as `Appearance` finds them on the CPU.
#include "value.glsl"

uniform float detail_scale;
uniform bool is_lit;
uniform bool is_emissive;
uniform mat4 palette;

struct Look {
    float size;
    vec3 color;  // the albedo of a lit particle, and the radiance of an unlit one
    float alpha;
};

vec3 blackbody_emission() {
    if (!is_emissive) return vec3(0.0);
    vec3 fit = evaluate_curve(table_int(VALUE_BLACKBODY), 1000.0 / max(evaluate_value(VALUE_TEMPERATURE).x, 1.0));
    return mat3(palette) * (vec3(1.0, fit.yz) * (fit.x > -30.0 ? exp2(fit.x) : 0.0));
}

Look evaluate_look(int size_value) {
    Look look = Look(evaluate_value(size_value).x, evaluate_value(VALUE_COLOR), evaluate_value(VALUE_ALPHA).x);
    if (has_attribute(ATTRIBUTE_INHERITED)) {
        look.color *= attribute_vec3(ATTRIBUTE_INHERITED);
        look.size *= column_float(first_column(ATTRIBUTE_INHERITED) + 3);
    }
    if (detail_scale != 1.0) {  // alpha cannot exceed 1, so a larger area makes up the difference
        look.size *= detail_scale * sqrt(max(look.alpha * detail_scale, 1.0));
        look.alpha = min(look.alpha * detail_scale, 1.0);
    }
    if (is_emissive && !is_lit) look.color *= blackbody_emission();
    return look;
}
