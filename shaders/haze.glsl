uniform float haze_rate;  // 1 / the distance
uniform vec3 haze_color;

// The share of a thing's light that gets through.
float clearness(float distance) {
    return exp(-distance * haze_rate);
}
