// The sky without its clouds and stars, which is what glass and glossy surfaces reflect.

uniform vec3 zenith;
uniform vec3 horizon;

vec3 sky_gradient(vec3 direction) {
    float low = 1.0 - max(direction.y, 0.0);
    return mix(zenith, horizon, low * low * low * low);
}
