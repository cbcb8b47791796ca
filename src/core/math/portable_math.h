#pragma once

/// Bit-reproducible transcendental functions. The C library's sin, exp and log differ between machines in the last
/// bit. These use only operations that IEEE 754 defines exactly, so everything that affects particles uses them.
namespace plume::portable {

/// Angles are in turns (1 is 360 degrees), and quarter turns are exact.
double sin_turns(double turns);
double cos_turns(double turns);
/// The angle, from 0 to 0.25 turns, that has this sine and cosine. Neither may be negative.
double acute_angle_turns(double sine, double cosine);

double exp(double x);
/// For x > 0.
double log(double x);
/// For base > 0.
double pow(double base, double exponent);

}  // namespace plume::portable
