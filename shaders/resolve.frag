// Fills the G-buffer from the sums of opaque.frag and glass.frag.
#include "resolve.glsl"
#include "sample_sums.glsl"

uniform sampler2D all_glass_light_sum;
uniform sampler2D all_glass_opacity_sum;
uniform sampler2D front_glass_light_sum;
uniform sampler2D front_glass_opacity_sum;

layout(location = 0) out vec4 static_light;
layout(location = 1) out vec4 sun_light;
layout(location = 2) out vec4 albedo;
layout(location = 3) out vec4 normal;
layout(location = 4) out vec4 depths;
layout(location = 5) out vec4 glass;

void main() {
    vec4 depth = fetch(depth_sum);
    vec2 transparency = vec2(mod(depth.z, 4096.0), floor(depth.z / 4096.0)) / 255.0;
    SolidSums solids = SolidSums(fetch(static_light_sum).rgb, fetch(sun_light_sum).rgb, fetch(albedo_sum).rgb,
                                 fetch(normal_sum).xyz, transparency, depth.y, depth.x, -fetch(normal_sum).a, depth.a);
    GlassSums panes = GlassSums(vec4(0.0), vec4(0.0), SKY_DEPTH);
    if (has_glass) {
        vec4 front = fetch(front_glass_opacity_sum);
        panes = GlassSums(vec4(fetch(all_glass_light_sum).rgb, fetch(all_glass_opacity_sum).y),
                          vec4(fetch(front_glass_light_sum).rgb, front.x), -front.a);
    }

    GBufferPixel pixel = resolve(gl_FragCoord.xy, solids, panes, float(WORLD_SAMPLES));
    static_light = pixel.static_light;
    sun_light = pixel.sun_light;
    albedo = vec4(pixel.albedo, 0.0);
    normal = vec4(pixel.normal, 0.0);
    depths = pixel.depths;
    glass = pixel.glass;
}
