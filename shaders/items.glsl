// For a compute shader that `dispatch_items` runs.
layout(local_size_x = GROUP_SIZE) in;

uniform int item_count;

// The last group may have threads from `item_count` on.
int item_index() {
    return int(gl_GlobalInvocationID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x * uint(GROUP_SIZE));
}
