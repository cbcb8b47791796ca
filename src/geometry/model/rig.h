#pragma once

#include "core/math/spline.h"
#include "geometry/attachment.h"
#include "geometry/model/model.h"
#include "geometry/model/model_instance.h"

namespace plume {

/// Poses a model's nodes at any scene time. A node is an index into the model's, or `Model::root`.
class Rig {
public:
    /// Where two channels drive one property, the first wins.
    explicit Rig(const ModelInstance& instance);

    const Model& model() const { return *instance_.file.model; }

    glm::dmat4 world_transform(int node, double time) const;
    /// Of every node.
    std::vector<glm::dmat4> world_transforms(double time) const;
    std::vector<double> morph_weights(int node, double time) const;

    /// The node, or else its nearest ancestor, whose own transform changes. `Model::root` if there is none.
    int animated_ancestor(int node) const;
    bool moves(int node) const { return animated_ancestor(node) != Model::root || !placement_range().empty(); }
    bool morphs(int node) const { return is_animated(node, Channel::Property::weights); }

    /// Of all nodes. For an animation that repeats it holds one cycle.
    TimeRange active_range() const;
    /// As `MovingFrame::append_key_times`, for the node and its ancestors.
    void append_key_times(int node, double from, double to, std::vector<double>& times) const;

private:
    struct Track {
        const Channel* channel = nullptr;
        bool varies = false;
    };

    const Track& track(int node, Channel::Property property) const {
        return tracks_[node][static_cast<size_t>(property)];
    }
    bool is_animated(int node, Channel::Property property) const { return track(node, property).varies; }
    double file_time(double time) const;
    double scene_time(double file_time) const { return instance_.start + file_time / instance_.speed; }
    TimeRange placement_range() const;
    glm::dmat4 placement(double time) const;
    glm::dmat4 local_transform(int node, double file_time) const;

    ModelInstance instance_;
    Spline position_;
    Spline rotation_;
    std::vector<std::array<Track, Channel::property_count>> tracks_;  ///< For each node.
    TimeRange keyed_;                                                 ///< In the file's time.
};

/// A node's translation and rotation, without its scale.
class NodeFrame final : public MovingFrame {
public:
    NodeFrame(std::shared_ptr<const Rig> rig, int node);

    Pose at(double time) const override;
    TimeRange active_range() const override { return range_; }
    void append_key_times(double from, double to, std::vector<double>& times) const override {
        rig_->append_key_times(node_, from, to, times);
    }

private:
    std::shared_ptr<const Rig> rig_;
    int node_;
    TimeRange range_;
};

}  // namespace plume
