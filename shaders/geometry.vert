layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 pattern;  // a place in the noise, and the width in metres of one unit of it
layout(location = 3) in vec4 paint;    // the colour, and a solid's gloss or a pane's opacity
layout(location = 4) in vec4 wear;     // the glow, and the mottle

uniform vec3 origin;
uniform mat4 to_clip;

out Point {
    vec3 position;
    vec3 normal;
    vec4 pattern;
    flat vec4 paint;
    flat vec4 wear;
} point;

// The shading pass must find exactly the depths of the pass before it.
invariant gl_Position;

void main() {
    point.position = position;
    point.normal = normal;
    point.pattern = pattern;
    point.paint = paint;
    point.wear = wear;
    gl_Position = to_clip * vec4(position - origin, 1.0);
}
