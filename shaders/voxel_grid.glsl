// Finds the cells of one volume's sparse grid, as `GpuVoxels` sends it. They count from the corner of the box round its
// bricks. A cell's index runs brick after brick, and `side` is a brick's in cells: BRICK_SIDE, or half of that.

uniform ivec3 box_size;  // in voxels
uniform mat4 voxel_to_world;

uniform usamplerBuffer brick_words;
uniform int first_table_word;  // a brick's index or -1 for each place in the box, with X varying fastest
uniform int first_coord_word;  // three words for each brick

int brick_word(int word) {
    return int(texelFetch(brick_words, word).r);
}

bool is_inside(ivec3 cell, ivec3 size) {
    return all(lessThan(uvec3(cell), uvec3(size)));
}

int flat_index(ivec3 cell, ivec3 size) {
    return cell.x + size.x * (cell.y + size.y * cell.z);
}

ivec3 unflatten(int index, ivec3 size) {
    return ivec3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
}

ivec3 brick_coord(int brick) {
    int word = first_coord_word + 3 * brick;
    return ivec3(brick_word(word), brick_word(word + 1), brick_word(word + 2));
}

// -1 if the cell is not stored.
int cell_index(ivec3 cell, int side) {
    ivec3 bricks = box_size / BRICK_SIDE;
    if (!is_inside(cell, bricks * side)) return -1;
    int brick = brick_word(first_table_word + flat_index(cell >> findLSB(side), bricks));
    return brick < 0 ? -1 : brick * side * side * side + flat_index(cell & (side - 1), ivec3(side));
}

ivec3 cell_of_index(int index, int side) {
    int cells = side * side * side;
    return brick_coord(index / cells) * side + unflatten(index % cells, ivec3(side));
}

vec3 world_position(vec3 voxel) {
    return (voxel_to_world * vec4(voxel, 1.0)).xyz;
}

// Between the grid's axes and U, V and W, as `slice_axes` orders them.
ivec3 to_slice_space(ivec3 cell, int axis) {
    return axis == 0 ? cell.yzx : axis == 1 ? cell.xzy : cell;
}

ivec3 from_slice_space(ivec3 cell, int axis) {
    return axis == 0 ? cell.zxy : axis == 1 ? cell.xzy : cell;
}
