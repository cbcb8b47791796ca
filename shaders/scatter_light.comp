// The light that white smoke scatters to the eye at each point of one cascade, with the density in the alpha.
// src/splat/light/scattering.cpp does the same, and explains each step.
#include "items.glsl"

#include "beam_shadow.glsl"
#include "camera.glsl"
#include "phase.glsl"
#include "solid_shadows.glsl"
#include "sphere_lights.glsl"

writeonly uniform uimageBuffer light_image;

// A list of optical depth grids for each beam, and then one of density grids. x is a list's offset in texels from
// `first_grid_texel`, and y its length. Each has the cascades and then any volumes; `own_grid` is the cascade to light.
uniform vec4 grid_lists[BEAM_COUNT + 1];
uniform int first_grid_texel;
uniform int own_grid;

uniform vec4 beam_directions[BEAM_COUNT];
uniform vec4 beam_irradiances[BEAM_COUNT];  // w is 0 for one that is off
uniform int lamp_count;
uniform float shadow_density;

uniform bool has_occluders;

Grid grid_in_list(int list, int index) {
    int texel = first_grid_texel + int(grid_lists[list].x) + 2 * index;
    return Grid(vec4_at(texel), vec4_at(texel + 1));
}

float scattered_fraction(float optical_depth, float cosine) {
    float single_scattering = exp(-optical_depth) * henyey_greenstein(cosine);
    return mix(single_scattering, exp(-SCATTERED_EXTINCTION * optical_depth), multiple_scattering);
}

float occlusion(int beam, vec3 position, float inverse_cell_size) {
    if (!has_occluders) return 0.0;
    MapPoint point = map_point(beam, position);
    ivec2 texel = ivec2(clamp(point.coord + 0.5, 0.0, float(SHADOW_MAP_RESOLUTION)));
    float behind = depth_behind_solid(point, texel);
    return map_coverage(point, texel) * clamp(0.5 * behind * inverse_cell_size + 0.5, 0.0, 1.0);
}

float beam_optical_depth(int beam, ivec3 point, vec3 position) {
    float depth = grid_value(point_index(grid_in_list(beam, own_grid).extent, point));
    for (int other = 0; other < int(grid_lists[beam].y); ++other) {
        if (other != own_grid)
            depth += optical_depth_through(grid_in_list(beam, other), position, beam_directions[beam].xyz);
    }
    return depth;
}

float march_optical_depth(vec3 position, vec3 direction, float reach) {
    const int steps = 8;
    float total = 0.0;
    for (int index = 0; index < int(grid_lists[BEAM_COUNT].y); ++index) {
        Grid grid = grid_in_list(BEAM_COUNT, index);
        vec3 start = position + 0.5 / grid.placement.w;  // rounds to the nearest grid point
        for (int taken = 0; taken < steps; ++taken) {
            float fraction = (float(taken) + 0.5) / float(steps);
            GridCell cell = cell_at(grid, start + direction * (reach * fraction * fraction));
            if (cell.is_inside)
                total += grid_value(point_index(grid.extent, cell.low)) * 2.0 * fraction * grid.placement.w;
        }
    }
    return total * reach * shadow_density / float(steps);
}

// The lights from `first` up to `end` share one shadow ray.
vec3 scatter_sphere_lights(int first, int end, vec3 position, vec3 view_dir) {
    vec3 light = vec3(0.0);
    vec4 moments = vec4(0.0);  // of the offset, and of the squared distance
    float total = 1e-37;
    for (int index = first; index < end; ++index) {
        vec3 own = sphere_light_at(index, position);
        vec3 to_light = light_sphere(index).xyz - position;
        float brightness = min(own.r + own.g + own.b, 1e12);
        light += own;
        moments += vec4(to_light, dot(to_light, to_light) + light_sphere(index).w) * (brightness * brightness);
        total += brightness * brightness;
    }
    moments /= total;
    float away = sqrt(dot(moments.xyz, moments.xyz) + 1e-20);
    float radius = sqrt(max(moments.w - dot(moments.xyz, moments.xyz), 0.0));
    float optical_depth = march_optical_depth(position, moments.xyz / away, max(away - radius, 0.0));
    return light * scattered_fraction(optical_depth, dot(moments.xyz, view_dir) / (away + radius));
}

vec3 in_scattered_light(Grid grid, ivec3 point) {
    vec3 position = grid.placement.xyz + vec3(point) / grid.placement.w;
    vec3 view_dir = mix(forward, position - eye, perspective);
    view_dir *= inversesqrt(dot(view_dir, view_dir) + 1e-20);

    vec3 light = vec3(0.0);
    float sky = 0.0;
    float sky_occlusion = 0.0;
    for (int beam = 0; beam < BEAM_COUNT; ++beam) {
        if (beam_irradiances[beam].w == 0.0) continue;
        float optical_depth = beam_optical_depth(beam, point, position);
        float blocked = beam <= SKY_BEAM_COUNT ? occlusion(beam, position, grid.placement.w) : 0.0;
        if (beam == 0) {
            float cosine = dot(view_dir, beam_directions[0].xyz);
            light += beam_irradiances[0].rgb * (scattered_fraction(optical_depth, cosine) * (1.0 - blocked));
        } else if (beam <= SKY_BEAM_COUNT) {
            sky += beam_transmittance(optical_depth);
            sky_occlusion += blocked / float(SKY_BEAM_COUNT);
        } else {
            light += beam_irradiances[beam].rgb * beam_transmittance(optical_depth);
        }
    }
    light += beam_irradiances[1].rgb * (sky * (1.0 - sky_occlusion));

    for (int first = 0; first < min(lamp_count + 1, light_count); ++first)
        light += scatter_sphere_lights(first, first < lamp_count ? first + 1 : light_count, position, view_dir);
    return light;
}

void main() {
    int index = item_index();
    if (index >= item_count) return;
    Grid grid = grid_in_list(BEAM_COUNT, own_grid);
    ivec3 count = ivec3(grid.extent.xyz);
    ivec3 point = ivec3(index % count.x, index / (count.x * count.z), index / count.x % count.z);

    int texel = point_index(grid.extent, point);
    vec4 result = vec4(0.0, 0.0, 0.0, grid_value(texel));
    if (result.a > 0.0) result.rgb = in_scattered_light(grid, point);
    imageStore(light_image, texel, floatBitsToUint(result));
}
