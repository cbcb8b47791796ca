#include "core/image/color.h"

#include "core/math/portable_math.h"

namespace plume {

Color Color::from_srgb(uint32_t hex) {
    const auto channel = [hex](int shift) { return srgb_to_linear(((hex >> shift) & 0xff) / 255.0); };
    return {{channel(16), channel(8), channel(0)}};
}

double srgb_to_linear(double encoded) {
    if (encoded >= 1) return 1;
    return encoded <= 0.04045 ? encoded / 12.92 : portable::pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
    if (linear >= 1) return 1;
    if (!(linear > 0)) return 0;
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * portable::pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace plume
