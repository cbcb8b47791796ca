// What the CPU sends of a frame's sprites: for each emitter its table and its columns, as `SpriteState` describes them,
// and then the lights.
uniform usamplerBuffer frame_data;
uniform int first_table_word;
uniform int first_column_word;
uniform int particle_count;

int particle;

uint word_at(int index) {
    return texelFetch(frame_data, index >> 2)[index & 3];
}

vec4 vec4_at(int texel) {
    return uintBitsToFloat(texelFetch(frame_data, texel));
}

float table_float(int index) {
    return uintBitsToFloat(word_at(first_table_word + index));
}

int table_int(int index) {
    return int(word_at(first_table_word + index));
}

vec3 table_vec3(int index) {
    return vec3(table_float(index), table_float(index + 1), table_float(index + 2));
}

uint column_bits(int column) {
    return word_at(first_column_word + column * particle_count + particle);
}

float column_float(int column) {
    return uintBitsToFloat(column_bits(column));
}

vec3 column_vec3(int column) {
    return vec3(column_float(column), column_float(column + 1), column_float(column + 2));
}
