// The sums of a pixel's opaque samples, from `SampleBuffers`.

uniform sampler2D static_light_sum;
uniform sampler2D sun_light_sum;
uniform sampler2D albedo_sum;
uniform sampler2D normal_sum;
uniform sampler2D depth_sum;

vec4 fetch(sampler2D image) {
    return texelFetch(image, ivec2(gl_FragCoord.xy), 0);
}
