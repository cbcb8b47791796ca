// Follows the GLSL of a `ScreenPass`, to run it as a compute shader.
layout(local_size_x = SCREEN_GROUP_SIDE, local_size_y = SCREEN_GROUP_SIDE) in;

#ifdef UNDER
layout(rgba32f) uniform image2D target;
#else
writeonly uniform image2D target;
#endif

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    pixel_center = vec2(pixel) + 0.5;
    vec4 result = shade_pixel();
#ifdef UNDER
    vec4 front = imageLoad(target, pixel);
    result = vec4(front.rgb + front.a * result.rgb, front.a * (1.0 - result.a));
#endif
    imageStore(target, pixel, result);
}
