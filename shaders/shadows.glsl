// Soft shadows from the maps of ShadowMaps. Each world sample tests its own few points of an area light, so the sum is
// soft. A world that is shaded once per pixel gives one sample to each pixel of a 2 × 2 quad, and averages the four.

uniform vec4 sample_indices;  // one for each pixel of the quad, as are the array elements or matrix columns below
uniform mat4 sun_matrices[4];
uniform mat4 sky_directions[SKY_LIGHT_SAMPLES];
uniform mat4 hearth_points[HEARTH_LIGHT_SAMPLES];  // a point in the fire, and the near plane of its cube map
uniform sampler2DArrayShadow sun_maps;
uniform sampler2DArrayShadow sky_maps;
uniform sampler2DArrayShadow hearth_maps;
uniform float sun_texel_size;  // in metres
uniform float sky_texel_size;
uniform vec4 receiver_sphere;  // a centre, and 1 / the radius
uniform vec4 caster_sphere;

#ifdef ACCUMULATE
const vec4 quad_lane = vec4(1.0, 0.0, 0.0, 0.0);

float quad_average(float value) {
    return value;
}
#else
#define quad_lane vec4(equal(ivec4(int(gl_FragCoord.x) & 1 | (int(gl_FragCoord.y) & 1) << 1), ivec4(0, 1, 2, 3)))

// Penner 2011, "Shader amortization using pixel quad message passing".
float quad_average(float value) {
    vec2 towards_center = 0.5 - vec2(ivec2(gl_FragCoord.xy) & 1);
    value += dFdxFine(value) * towards_center.x;
    return value + dFdyFine(value) * towards_center.y;
}
#endif

// 1 where lit. Everything outside the map is lit.
float shadow_test(sampler2DArrayShadow maps, float layer, vec3 clip) {
    float lit = texture(maps, vec4(0.5 * clip.xy + 0.5, layer, min(0.5 * clip.z + 0.5, 1.0)));
    return max(abs(clip.x), abs(clip.y)) < 1.0 ? lit : 1.0;
}

float sun_shadow_test(int column, vec3 position) {
    return shadow_test(sun_maps, sample_indices[column], (sun_matrices[column] * vec4(position, 1.0)).xyz);
}

float sky_shadow_test(float layer, vec3 towards_light, vec3 position) {
    vec3 tangent = normalize(vec3(1.0, 0.0, 0.0) - towards_light * towards_light.x);
    vec3 offset = (position - receiver_sphere.xyz) * receiver_sphere.w;
    float depth = dot(caster_sphere.xyz - position, towards_light) * caster_sphere.w;
    return shadow_test(sky_maps, layer, vec3(dot(offset, tangent), dot(offset, cross(towards_light, tangent)), depth));
}

// A tangent offset no longer than 1, different for each sample. It hides the banding between light samples.
vec3 tangent_jitter(vec3 normal) {
#ifdef ACCUMULATE
    return cross(normal, hash3(ivec3(gl_FragCoord.xy, sample_indices.x)) - 0.5) * 1.4;
#else
    const mat4x3 tetrahedron = mat4x3(1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, 1.0, -1.0, -1.0, -1.0, 1.0);
    return cross(normal, tetrahedron * quad_lane) * 0.35;
#endif
}

float sun_visibility(vec3 position, vec3 normal, vec3 jitter) {
    position += 1.5 * sun_texel_size * normal;
#ifdef ACCUMULATE
    return sun_shadow_test(0, position + jitter * sun_texel_size);
#elif defined(SOFT_SUN)
    vec4 origin = vec4(position + jitter * sun_texel_size, 1.0);
    mat4 clips =
        mat4(sun_matrices[0] * origin, sun_matrices[1] * origin, sun_matrices[2] * origin, sun_matrices[3] * origin);
    return quad_average(shadow_test(sun_maps, dot(sample_indices, quad_lane), (clips * quad_lane).xyz));
#else
    // Sharp shadows would show the quads, so each pixel takes all four samples.
    return 0.25 * (sun_shadow_test(0, position) + sun_shadow_test(1, position) + sun_shadow_test(2, position) +
                   sun_shadow_test(3, position));
#endif
}

float sky_occlusion(int index, vec3 origin, vec3 normal) {
    vec3 towards_light = (sky_directions[index] * quad_lane).xyz;
    float layer = dot(sample_indices, quad_lane) * float(SKY_LIGHT_SAMPLES) + float(index);
    return (1.0 - sky_shadow_test(layer, towards_light, origin)) * max(dot(normal, towards_light), 0.0);
}

// Ambient occlusion: the cosine-weighted fraction of the upper hemisphere that is not blocked.
float sky_visibility(vec3 position, vec3 normal, vec3 jitter) {
    vec3 origin = position + 1.5 * (normal + jitter) * sky_texel_size;
    float sum = 0.0;
    for (int index = 0; index < SKY_LIGHT_SAMPLES; ++index) sum += sky_occlusion(index, origin, normal);
    return max(1.0 - quad_average(sum) * (2.0 / float(SKY_LIGHT_SAMPLES)) / max(0.5 + 0.5 * normal.y, 0.15), 0.0);
}

// Six layers form a cube map around each point, in the order +X, -X, +Y, -Y, +Z, -Z.
float hearth_shadow_test(vec4 light_point, int index, vec3 position, vec3 bias) {
    vec3 offset = position - light_point.xyz;
    offset += bias * length(offset);
    vec3 size = abs(offset);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    vec3 face_coord = axis == 0 ? offset.yzx : axis == 1 ? offset.zxy : offset;
    int layer = (index * 3 + axis) * 2 + (face_coord.z < 0.0 ? 1 : 0);
    float depth = max(abs(face_coord.z), light_point.w);
    return texture(hearth_maps, vec4(0.5 * face_coord.xy / depth + 0.5, float(layer), 1.0 - light_point.w / depth));
}

#ifdef MANY_HEARTHS
uniform sampler2D hearth_table;  // a row for each hearth: its centre and 1 / its radius, then its points

// The two hearths that give a point the most light, and the weights of those two and the third, out of `total`.
struct NearHearths {
    ivec2 rows;
    vec3 weights;
    float total;
};

NearHearths near_hearths(vec3 position) {
    NearHearths near = NearHearths(ivec2(0), vec3(0.0), 0.0);
    for (int row = 0; row < textureSize(hearth_table, 0).y; ++row) {
        vec4 sphere = texelFetch(hearth_table, ivec2(0, row), 0);
        vec3 offset = (position - sphere.xyz) * sphere.w;
        float weight = 1.0 / (1.0 + dot(offset, offset));
        near.rows = weight > near.weights.x ? ivec2(row, near.rows.x) : weight > near.weights.y ? ivec2(near.rows.x, row) : near.rows;
        near.weights = max(near.weights, min(vec3(weight, near.weights.xy), weight));
        near.total += weight;
    }
    return near;
}

// Only those two are tested. Each counts by its lead over the third, so nothing jumps where they change places.
float hearth_visibility(vec3 position, vec3 normal, vec3 jitter) {
    NearHearths near = near_hearths(position);
    int points = textureSize(hearth_table, 0).x - 1;
    int point = int(dot(sample_indices, quad_lane)) % points;
    float blocked = 0.0;
    for (int rank = 0; rank < 2; ++rank) {
        vec4 light_point = texelFetch(hearth_table, ivec2(1 + point, near.rows[rank]), 0);
        float lit = hearth_shadow_test(light_point, near.rows[rank] * points + point, position, 0.024 * normal + 0.04 * jitter);
        blocked += (1.0 - lit) * (near.weights[rank] - near.weights.z);
    }
    return quad_average(1.0 - blocked / (near.total + 1e-30));
}
#else
float hearth_visibility(vec3 position, vec3 normal, vec3 jitter) {
    vec3 bias = 0.012 * normal + 0.04 * jitter;
    int first = HEARTH_LIGHT_SAMPLES * int(dot(sample_indices, quad_lane));
    float sum = 0.0;
    for (int index = 0; index < HEARTH_LIGHT_SAMPLES; ++index)
        sum += hearth_shadow_test(hearth_points[index] * quad_lane, first + index, position, bias);
    return quad_average(sum / float(HEARTH_LIGHT_SAMPLES));
}
#endif
