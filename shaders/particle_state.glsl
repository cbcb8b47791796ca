// Reads one emitter's `ParticleState`.
#include "frame_data.glsl"

uniform int first_table_texel;
uniform int first_column_texel;
uniform int particle_count;

// What the functions here, and those that evaluate a look, read.
int particle;
int vertex = 0;

int table_int(int index) {
    return int(word_after(first_table_texel, index));
}

float table_float(int index) {
    return intBitsToFloat(table_int(index));
}

vec3 table_vec3(int index) {
    return vec3(table_float(index), table_float(index + 1), table_float(index + 2));
}

uint column_bits(int column) {
    return word_after(first_column_texel, column * particle_count + particle);
}

float column_float(int column) {
    return uintBitsToFloat(column_bits(column));
}

int first_column(int name) {
    return table_int(VALUE_COUNT + 1 + name);
}

bool has_attribute(int name) {
    return first_column(name) >= 0;
}

float attribute_float(int name) {
    return column_float(first_column(name) + (name >= ATTRIBUTE_POSITION ? vertex : 0));
}

vec3 attribute_vec3(int name) {
    int column = first_column(name) + (name >= ATTRIBUTE_POSITION ? 3 * vertex : 0);
    return vec3(column_float(column), column_float(column + 1), column_float(column + 2));
}
