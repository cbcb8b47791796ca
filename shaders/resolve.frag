// From the sums of solid.frag and glass.frag to the layers that each frame reads.

#include "camera.glsl"

uniform sampler2D sky;
uniform sampler2D steady_sum;
uniform sampler2D sunlit_sum;
uniform sampler2D albedo_sum;
uniform sampler2D normal_sum;
uniform sampler2D depth_sum;
uniform sampler2D all_sheen_sum;
uniform sampler2D all_cover_sum;
uniform sampler2D front_sheen_sum;
uniform sampler2D front_cover_sum;
uniform float sample_count;

layout(location = 0) out vec4 steady;  // the light that never changes
layout(location = 1) out vec4 sunlit;  // the light of the sun, which smoke may hide
layout(location = 2) out vec4 albedo;  // what is reflected of a fire
layout(location = 3) out vec4 normal;
// The nearest and the furthest solid in the pixel, the share that the nearest covers, and the nearest pane of glass.
layout(location = 4) out vec4 depths;
// That pane's own light, and the share that it lets through.
layout(location = 5) out vec4 glass;

vec4 at(sampler2D sums) {
    return texelFetch(sums, ivec2(gl_FragCoord.xy), 0);
}

void main() {
    vec4 depth = at(depth_sum);
    float weight = 1.0 / max(depth.y, sample_count);  // surfaces in one plane are both counted
    float sky_share = max(sample_count - depth.y, 0.0) * weight;
    float nearest = -at(normal_sum).a;
    float furthest = sky_share > 0.0 ? endless : depth.a;
    float mean = depth.x * weight + sky_share * endless;
    float near_share = clamp((furthest - mean) / max(furthest - nearest, 1e-20), 0.0, 1.0);
    vec3 sheen = vec3(0.0);
    float through = 1.0;
    float pane_depth = endless;
    glass = vec4(0.0, 0.0, 0.0, 1.0);
#ifdef GLASS
    sheen = at(all_sheen_sum).rgb / sample_count;
    through = exp(-at(all_cover_sum).y / sample_count);
    pane_depth = -at(front_cover_sum).a;
    glass = vec4(at(front_sheen_sum).rgb / sample_count, max(1.0 - at(front_cover_sum).x / sample_count, 0.0));
#endif
    steady = vec4((max(at(steady_sum).rgb, 0.0) * weight + at(sky).rgb * sky_share) * through + sheen, 0.0);
    sunlit = vec4(at(sunlit_sum).rgb * weight * through, 0.0);
    albedo = vec4(at(albedo_sum).rgb * weight * through, 0.0);
    normal = vec4(normalize(at(normal_sum).xyz + 1e-9), 0.0);
    // A few roundings further, so that a particle which lies exactly on a surface is seen.
    depths = vec4(vec2(nearest, furthest) * 1.000003, near_share, pane_depth);
}
