// One slice of each sweep of optical depth, as src/splat/light/sweep.cpp makes them. A row of groups is one sweep.
layout(local_size_x = GROUP_SIZE) in;

#include "frame_data.glsl"
#include "light_grid.glsl"

layout(r32ui) uniform uimageBuffer grid_image;

// For each sweep, three texels: the extent of its density; its `SweepAxes`, and where its result starts; and the step
// from a slice towards the light, and half of its optical length.
uniform int first_sweep_texel;
uniform int sweep_step;

float load(vec4 extent, ivec3 point) {
    return uintBitsToFloat(imageLoad(grid_image, point_index(extent, point)).r);
}

void main() {
    int record = first_sweep_texel + 3 * int(gl_WorkGroupID.y);
    vec4 density = vec4_at(record);
    ivec3 axes = ivec3(vec4_at(record + 1));
    vec4 result = vec4(density.xyz, vec4_at(record + 1).w);
    vec4 stride = vec4_at(record + 2);

    ivec3 count = ivec3(density.xyz);
    int index = int(gl_GlobalInvocationID.x);
    if (index >= count[axes.x] * count[axes.y] || sweep_step >= count[axes.z]) return;
    ivec3 point;
    point[axes.x] = index % count[axes.x];
    point[axes.y] = index / count[axes.x];
    point[axes.z] = stride[axes.z] > 0.0 ? count[axes.z] - 1 - sweep_step : sweep_step;

    // The trapezoid rule, with a bilinear sample of the slice before.
    float depth = load(density, point) * stride.w;
    vec2 fraction = fract(vec2(stride[axes.x], stride[axes.y]));
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 side = ivec2(corner & 1, corner >> 1);
        ivec3 tap = point + ivec3(floor(stride.xyz));
        tap[axes.x] += side.x;
        tap[axes.y] += side.y;
        if (any(lessThan(tap, ivec3(0))) || any(greaterThanEqual(tap, count))) continue;
        vec2 weights = mix(1.0 - fraction, fraction, vec2(side));
        depth += weights.x * weights.y * (load(result, tap) + load(density, tap) * stride.w);
    }
    imageStore(grid_image, point_index(result, point), uvec4(floatBitsToUint(depth > 1e-12 ? depth : 0.0)));
}
