// The hearths that cast shadows.
#include "portable.glsl"

uniform int hearth_count;
uniform sampler2D hearth_table;  // a row for each hearth: its centre and 1 / its radius, then its points

// The two hearths that give a point the most light, and the weights of those two and the third, out of `total`.
struct NearHearths {
    vec2 rows;
    vec3 weights;
    float total;
};

NearHearths near_hearths(vec3 position) {
    NearHearths near = NearHearths(vec2(0.0), vec3(0.0), 0.0);
    for (int row = 0; row < hearth_count; ++row) {
        vec4 sphere = table_entry(hearth_table, 0, row);
        vec3 offset = (position - sphere.xyz) * sphere.w;
        float weight = 1.0 / (1.0 + dot(offset, offset));
        near.rows = choose(weight > near.weights.x, vec2(float(row), near.rows.x),
                           choose(weight > near.weights.y, vec2(near.rows.x, float(row)), near.rows));
        near.weights = max(near.weights, min(vec3(weight, near.weights.x, near.weights.y), weight));
        near.total += weight;
    }
    return near;
}
