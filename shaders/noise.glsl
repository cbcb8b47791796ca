uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    return (bits ^ (bits >> 15)) * 0x846ca68bu;
}

float unit_of(uint bits) {
    return float(int(bits >> 8)) / 16777216.0;
}

// Three numbers from 0 to 1.
vec3 dice(ivec3 cell) {
    uvec3 parts = uvec3(cell) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    uint bits = scramble(parts.x + parts.y + parts.z);
    return vec3(unit_of(bits), unit_of(scramble(bits + 1u)), unit_of(scramble(bits + 2u)));
}

vec4 corner_values(uvec4 bits) {
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return vec4(ivec4(bits)) / 2147483648.0;
}

// The gradient, and then the value: from -1 to 1, with features about one unit wide.
vec4 noise(vec3 point) {
    const uvec3 strides = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    uvec3 parts = uvec3(ivec3(floor(point))) * strides;
    uvec4 face = parts.x + parts.y + parts.z + uvec4(0u, strides.x, strides.y, strides.x + strides.y);
    vec3 within = fract(point);
    vec3 share = smoothstep(0.0, 1.0, within);
    vec4 rise = corner_values(face + strides.z) - corner_values(face);
    vec4 square = corner_values(face) + rise * share.z;
    vec2 edge = mix(square.xy, square.zw, share.y);
    vec3 steps = vec3(edge.y - edge.x, mix(square.z - square.x, square.w - square.y, share.x),
                      mix(mix(rise.x, rise.y, share.x), mix(rise.z, rise.w, share.x), share.y));
    return vec4(steps * 6.0 * within * (1.0 - within), mix(edge.x, edge.y, share.x));
}

// Doubles the frequency and turns the lattice, so that no two octaves line up.
const mat3 octave_step = mat3(0.0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28);

vec3 next_octave(vec3 point) {
    return octave_step * point + 17.3;
}
