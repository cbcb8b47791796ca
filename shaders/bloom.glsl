uniform sampler2D source;
uniform vec2 texel_size;
// Exactly a power of two, even where a level's size was rounded up. Any other step would count some texels twice.
uniform float texels_per_pixel;

// Four bilinear taps, `radius` texels away along each diagonal.
vec4 box_filter(float radius) {
    vec2 uv = pixel_center * texels_per_pixel * texel_size;
    vec2 diagonal = radius * texel_size;
    vec2 antidiagonal = vec2(diagonal.x, -diagonal.y);
    return 0.25 * (texture(source, uv + diagonal) + texture(source, uv - diagonal) +
                   texture(source, uv + antidiagonal) + texture(source, uv - antidiagonal));
}
