// Adds a particle's extinction to the light grids, as `DensityGrid` does.
#include "cascades.glsl"
#include "density_sums.glsl"

uniform float blocked_fraction;  // the `coverage` of a `SpriteStyle` or a `RibbonStyle`

// Rounded up, so that every point that a particle will read gets lit.
void deposit_point(Grid grid, vec3 position, float optical_depth) {
    deposit_trilinear(grid, position, optical_depth, 1.0);
}

// `coverage` × `size`² is the area that it blocks.
void deposit(vec3 position, float size, float coverage) {
    WeightedCascade cascades[2] = cascades_at(position);
    for (int index = 0; index < 2; ++index) {
        if (cascades[index].weight <= 0.0) continue;
        Grid grid = cascades[index].grid;
        float cells = size * grid.placement.w;
        float optical_depth = cells * cells * coverage * cascades[index].weight;

        // One that is much wider than a cell is spread over a ball, by Roberts's R3 sequence.
        int count = cells > 3.0 ? int(min(cells * cells, 512.0)) : 0;
        deposit_point(grid, position, count > 0 ? 0.0 : optical_depth);
        for (int point = 0; point < count; ++point) {
            vec3 unit = fract(float(point) * vec3(0.8191725, 0.6710436, 0.5497005));
            float height = 2.0 * unit.x - 1.0;
            float angle = 6.2831853 * (unit.y - round(unit.y));
            vec2 ring = sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle));
            deposit_point(grid, position + vec3(ring.x, height, ring.y) * (0.45 * size * sqrt(unit.z)),
                          optical_depth / float(count));
        }
    }
}
