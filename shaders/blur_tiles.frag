// Reduces blur kernels to the longest motion, the least depth and the widest circle of confusion in a square of texels.

uniform sampler2D kernels;
uniform int stride;  // texels for each pixel here
uniform int margin;  // and round those

out vec4 widest;

void main() {
    ivec2 first = max(ivec2(gl_FragCoord.xy) * stride - margin, 0);
    ivec2 end = min((ivec2(gl_FragCoord.xy) + 1) * stride + margin, textureSize(kernels, 0));
    widest = vec4(0.0, 0.0, SKY_DEPTH, 0.0);
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            vec4 kernel = texelFetch(kernels, ivec2(x, y), 0);
            bool is_longer = dot(kernel.xy, kernel.xy) > dot(widest.xy, widest.xy);
            widest = vec4(is_longer ? kernel.xy : widest.xy, min(widest.z, kernel.z), max(widest.w, kernel.w));
        }
    }
}
