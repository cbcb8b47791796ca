// What the sweeps through a volume share.

layout(r32ui) uniform uimageBuffer extinctions;  // per metre
uniform int first_extinction;

// Sums over directions are in fixed point, so that their order does not matter.
const float fixed_one = 2147483648.0;

// 0 for an index of -1.
float extinction_at(int index) {
    return index < 0 ? 0.0 : uintBitsToFloat(imageLoad(extinctions, first_extinction + index).r);
}

// The part of a voxel's own optical depth that shades it, as in self_shadow-inl.h.
float self_shadow(float optical_depth) {
    return optical_depth / (2.0 + optical_depth);
}

uvec4 to_texel(float value) {
    return uvec4(floatBitsToUint(value));
}
