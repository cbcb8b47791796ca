// Integer hashes and 3D value noise.
#include "portable.glsl"

uint hash_bits(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    return (bits ^ (bits >> 15)) * 0x846ca68bu;
}

float to_unit_float(uint bits) {
    return float(int(bits >> 8)) * (1.0 / 16777216.0);
}

// `cell` has whole coordinates.
uint cell_bits(vec3 cell) {
    return uint(int(cell.x)) * 0x8da6b343u + uint(int(cell.y)) * 0xd8163841u + uint(int(cell.z)) * 0xcb1ab31fu;
}

// Three pseudo-random numbers from 0 to 1.
vec3 hash3(vec3 cell) {
    uint bits = hash_bits(cell_bits(cell));
    return vec3(to_unit_float(bits), to_unit_float(hash_bits(bits + 1u)), to_unit_float(hash_bits(bits + 2u)));
}

// From -2^31 to 2^31.
float hash_corner(uint bits) {
    return float(int((bits ^ (bits >> 15)) * 0x846ca68bu));
}

// The corners of a cell's face, along X and then Y.
vec4 hash_face(uint bits) {
    return vec4(hash_corner(bits), hash_corner(bits + 0x8da6b343u), hash_corner(bits + 0xd8163841u),
                hash_corner(bits + (0x8da6b343u + 0xd8163841u)));
}

// Value noise from -1 to 1 in w, with features about one unit wide, and its analytic gradient in xyz.
vec4 noise(vec3 point) {
    const float scale = 1.0 / 2147483648.0;
    vec3 cell = floor(point);
    uint bits = cell_bits(cell);
    vec3 fraction = point - cell;
    vec3 rise = fraction * (1.0 - fraction);
    vec3 weight = fraction * (fraction + rise + rise);  // smoothstep, whose slope is 6 rise

    vec4 near_face = hash_face(bits);
    vec4 delta_z = hash_face(bits + 0xcb1ab31fu) - near_face;
    vec4 square = near_face + delta_z * weight.z;
    vec2 delta_y = square.zw - square.xy;
    vec2 edge = square.xy + delta_y * weight.y;
    vec2 edge_delta_z = delta_z.xy + (delta_z.zw - delta_z.xy) * weight.y;
    vec3 deltas = vec3(edge.y - edge.x, delta_y.x + (delta_y.y - delta_y.x) * weight.x,
                       edge_delta_z.x + (edge_delta_z.y - edge_delta_z.x) * weight.x);
    return vec4(deltas * rise * (6.0 * scale), scale * (edge.x + deltas.x * weight.x));
}

// Doubles the frequency and rotates the grid, so that no two octaves line up.
vec3 octave_transform(vec3 v) {
    return vec3(-1.6 * v.y - 1.2 * v.z, 1.6 * v.x + 0.72 * v.y - 0.96 * v.z, 1.2 * v.x - 0.96 * v.y + 1.28 * v.z);
}

vec3 next_octave(vec3 point) {
    return octave_transform(point) + 17.3;
}
