// The light that each voxel scatters to the eye. A group shades one brick. brick_shading.cpp does the same, and
// explains each term.
#include "items.glsl"

#include "beam_shadow.glsl"
#include "camera.glsl"
#include "extinctions.glsl"
#include "group.glsl"
#include "phase.glsl"
#include "solid_shadows.glsl"
#include "sphere_lights.glsl"
#include "voxel_grid.glsl"
#include "voxels.glsl"

// The results of the sweeps. Red, green and blue take the place of the first three.
layout(r32ui) uniform uimageBuffer sun_depths;
layout(r32ui) uniform uimageBuffer visibility_above;
layout(r32ui) uniform uimageBuffer visibility_below;
uniform usamplerBuffer point_depths;
uniform usamplerBuffer glow_sums;
uniform int voxel_count;

uniform vec3 towards_sun;
uniform vec3 sun_irradiance;
uniform vec3 light_above;
uniform vec3 light_below;
uniform vec3 peak_glow;
uniform float glow_gain;

// For each `SweptLights`: its first light, the end of the volume's own, and the end of all; and the merged sphere.
uniform int swept_count;
uniform vec4 swept_ranges[MAX_SWEPT_LAMPS + 1];
uniform vec4 swept_spheres[MAX_SWEPT_LAMPS + 1];

// The sun's optical depth in particles and other volumes, with two texels for each grid.
uniform int first_grid_texel;
uniform int other_grid_count;
// The sun's shadow maps come before the sky's.
uniform int sun_map_count;
uniform int sky_map_count;

// What varies slowly is found on a lattice from face to face of the brick, two voxels apart: the occlusion of the sun
// and of the sky, the other smoke's optical depth, and the glow.
const int lattice_side = BRICK_SIDE / 2 + 1;
shared vec4 lattice[lattice_side * lattice_side * lattice_side];

float solid_occlusion(int first_map, int end_map, vec3 position, float depth_blur) {
    float sum = 0.0;
    for (int map = first_map; map < end_map; ++map) {
        MapPoint point = map_point(map, position);
        vec2 coord = clamp(point.coord, 0.0, float(SHADOW_MAP_RESOLUTION) - 1.001);
        ivec2 texel = ivec2(coord);
        if (map_coverage(point, texel) <= 0.0) continue;
        vec2 left = vec2(map_coverage(point, texel), map_coverage(point, texel + ivec2(0, 1)));
        vec2 right = vec2(map_coverage(point, texel + ivec2(1, 0)), map_coverage(point, texel + 1));
        vec2 rows = mix(left, right, fract(coord.x));
        float behind = depth_behind_solid(point, texel) * point.texels_per_metre;
        sum += mix(rows.x, rows.y, fract(coord.y)) * clamp((behind - 1.0) / depth_blur, 0.0, 1.0);
    }
    return sum;
}

// The mean of the half-resolution cells round a corner, of those that are stored.
float glow_at_corner(ivec3 corner) {
    vec2 sum = vec2(0.0);
    for (int neighbor = 0; neighbor < 8; ++neighbor) {
        int index = cell_index(corner - unflatten(neighbor, ivec3(2)), BRICK_SIDE / 2);
        if (index >= 0) sum += vec2(float(texelFetch(glow_sums, index).r) / fixed_one, 1.0);
    }
    return sum.x / sum.y;
}

vec4 coarse_terms(ivec3 corner) {
    vec3 position = world_position(vec3(2 * corner) - 0.5);
    float optical_depth = 0.0;
    for (int texel = first_grid_texel; texel < first_grid_texel + 2 * other_grid_count; texel += 2)
        optical_depth += optical_depth_through(Grid(vec4_at(texel), vec4_at(texel + 1)), position, towards_sun);
    float sun = solid_occlusion(0, sun_map_count, position, 2.0);
    float sky = solid_occlusion(sun_map_count, sun_map_count + sky_map_count, position, 8.0) / float(SKY_BEAM_COUNT);
    return vec4(min(sun, 1.0), min(sky, 1.0), optical_depth, glow_at_corner(corner));
}

vec4 interpolate_lattice(ivec3 within) {
    vec3 fraction = 0.25 + 0.5 * vec3(within & 1);
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 8; ++corner) {
        ivec3 side = unflatten(corner, ivec3(2));
        vec3 weights = mix(1.0 - fraction, fraction, vec3(side));
        sum += weights.x * weights.y * weights.z * lattice[flat_index(within / 2 + side, ivec3(lattice_side))];
    }
    return sum;
}

// As `VoxelScattering`.
struct Scattering {
    vec3 absorption;
    vec3 buildup;
};

vec3 scatter_beam(Scattering smoke, float depth, float cosine) {
    float single = exp(-depth) * henyey_greenstein(cosine) * (1.0 - multiple_scattering);
    return single + (multiple_scattering + smoke.buildup) / (1.0 + 0.3 * depth + smoke.absorption * (depth * depth));
}

vec3 scatter_swept_lights(int swept, Scattering smoke, float depth, vec3 position, vec3 view_dir) {
    ivec3 range = ivec3(swept_ranges[swept]);
    vec3 light = vec3(0.0);
    for (int index = range.x; index < range.z; ++index) {
        vec4 sphere = light_sphere(index);
        vec3 offset = sphere.xyz - position;
        float outside = index < range.y ? max(1.0 - 2.0 * sphere.w / (dot(offset, offset) + sphere.w), 0.0) : 1.0;
        light += sphere_light_at(index, position) * (outside * outside);
    }
    vec3 to_merged = swept_spheres[swept].xyz - position;
    float reach = length(to_merged) + swept_spheres[swept].w + 1e-10;
    return light * scatter_beam(smoke, depth, dot(to_merged, view_dir) / reach);
}

vec3 scattered_light(int index, vec3 position, vec4 coarse) {
    vec3 albedo = material_albedo;
    if (channel_count > CHANNEL_RED) {
        for (int channel = 0; channel < 3; ++channel) albedo[channel] = voxel_value(index, CHANNEL_RED + channel);
    }
    vec3 view_dir = mix(forward, position - eye, perspective);
    view_dir *= inversesqrt(dot(view_dir, view_dir) + 1e-20);

    float above = float(imageLoad(visibility_above, index).r) / fixed_one;
    float below = float(imageLoad(visibility_below, index).r) / fixed_one;
    vec3 limited = clamp(albedo, 0.0, 1.0);
    float buildup = (1.0 - 0.5 * (above + below)) * MULTIPLE_SCATTERING_BUILDUP * multiple_scattering;
    Scattering smoke = Scattering(0.3 * (1.0 - limited) + 0.01, limited * limited * limited * buildup);

    vec3 light = (light_above * (above * (1.0 - coarse.y)) + light_below * below) * (1.0 + 0.5 * smoke.buildup);
    float sun_depth = uintBitsToFloat(imageLoad(sun_depths, index).r) + coarse.z;
    light += sun_irradiance * scatter_beam(smoke, sun_depth, dot(view_dir, towards_sun)) * (1.0 - coarse.x);
    for (int swept = 0; swept < swept_count; ++swept) {
        float depth = uintBitsToFloat(texelFetch(point_depths, swept * voxel_count + index).r);
        light += scatter_swept_lights(swept, smoke, depth, position, view_dir);
    }
    vec3 own = glow_radiance(volume_material(), voxel_value(index, CHANNEL_TEMPERATURE));
    if (peak_glow != vec3(0.0)) light += max(peak_glow * coarse.w - own, 0.0) * glow_gain;
    return albedo * light;
}

void main() {
    int brick = item_index() / GROUP_SIZE;
    bool has_brick = item_index() < item_count;
    int thread = int(gl_LocalInvocationIndex);
    ivec3 first_voxel = has_brick ? brick_coord(brick) * BRICK_SIDE : ivec3(0);
    if (has_brick && thread < lattice.length())
        lattice[thread] = coarse_terms(first_voxel / 2 + unflatten(thread, ivec3(lattice_side)));
    sync_group();

    for (int offset = thread; has_brick && offset < BRICK_VOXELS; offset += GROUP_SIZE) {
        int index = brick * BRICK_VOXELS + offset;
        ivec3 within = unflatten(offset, ivec3(BRICK_SIDE));
        vec3 light = scattered_light(index, world_position(vec3(first_voxel + within)), interpolate_lattice(within));
        imageStore(sun_depths, index, to_texel(light.r));
        imageStore(visibility_above, index, to_texel(light.g));
        imageStore(visibility_below, index, to_texel(light.b));
    }
}
