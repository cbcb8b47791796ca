#pragma once

#include "geometry/volume/volume_material.h"
#include "sim/forces/air.h"

namespace plume::air {

/// In metres. Flames are about four widths tall on a match and one and a half on a house, as in Heskestad's
/// correlation.
double natural_flame_height(double width);

/// The physical constants of one volume, derived from its settings and the size of its sources. Times scale with the
/// square root of lengths (Froude scaling), so a fire of any size behaves alike. docs/internals/combustion.md has the
/// formulas.
struct CombustionModel {
    int channels;         ///< Of the `GasGrid`.
    double width;         ///< Of the widest source, in metres.
    double speed;         ///< The typical speed of the gas, in m/s.
    double burn_rate;     ///< Fuel per second.
    double flame_kelvin;  ///< The hottest gas, above the surroundings.
    /// Burning gas is at least this times its fuel as hot as the hottest, so the edge of a flame is cooler.
    double heat_per_fuel;
    /// With θ from 0 in the surroundings to 1 in the hottest gas, dθ/dt = -`radiation` θ⁴ - `conduction` θ.
    double radiation;
    double conduction;
    double soot_per_fuel;       ///< Extinction, per metre.
    double expansion_per_fuel;  ///< The logarithm of the ratio of volumes.
    double lift;                ///< The hottest gas's upward acceleration, in m/s².
    double dissipation;         ///< Per second.
    double viscosity;           ///< In m²/s.
    double diffusivity;         ///< Of fuel, heat and smoke, in m²/s.
    double wildness;
    double sootiness;        ///< From 0 for a clear flame, towards 1 for one that its soot hides.
    double typical_density;  ///< Of the smoke near a source, per metre.
    double min_density;      ///< Thinner smoke cannot be seen, and is dropped.
    VolumeMaterial material;

    /// `air` must have a `volume`.
    explicit CombustionModel(const Air& air);
};

}  // namespace plume::air
