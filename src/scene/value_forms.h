#pragma once

#include "core/fields.h"

namespace plume {

/// Presents each form of a `Value` (constant, range, curve) as an ordinary slot, so that the reader and the schema
/// need no special grammar. Read into one form's slot, then call the matching `*_value()`.
class ValueForms {
public:
    explicit ValueForms(const ValueSlot& target);

    Slot constant();
    /// Not for a field that varies only in time, which has no particle to sample for.
    Slot range();
    /// The field's limits apply to key times scale, so the keys of a scaled curve are not limited by them.
    Slot curve(bool is_scaled);

    Value constant_value() const;
    Value range_value() const;
    Value curve_value() const;

    static bool is_range_key(std::string_view key) { return key == "min" || key == "max" || key == "per_channel"; }
    static bool is_curve_key(std::string_view key) {
        return key == "over" || key == "keys" || key == "interpolate" || key == "scale";
    }

private:
    /// Storage for a number (in the first channel), a vector or a colour.
    using Sample = Color;

    struct SampleKey {
        double x = 0;
        Sample value;
    };

    struct ScaleRange {
        double min = 1;
        double max = 1;

        Fields fields();
        void check(Findings& findings) const;
    };

    Slot sample_slot(Sample& sample, Limits limits) const;
    Vec3 channels_of(const Sample& sample) const;
    Slot keys_slot(Limits limits);
    Slot over_slot();
    void check_curve(Findings& findings) const;

    ValueSlot target_;
    Sample min_;
    Sample max_;
    bool per_channel_;
    Over over_;
    std::vector<SampleKey> keys_;
    Interpolation interpolate_ = Interpolation::linear;
    std::variant<double, ScaleRange> scale_ = 1.0;
};

}  // namespace plume
