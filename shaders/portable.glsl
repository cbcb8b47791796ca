// The shaders that include this file are also compiled as C++, for the CPU back end, where each `float`, `uint` and
// `bool` has a SIMD lane for every pixel. docs/internals/architecture.md gives the rules that they keep to. These are
// the functions that differ between the two; src/render/cpu/glsl-inl.h has the other versions.

// For a branch or a loop that only saves work. On the CPU it is taken if any lane needs it, so it must do nothing to
// the others.
bool any_lane(bool condition) {
    return condition;
}

// In place of ?: where the condition varies from pixel to pixel.
float choose(bool condition, float if_true, float if_false) {
    return condition ? if_true : if_false;
}

vec2 choose(bool condition, vec2 if_true, vec2 if_false) {
    return condition ? if_true : if_false;
}

vec3 choose(bool condition, vec3 if_true, vec3 if_false) {
    return condition ? if_true : if_false;
}

// A texel that is the same for all pixels.
vec4 table_entry(sampler2D table, int column, int row) {
    return texelFetch(table, ivec2(column, row), 0);
}
