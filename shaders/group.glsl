// Cooperation within a work group of GROUP_SIZE threads, through shared memory alone: no subgroup size is assumed.
// Every thread of the group must call these together.

// Waits for the group, and sees what it has written to shared memory.
void sync_group() {
    memoryBarrierShared();
    barrier();
}

const uint scan_span = 16u;  // the square root of the group's size
shared uint scan_values[GROUP_SIZE];
shared uint scan_span_sums[scan_span];

// The sum of the values of the threads before this one.
uint exclusive_scan(uint value, out uint total) {
    uint thread = gl_LocalInvocationIndex;
    scan_values[thread] = value;
    sync_group();
    uint before = 0u;
    for (uint other = thread - thread % scan_span; other < thread; ++other) before += scan_values[other];
    if (thread % scan_span == scan_span - 1u) scan_span_sums[thread / scan_span] = before + value;
    sync_group();
    total = 0u;
    for (uint span = 0u; span < scan_span; ++span) {
        before += span < thread / scan_span ? scan_span_sums[span] : 0u;
        total += scan_span_sums[span];
    }
    return before;  // the next call's first barrier keeps it from overwriting the sums too early
}
