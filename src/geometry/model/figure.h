#pragma once

#include "geometry/model/model.h"

namespace plume {

/// The nodes of `make_figure`, in its order. Left is the figure's own, which is +X.
struct Joint {
    enum : int {
        hips,
        chest,
        head,
        left_arm,
        left_forearm,
        left_hand,
        right_arm,
        right_forearm,
        right_hand,
        left_thigh,
        left_shin,
        left_foot,
        right_thigh,
        right_shin,
        right_foot,
        count
    };
};

/// A mannequin 1.8 m tall that stands at the origin and faces +Z, with its arms held away from its sides. It is one
/// closed, skinned mesh, in the node "body" after the joints. No joint is rotated at rest.
Model make_figure(const ModelMaterial& material);

}  // namespace plume
