// Four filtered taps: the mean of the 4 x 4 texels round the pixel.

uniform sampler2D source;
uniform vec2 pixel_size;
uniform vec2 reach;

out vec4 light;

void main() {
    vec2 place = gl_FragCoord.xy * pixel_size;
    light = 0.25 * (texture(source, place + reach) + texture(source, place - reach) +
                    texture(source, place + vec2(reach.x, -reach.y)) + texture(source, place - vec2(reach.x, -reach.y)));
}
