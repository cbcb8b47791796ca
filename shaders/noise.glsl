// Integer hashes and 3D value noise.

uint hash_bits(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    return (bits ^ (bits >> 15)) * 0x846ca68bu;
}

float to_unit_float(uint bits) {
    return float(int(bits >> 8)) / 16777216.0;
}

// Three pseudo-random numbers from 0 to 1.
vec3 hash3(ivec3 cell) {
    uvec3 components = uvec3(cell) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    uint bits = hash_bits(components.x + components.y + components.z);
    return vec3(to_unit_float(bits), to_unit_float(hash_bits(bits + 1u)), to_unit_float(hash_bits(bits + 2u)));
}

vec4 hash_corners(uvec4 bits) {
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return vec4(ivec4(bits)) / 2147483648.0;
}

// Value noise from -1 to 1 in w, with features about one unit wide, and its analytic gradient in xyz.
vec4 noise(vec3 point) {
    const uvec3 primes = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    uvec3 components = uvec3(ivec3(floor(point))) * primes;
    uvec4 face = components.x + components.y + components.z + uvec4(0u, primes.x, primes.y, primes.x + primes.y);
    vec3 fraction = fract(point);
    vec3 weight = smoothstep(0.0, 1.0, fraction);
    vec4 delta_z = hash_corners(face + primes.z) - hash_corners(face);
    vec4 square = hash_corners(face) + delta_z * weight.z;
    vec2 edge = mix(square.xy, square.zw, weight.y);
    vec3 deltas = vec3(edge.y - edge.x, mix(square.z - square.x, square.w - square.y, weight.x),
                       mix(mix(delta_z.x, delta_z.y, weight.x), mix(delta_z.z, delta_z.w, weight.x), weight.y));
    return vec4(deltas * 6.0 * fraction * (1.0 - fraction), mix(edge.x, edge.y, weight.x));
}

// Doubles the frequency and rotates the grid, so that no two octaves line up.
const mat3 octave_transform = mat3(0.0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28);

vec3 next_octave(vec3 point) {
    return octave_transform * point + 17.3;
}
