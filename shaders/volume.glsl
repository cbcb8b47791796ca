// Marches a pixel's ray through the slices of the volumes. The CPU marcher in src/raster/volume/ does the same, and the
// two must agree.
#include "camera.glsl"
#include "emission.glsl"
#include "haze.glsl"
#include "occluders.glsl"

// The bricks of all volumes, and the records that find them. `VolumeAtlas` describes both.
uniform sampler3D bricks;
uniform usamplerBuffer records;
uniform int volume_count;
uniform int first_slice_word;
uniform int tile_columns;

vec4 ray_color;           // the light gathered so far, and the transmittance of the pixel as a whole
float ray_transmittance;  // to the furthest solid

int int_at(int word) {
    return int(texelFetch(records, word).r);
}

float float_at(int word) {
    return uintBitsToFloat(texelFetch(records, word).r);
}

vec3 vec3_at(int word) {
    return vec3(float_at(word), float_at(word + 1), float_at(word + 2));
}

struct Volume {
    int table_word;
    ivec3 brick_resolution;
    mat4x3 view_to_voxel;
    float step_length;
    VolumeMaterial material;
};

Volume load_volume(int index) {
    int word = index * VOLUME_RECORD_WORDS;
    return Volume(int_at(word + 1), ivec3(int_at(word + 2), int_at(word + 3), int_at(word + 4)),
                  mat4x3(vec3_at(word + 5), vec3_at(word + 8), vec3_at(word + 11), vec3_at(word + 14)),
                  float_at(word + 17),
                  VolumeMaterial(float_at(word + 18), float_at(word + 19), float_at(word + 20),
                                 mat3(vec3_at(word + 21), vec3_at(word + 24), vec3_at(word + 27))));
}

// The slices that this pixel's tile samples: the first, and one past the last.
ivec2 slices_of_volume(int index) {
    ivec2 tile = ivec2(pixel_center) / ivec2(TILE_WIDTH, TILE_HEIGHT);
    int word = int_at(index * VOLUME_RECORD_WORDS) + 2 * (tile.y * tile_columns + tile.x);
    return ivec2(int_at(word), int_at(word + 1));
}

// The depth of its front, its thickness, and how much of it is drawn.
vec3 load_slice(int slice) {
    return vec3_at(first_slice_word + 3 * slice);
}

struct Gas {
    vec4 smoke;  // the slice's optical depth along the view axis, and that times the scattered light
    vec2 fire;   // temperature and flame
};

vec4 sample_brick(int place, vec3 within) {
    vec3 corner = vec3(((ivec3(place) >> ivec3(0, 10, 20)) & 1023) * (BRICK_SIDE + 1));
    return textureLod(bricks, (corner + within + 0.5) / vec3(textureSize(bricks, 0)), 0.0);
}

void add_tap(Volume volume, vec3 voxel, inout Gas sum) {
    if (any(lessThan(voxel, vec3(0.0))) || any(greaterThanEqual(voxel, vec3(volume.brick_resolution * BRICK_SIDE))))
        return;
    ivec3 brick = ivec3(voxel) / BRICK_SIDE;
    int word =
        volume.table_word + 2 * (brick.x + volume.brick_resolution.x * (brick.y + volume.brick_resolution.y * brick.z));
    vec3 within = voxel - vec3(brick * BRICK_SIDE);
    int smoke_place = int_at(word);
    int fire_place = int_at(word + 1);
    if (smoke_place >= 0) {
        vec4 smoke = sample_brick(smoke_place, within);
        sum.smoke += smoke.x * vec4(1.0, smoke.yzw);
    }
    if (fire_place >= 0) sum.fire += sample_brick(fire_place, within).xy;
}

// Four trilinear taps across the ray, with the same variance as the CPU's B-spline.
Gas sample_slice(Volume volume, int slice) {
    vec3 bounds = load_slice(slice);
    float depth = bounds.x + 0.5 * bounds.y;
    float metres_per_pixel = mix(1.0, depth, perspective) / focal_length;
    vec3 center = volume.view_to_voxel * vec4((pixel_center - frame_center) * metres_per_pixel, depth, 1.0);

    float pixels_per_metre = focal_length / mix(1.0, max(depth, 0.5 * volume.step_length), perspective);
    vec2 wanted = SAMPLE_SPACING_VOXELS * pixels_per_metre /
                  vec2(length(volume.view_to_voxel[0]), length(volume.view_to_voxel[1]));
    vec2 spacing = MIN_SAMPLE_SPACING * exp2(0.25 * max(round(4.0 * log2(wanted / MIN_SAMPLE_SPACING)), 0.0));
    vec3 across = volume.view_to_voxel[0] * (0.5 * spacing.x * metres_per_pixel);
    vec3 downwards = volume.view_to_voxel[1] * (0.5 * spacing.y * metres_per_pixel);

    Gas sum = Gas(vec4(0.0), vec2(0.0));
    add_tap(volume, center - across - downwards, sum);
    add_tap(volume, center + across - downwards, sum);
    add_tap(volume, center - across + downwards, sum);
    add_tap(volume, center + across + downwards, sum);
    return Gas(sum.smoke * (0.25 * bounds.y / volume.step_length), 0.25 * sum.fire);
}

// (1 - e^-depth) / depth.
float mean_transmittance(float depth) {
    return depth < 0.01 ? 1.0 - 0.5 * depth : (1.0 - exp(-depth)) / depth;
}

// The Bezier points of the gas along the ray through a slice: a piece of the quadratic B-spline of three slices.
struct Profile {
    Gas front, control, back;
};

Gas halfway(Gas one, Gas other) {
    return Gas(0.5 * (one.smoke + other.smoke), 0.5 * (one.fire + other.fire));
}

// A medium is a uniform layer: its optical depth in x, and in yzw that times the radiance it would have if it were
// opaque. In thick smoke the front counts for more, which the second term of the Magnus expansion accounts for.
vec4 smoke_medium(Profile gas, float ray_length) {
    vec4 mean = (gas.front.smoke + gas.control.smoke + gas.back.smoke) * (ray_length / 3.0);
    vec4 commutator = gas.front.smoke * gas.back.smoke.x - gas.back.smoke * gas.front.smoke.x;
    return max(mean + commutator * (ray_length * ray_length / max(3.0 * mean.x, 12.0)), 0.0);
}

vec4 fire_medium(Profile gas, VolumeMaterial material, float thickness, float ray_length) {
    vec2 highest = max(max(gas.front.fire, gas.back.fire), gas.control.fire);
    if (highest.x <= MIN_GLOW_TEMPERATURE && highest.y <= 0.0) return vec4(0.0);
    vec2 slope = 2.0 * max(abs(gas.control.fire - gas.front.fire), abs(gas.back.fire - gas.control.fire));
    vec2 wanted = slope / vec2(SUBSTEP_KELVIN, SUBSTEP_SHEET_FRACTION * material.sheet_width);
    int substeps = int(min(max(wanted.x, wanted.y) + 1.0, float(MAX_SUBSTEPS)));
    float substep_length = ray_length / float(substeps);
    float sheet_sum = 0.0;
    float opacity = 0.0;
    vec3 light = vec3(0.0);
    for (int substep = 0; substep < substeps; ++substep) {
        float along = (float(substep) + 0.5) / float(substeps);
        vec3 basis = vec3((1.0 - along) * (1.0 - along), 2.0 * along * (1.0 - along), along * along);
        vec2 fire = mat3x2(gas.front.fire, gas.control.fire, gas.back.fire) * basis;
        float sheet = sheet_extinction(material, fire.y) * thickness * substep_length;
        float smoke = dot(vec3(gas.front.smoke.x, gas.control.smoke.x, gas.back.smoke.x), basis);
        float depth = smoke * substep_length + sheet;
        float weight = (1.0 - opacity) * depth * mean_transmittance(depth);
        light += glow_radiance(material, glow_temperature(material, fire.x, sheet, depth)) * weight;
        opacity += weight;
        sheet_sum += sheet;
    }
    float depth_sum = (gas.front.smoke.x + gas.control.smoke.x + gas.back.smoke.x) * (ray_length / 3.0) + sheet_sum;
    return vec4(sheet_sum, light * (depth_sum / (opacity + 1e-30)));
}

// Puts a medium behind what the ray has gathered. It ends at each of the pixel's two solid depths, and is tinted behind
// glass.
void blend_medium(vec4 medium, vec3 slice) {
    vec3 parts = clamp((world_depths.xyw - slice.x) / slice.y, 0.0, 1.0);
    vec3 weights = parts * vec3(mean_transmittance(medium.x * parts.x), mean_transmittance(medium.x * parts.y),
                                mean_transmittance(medium.x * parts.z));
    float weight = mix(weights.y, weights.x, world_depths.z);
    vec3 tinted = medium.yzw * pane.a + pane.rgb * medium.x;
    float before_glass = min(weights.z, weight);
    ray_color.rgb += ray_transmittance * (medium.yzw * before_glass + tinted * (weight - before_glass));
    ray_color.a -= ray_transmittance * weight * medium.x;
    ray_transmittance *= exp(-medium.x * parts.y);
    if (ray_transmittance <= MIN_RAY_TRANSMITTANCE) {
        ray_color.a -= ray_transmittance * mix(1.0, floor(parts.x), world_depths.z);
        ray_transmittance = 0.0;
    }
    ray_color.a = max(ray_color.a, 0.0);
}

// The slices that any volume has at this pixel: the first, and one past the last.
ivec2 occupied_slices() {
    ivec2 all_volumes = ivec2(0x7fffffff, 0);
    for (int index = 0; index < volume_count; ++index) {
        ivec2 range = slices_of_volume(index);
        all_volumes = ivec2(min(all_volumes.x, range.x), max(all_volumes.y, range.y - 1));
    }
    return all_volumes;
}

// The last volume's samples are kept for the next slice. Where volumes overlap, they are taken anew.
Volume volume;
ivec2 kept = ivec2(-1);
Gas middle = Gas(vec4(0.0), vec2(0.0));
Gas next = Gas(vec4(0.0), vec2(0.0));

// Returns false if the ray has ended.
bool march_slice(int slice) {
    vec3 bounds = load_slice(slice);
    if (ray_transmittance == 0.0 || bounds.x >= world_depths.y) return false;

    float ray_length = length(vec3((pixel_center - frame_center) * (perspective / focal_length), 1.0));
    vec4 medium = vec4(0.0);
    for (int index = 0; index < volume_count; ++index) {
        ivec2 range = slices_of_volume(index);
        if (slice < range.x || slice + 1 >= range.y) continue;
        if (index != kept.x) volume = load_volume(index);
        Gas previous = middle;
        for (int ahead = kept == ivec2(index, slice) ? 1 : -1; ahead <= 1; ++ahead) {
            previous = middle;
            middle = next;
            next = sample_slice(volume, max(slice + ahead, range.x));
        }
        kept = ivec2(index, slice + 1);
        Profile gas = Profile(halfway(previous, middle), middle, halfway(middle, next));
        medium += smoke_medium(gas, ray_length) + fire_medium(gas, volume.material, bounds.y, ray_length);
    }
    if (medium.x == 0.0) return true;

    float haze = haze_transmittance(max(bounds.x + 0.5 * bounds.y - camera_depth, 0.0) * ray_length);
    medium.yzw = mix(haze_color * medium.x, medium.yzw, haze);
    blend_medium(medium * bounds.z, bounds);
    return true;
}
