#include "core/color.h"

#include "core/portable_math.h"

namespace plume {

Color Color::from_srgb(uint32_t code) {
    const auto channel = [code](int shift) { return srgb_to_linear(((code >> shift) & 0xff) / 255.0); };
    return {{channel(16), channel(8), channel(0)}};
}

double srgb_to_linear(double encoded) {
    if (encoded >= 1) return 1;
    return encoded <= 0.04045 ? encoded / 12.92 : portable::pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double light) {
    if (light >= 1) return 1;
    if (!(light > 0)) return 0;
    return light <= 0.0031308 ? light * 12.92 : 1.055 * portable::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace plume
