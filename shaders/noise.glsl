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

// From -1 to 1, with features about one unit wide.
float noise(vec3 point) {
    const uvec3 strides = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    uvec3 parts = uvec3(ivec3(floor(point))) * strides;
    uvec4 face = parts.x + parts.y + parts.z + uvec4(0u, strides.x, strides.y, strides.x + strides.y);
    vec3 share = smoothstep(0.0, 1.0, fract(point));
    vec4 square = mix(corner_values(face), corner_values(face + strides.z), share.z);
    vec2 edge = mix(square.xy, square.zw, share.y);
    return mix(edge.x, edge.y, share.x);
}

// Doubles the frequency and turns the lattice, so that no two octaves line up.
vec3 next_octave(vec3 point) {
    return mat3(0.0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28) * point + 17.3;
}
