// Each sample of the world takes its own few beams of a broad light, so their sum is a soft shadow.

const int sky_beams = 4;

uniform int sample_index;
uniform sampler2DArrayShadow sun_maps;
uniform sampler2DArrayShadow sky_maps;
uniform sampler2DArrayShadow hearth_maps;
uniform mat4 sun_beam;
uniform mat4 sky_beam[sky_beams];
uniform vec4 sky_direction[sky_beams];
uniform float sun_texel;  // in metres
uniform float sky_texel;
uniform vec4 hearth_spark[2];  // a point of the fire, and the depth at which its maps start

float reaches(sampler2DArrayShadow maps, int layer, mat4 beam, vec3 position) {
    vec3 place = (beam * vec4(position, 1.0)).xyz;
    float lit = texture(maps, vec4(0.5 * place.xy + 0.5, float(layer), min(0.5 * place.z + 0.5, 1.0)));
    return max(abs(place.x), abs(place.y)) < 1.0 ? lit : 1.0;
}

// `scatter` is a random step along the surface, no longer than 1, which blurs the steps between beams.
float sun_share(vec3 position, vec3 normal, vec3 scatter) {
    return reaches(sun_maps, sample_index, sun_beam, position + (1.5 * normal + scatter) * sun_texel);
}

// The share of the upper hemisphere's light that is not blocked.
float sky_share(vec3 position, vec3 normal, vec3 scatter) {
    float sum = 0.0;
    for (int beam = 0; beam < sky_beams; ++beam) {
        vec3 start = position + 1.5 * (normal + scatter) * sky_texel;
        float lit = reaches(sky_maps, sample_index * sky_beams + beam, sky_beam[beam], start);
        sum += (1.0 - lit) * max(dot(normal, sky_direction[beam].xyz), 0.0);
    }
    return 1.0 - sum * (2.0 / float(sky_beams)) / max(0.5 + 0.5 * normal.y, 0.15);
}

// Six maps make a cube round each spark, in the order +X, -X, +Y, -Y, +Z, -Z.
float hearth_share(vec3 position, vec3 normal, vec3 scatter) {
    float sum = 0.0;
    for (int spark = 0; spark < 2; ++spark) {
        vec3 offset = position - hearth_spark[spark].xyz;
        offset += (0.012 * normal + 0.04 * scatter) * length(offset);
        vec3 size = abs(offset);
        int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        vec3 seen = axis == 0 ? offset.yzx : axis == 1 ? offset.zxy : offset;
        int layer = ((2 * sample_index + spark) * 3 + axis) * 2 + (seen.z < 0.0 ? 1 : 0);
        float depth = max(abs(seen.z), hearth_spark[spark].w);
        vec2 place = 0.5 * seen.xy / depth + 0.5;
        sum += texture(hearth_maps, vec4(place, float(layer), 1.0 - hearth_spark[spark].w / depth));
    }
    return 0.5 * sum;
}
