// Counts the digits in one block of keys.
#include "sort.glsl"

shared uint histogram[GROUP_SIZE];

void main() {
    int thread = int(gl_LocalInvocationIndex);
    int block = int(gl_WorkGroupID.x);
    histogram[thread] = 0u;
    sync_group();
    int end = min((block + 1) * SORT_BLOCK_SIZE, key_count);
    for (int index = block * SORT_BLOCK_SIZE + thread; index < end; index += GROUP_SIZE)
        atomicAdd(histogram[digit_of(keys[source_of(index)])], 1u);
    sync_group();
    counts[thread * block_count + block] = histogram[thread];
}
