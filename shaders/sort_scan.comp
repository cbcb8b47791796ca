// The prefix sum of one digit's counts over the blocks.
#include "sort.glsl"

void main() {
    int digit = int(gl_WorkGroupID.x);
    int thread = int(gl_LocalInvocationIndex);
    int begin = digit * block_count + block_count * thread / GROUP_SIZE;
    int end = digit * block_count + block_count * (thread + 1) / GROUP_SIZE;
    uint sum = 0u;
    for (int index = begin; index < end; ++index) sum += counts[index];

    uint total;
    uint before = exclusive_scan(sum, total);
    for (int index = begin; index < end; ++index) {
        uint count = counts[index];
        counts[index] = before;
        before += count;
    }
    if (thread == 0) totals[digit] = total;
}
