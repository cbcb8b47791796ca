// A layer of fBm clouds, premultiplied by their coverage. They are soft, so the target may be smaller than the frame.

#include "noise.glsl"
#include "sky.glsl"
#include "sky_view.glsl"

uniform vec3 towards_sun;
uniform float clouds;
uniform vec3 cloud_color;
uniform vec2 pixel_scale;  // frame pixels per target pixel

out vec4 cloud;

float cloud_thickness(vec3 point, int octaves) {
    float sum = 0.0;
    float weight = 0.55;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += weight * noise(point).w;
        weight *= 0.52;
        point = next_octave(point);
    }
    return sum + 1.1 * (clouds - 0.5);
}

void main() {
    vec3 direction = sky_direction(gl_FragCoord.xy * pixel_scale);
    // The layer curves down to the horizon, where a flat one would crowd into stripes.
    vec3 point = direction * vec3(2.2, 3.0, 2.2) / (max(direction.y, 0.0) + 0.22);
    float thickness = cloud_thickness(point, 7);
    float sunward_thickness = cloud_thickness(point + 0.3 * towards_sun, 4);
    float brightness = clamp(0.85 + 1.3 * (thickness - sunward_thickness) - 0.9 * thickness, 0.0, 1.0);
    vec3 radiance = mix(0.5 * mix(cloud_color, zenith, 0.45), cloud_color, brightness);
    float coverage = smoothstep(0.0, 0.35, thickness) * smoothstep(-0.01, 0.16, direction.y);
    cloud = vec4(min(gain * radiance, 6e4), 1.0) * coverage;
}
