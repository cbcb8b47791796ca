#pragma once

#include "core/math/spline.h"
#include "stage/view.h"

namespace plume {

/// Estimates where some subjects are and how large the view is there, as they and the camera move. The world's shadow
/// maps and the fires' lights are fitted to it, so that their resolution goes where it is seen.
class Framing {
public:
    /// `subjects` are positions, such as those of emitters. There must be at least one.
    Framing(const Camera& camera, Size size, const std::vector<VectorValue>& subjects);

    struct Snapshot {
        Vec3 center;          ///< The centre of the subjects.
        double image_height;  ///< The height of the view at their distance, in metres.
        /// A cube slightly wider than a 16:9 image, centred on the view axis at the subjects' depth.
        Bounds window;
    };
    Snapshot at(double time) const;

    /// The union of the windows at the keyframes of the camera and the subjects, and along a whole orbit.
    Bounds region() const;

private:
    Camera camera_;
    Size size_;
    std::vector<Spline> subjects_;
    std::vector<double> key_times_{0};
};

}  // namespace plume
