// What a volume absorbs and emits at a point. src/splat/volume/emission-inl.h does the same on the CPU.

struct VolumeMaterial {
    float sheet_width;
    float sheet_density;
    float sheet_temperature;
    mat3 glow;
};

// The extinction of the flame's own soot, per metre.
float sheet_extinction(VolumeMaterial material, float flame) {
    float depth = clamp(flame / material.sheet_width, 0.0, 1.0);
    float rest = 1.0 - depth;
    return depth * rest * rest * 6.75 * material.sheet_density;
}

// The temperature of an optical depth `total`, of which `sheet` is the flame's.
float glow_temperature(VolumeMaterial material, float temperature, float sheet, float total) {
    return temperature + max(material.sheet_temperature - temperature, 0.0) * (sheet / (total + 1e-20));
}

// The radiance of opaque gas, by a fit to Planck's law in linear sRGB.
vec3 glow_radiance(VolumeMaterial material, float temperature) {
    if (temperature <= MIN_GLOW_TEMPERATURE) return vec3(0.0);
    float kelvin = temperature + AMBIENT_KELVIN;
    float red = exp2(WIEN_RED_STOPS / UNIT_GLOW_KELVIN - WIEN_RED_STOPS / kelvin);
    float green = clamp((kelvin - 950.0) * 2.4e-4, 0.0, 1.0);
    float blue = clamp((kelvin - 1950.0) * 1.6e-4, 0.0, 1.0);
    return material.glow * (red * vec3(1.0, green, blue));
}
