uniform float haze_extinction;  // per metre
uniform vec3 haze_color;

// Beer-Lambert: the fraction of light that survives `distance` metres of haze.
float haze_transmittance(float distance) {
    return exp(-distance * haze_extinction);
}
