// The grids on which smoke is lit, as src/splat/light/grid_sampling-inl.h reads them.

// As `PooledGrid`. X varies fastest, then Z, then Y.
struct Grid {
    vec4 placement;  // its first point, and 1 / its cell size
    vec4 extent;     // its points along each axis, and its first word in the pool / GRID_ALIGNMENT
};

// The cell around a position, which is clamped to the grid.
struct GridCell {
    ivec3 low;
    vec3 fraction;
    bool is_inside;
};

int point_index(vec4 extent, ivec3 point) {
    ivec4 count = ivec4(extent);
    return count.w * GRID_ALIGNMENT + point.x + count.x * (point.z + count.z * point.y);
}

GridCell cell_at(Grid grid, vec3 position) {
    vec3 cells = (position - grid.placement.xyz) * grid.placement.w;
    vec3 clamped = clamp(cells, vec3(0.0), grid.extent.xyz - 1.001);
    ivec3 low = clamp(ivec3(clamped), ivec3(0), ivec3(grid.extent.xyz) - 2);  // a NaN must stay in bounds too
    return GridCell(low, clamped - vec3(low), clamped == cells);
}

// Gives one of the cell's eight points, and returns its trilinear weight.
float corner_of(Grid grid, GridCell cell, int corner, out int index) {
    ivec3 side = ivec3(corner, corner >> 1, corner >> 2) & 1;
    index = point_index(grid.extent, cell.low + side);
    vec3 weights = mix(1.0 - cell.fraction, cell.fraction, vec3(side));
    return weights.x * weights.y * weights.z;
}
