// Mixes a level with the blurred one above it. The weights sum to 1, so no light is made or lost.

uniform sampler2D own;
uniform sampler2D wider;
uniform vec2 pixel_size;
uniform float own_share;

out vec4 light;

void main() {
    vec2 place = gl_FragCoord.xy * pixel_size;
    vec2 reach = pixel_size;
    vec4 blurred = texture(wider, place + reach) + texture(wider, place - reach) +
                   texture(wider, place + vec2(reach.x, -reach.y)) + texture(wider, place - vec2(reach.x, -reach.y));
    light = mix(0.25 * blurred, texelFetch(own, ivec2(gl_FragCoord.xy), 0), own_share);
}
