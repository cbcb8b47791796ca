// In pixels from the top left corner. `main` sets it, so that one function serves fragment and compute shaders.
vec2 pixel_center;
