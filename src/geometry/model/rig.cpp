#include "geometry/model/rig.h"

#include <algorithm>
#include <cmath>

namespace plume {
namespace {

using Property = Channel::Property;

constexpr std::array transform_properties{Property::translation, Property::rotation, Property::scale};

}  // namespace

Rig::Rig(const ModelInstance& instance)
    : instance_(instance), position_(instance.position), rotation_(instance.rotation), tracks_(model().nodes.size()) {
    for (const Animation& animation : model().animations) {
        if (instance.animation && *instance.animation != animation.name) continue;
        for (const Channel& channel : animation.channels) {
            Track& entry = tracks_[channel.node][static_cast<size_t>(channel.property)];
            if (entry.channel != nullptr) continue;
            entry = {&channel, instance.speed > 0 && !channel.is_constant()};
            keyed_.grow({channel.times.front(), channel.times.back()});
        }
    }
}

double Rig::file_time(double time) const {
    const double played = (time - instance_.start) * instance_.speed;
    if (!instance_.repeat || keyed_.empty()) return played;
    const double period = keyed_.last - keyed_.first;
    return played - period * std::floor((played - keyed_.first) / period);
}

TimeRange Rig::placement_range() const {
    TimeRange range;
    range.grow(instance_.position);
    range.grow(instance_.rotation);
    return range;
}

TimeRange Rig::active_range() const {
    TimeRange range = placement_range();
    if (!keyed_.empty() && instance_.speed > 0) range.grow({scene_time(keyed_.first), scene_time(keyed_.last)});
    return range;
}

glm::dmat4 Rig::placement(double time) const {
    glm::dmat4 matrix(euler_rotation(rotation_.at(time)));
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= instance_.scale[axis];
    matrix[3] = glm::dvec4(position_.at(time), 1);
    return matrix;
}

glm::dmat4 Rig::local_transform(int node, double file_time) const {
    const ModelNode& rest = model().nodes[node];
    std::array<glm::dvec4, 3> values{glm::dvec4(rest.translation, 0),
                                     glm::dvec4(rest.rotation.x, rest.rotation.y, rest.rotation.z, rest.rotation.w),
                                     glm::dvec4(rest.scale, 0)};
    bool is_keyed = false;
    for (const Property property : transform_properties) {
        const auto& [channel, varies] = track(node, property);
        if (channel == nullptr) continue;
        channel->evaluate(varies || instance_.speed == 0 ? file_time : -infinity,
                          {&values[static_cast<size_t>(property)].x, 4});
        is_keyed = true;
    }
    if (rest.matrix && !is_keyed) return *rest.matrix;
    return compose_transform(values[0], glm::dquat(values[1].w, values[1].x, values[1].y, values[1].z), values[2]);
}

glm::dmat4 Rig::world_transform(int node, double time) const {
    const double played = file_time(time);
    glm::dmat4 transform(1);
    for (; node != Model::root; node = model().nodes[node].parent)
        transform = local_transform(node, played) * transform;
    return placement(time) * transform;
}

std::vector<glm::dmat4> Rig::world_transforms(double time) const {
    const double played = file_time(time);
    const glm::dmat4 root = placement(time);
    std::vector<glm::dmat4> transforms(tracks_.size());
    for (int node = 0; node < std::ssize(transforms); ++node) {
        const int parent = model().nodes[node].parent;
        transforms[node] = (parent == Model::root ? root : transforms[parent]) * local_transform(node, played);
    }
    return transforms;
}

std::vector<double> Rig::morph_weights(int node, double time) const {
    const Channel* channel = track(node, Property::weights).channel;
    if (channel == nullptr) return model().nodes[node].morph_weights;
    std::vector<double> weights(channel->width());
    channel->evaluate(file_time(time), weights);
    return weights;
}

int Rig::animated_ancestor(int node) const {
    const auto varies = [&](Property property) { return is_animated(node, property); };
    while (node != Model::root && std::ranges::none_of(transform_properties, varies)) node = model().nodes[node].parent;
    return node;
}

void Rig::append_key_times(int node, double from, double to, std::vector<double>& times) const {
    constexpr int max_cycles = 64;
    append_curve_keys(instance_.position, from, to, times);
    append_curve_keys(instance_.rotation, from, to, times);
    const size_t first_own = times.size();
    const double span = (to - from) * instance_.speed;
    for (node = animated_ancestor(node); node != Model::root; node = animated_ancestor(model().nodes[node].parent)) {
        for (const Property property : transform_properties) {
            if (!is_animated(node, property)) continue;
            const std::vector<double>& keys = track(node, property).channel->times;
            double start = file_time(from);
            for (int cycle = 0; cycle < (instance_.repeat ? max_cycles : 1) && start + span >= keys.front(); ++cycle) {
                for (auto key = std::ranges::upper_bound(keys, start); key != keys.end() && *key <= start + span; ++key)
                    times.push_back(std::min(from + (*key - start) / instance_.speed, to));
                start -= keyed_.last - keyed_.first;
            }
        }
    }
    // Baked channels all have the same key times, so remove the duplicates.
    const auto own = times.begin() + static_cast<ptrdiff_t>(first_own);
    std::sort(own, times.end());
    times.erase(std::unique(own, times.end()), times.end());
}

NodeFrame::NodeFrame(std::shared_ptr<const Rig> rig, int node)
    : rig_(std::move(rig)), node_(node), range_(rig_->moves(node) ? rig_->active_range() : TimeRange{}) {}

Pose NodeFrame::at(double time) const {
    // Gram-Schmidt from Z and Y, which aim a camera. A mirrored node's X is the axis that flips.
    const glm::dmat4 matrix = rig_->world_transform(node_, time);
    const Vec3 z = normalize_or(Vec3(matrix[2]), {0, 0, 1});
    const Vec3 x = normalize_or(glm::cross(Vec3(matrix[1]), z), tangent_to(z));
    return {Rotation(x, glm::cross(z, x), z), matrix[3]};
}

}  // namespace plume
