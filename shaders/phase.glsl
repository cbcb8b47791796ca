uniform float anisotropy;

// The phase function of smoke, relative to the isotropic one.
float henyey_greenstein(float cosine) {
    float base = 1.0 + anisotropy * anisotropy - 2.0 * anisotropy * cosine;
    return (1.0 - anisotropy * anisotropy) / (base * sqrt(base));
}
