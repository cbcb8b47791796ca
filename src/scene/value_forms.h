#pragma once

#include "core/fields/fields.h"

namespace plume {

/// Presents each form of a `Value` (constant, range, pick, curve) as an ordinary slot, so that the reader and the
/// schema need no special grammar. Read into one form's slot, then call the matching `*_value()`.
class ValueForms {
public:
    explicit ValueForms(const ValueSlot& target);

    Slot constant();
    /// Not for a field that varies only in time, which has no particle to sample for.
    Slot range();
    /// Likewise.
    Slot pick();
    /// The field's limits apply to key times scale, so the keys of a scaled curve are not limited by them.
    Slot curve(bool is_scaled);

    Value constant_value() const;
    Value range_value() const;
    Value curve_value() const;
    Value pick_value() const;

    static bool is_range_key(std::string_view key) { return key == "min" || key == "max" || key == "per_channel"; }
    static bool is_curve_key(std::string_view key) {
        return key == "over" || key == "keys" || key == "interpolate" || key == "scale";
    }

private:
    /// Storage for a number (in the first channel), a vector or a colour.
    using Channels = Color;

    struct CurveKey {
        double x = 0;
        Channels value;
    };

    struct ScaleRange {
        double min = 1;
        double max = 1;

        Fields fields();
        void check(Diagnostics& diagnostics) const;
    };

    Slot channels_slot(Channels& channels, Limits limits) const;
    Vec3 to_vec3(const Channels& channels) const;
    Slot keys_slot(Limits limits);
    Slot over_slot();
    void check_curve(Diagnostics& diagnostics) const;

    ValueSlot target_;
    Channels min_;
    Channels max_;
    bool per_channel_;
    CurveInput over_;
    std::vector<CurveKey> keys_;
    std::vector<Channels> picks_;
    std::optional<Vec3> center_;
    std::optional<double> size_;
    Interpolation interpolate_ = Interpolation::linear;
    std::variant<double, ScaleRange> scale_ = 1.0;
};

}  // namespace plume
