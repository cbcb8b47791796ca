// What the CPU sends of a frame's particles: each emitter's table and columns, and the records of lights and grids.
uniform usamplerBuffer frame_data;

vec4 vec4_at(int texel) {
    return uintBitsToFloat(texelFetch(frame_data, texel));
}

uint word_after(int texel, int index) {
    return texelFetch(frame_data, texel + (index >> 2))[index & 3];
}
