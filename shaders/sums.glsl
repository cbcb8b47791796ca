// One sample of the world. The target sums the colours over all samples, and keeps the greatest alpha.

layout(location = 0) out vec4 steady_sum;  // the light that never changes
layout(location = 1) out vec4 sunlit_sum;  // the light of the sun, which smoke may hide
layout(location = 2) out vec4 albedo_sum;  // what is reflected of a fire
layout(location = 3) out vec4 normal_sum;  // and the least depth, negated
layout(location = 4) out vec4 depth_sum;   // the depth, the number of samples, nothing, and the greatest depth

void add_sample(vec3 steady, vec3 sunlit, vec3 albedo, vec3 normal, float depth) {
    const float most = 4000.0;  // so that the sums stay within half floats
    steady_sum = vec4(min(steady, most), 0.0);
    sunlit_sum = vec4(min(sunlit, most), 0.0);
    albedo_sum = vec4(min(albedo, most), 0.0);
    normal_sum = vec4(normal, -depth);
    depth_sum = vec4(depth, 1.0, 0.0, depth);
}
