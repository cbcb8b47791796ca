uniform sampler2D source;
uniform vec2 texel_size;
// Exactly a power of two, also where the sizes are rounded. Any other step would count some texels twice.
uniform float texels_per_pixel;

// Four filtered taps, `reach` texels off along each diagonal.
vec4 blurred(float reach) {
    vec2 place = gl_FragCoord.xy * texels_per_pixel * texel_size;
    vec2 down = reach * texel_size;
    vec2 up = vec2(down.x, -down.y);
    return 0.25 * (texture(source, place + down) + texture(source, place - down) + texture(source, place + up) +
                   texture(source, place - up));
}
