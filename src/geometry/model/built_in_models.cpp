#include "geometry/model/built_in_models.h"

#include <glm/gtc/quaternion.hpp>

#include "geometry/model/figure.h"
#include "geometry/rotation.h"

namespace plume {
namespace {

using portable::cos_turns, portable::sin_turns;

/// Euler angles in degrees for each joint, and the offset of the hips in metres.
struct FigurePose {
    std::array<Vec3, Joint::count> angles{};
    Vec3 offset{0.0};

    /// An arm hangs down at a `raise` of 0, and `swing` brings it forward.
    void set_arm(int side, double raise, double swing, double bend) {
        const double sign = 1 - 2 * side;
        const Rotation lower = euler_rotation({0, 0, -45 * sign});
        shoulders[side] = euler_rotation({-swing, 0, 0}) * euler_rotation({0, 0, raise * sign}) * lower;
        elbows[side] = glm::transpose(lower) * euler_rotation({-bend, 0, 0}) * lower;
    }
    Rotation rotation_of(int joint) const {
        if (joint == Joint::left_arm) return shoulders[0];
        if (joint == Joint::right_arm) return shoulders[1];
        if (joint == Joint::left_forearm) return elbows[0];
        if (joint == Joint::right_forearm) return elbows[1];
        return euler_rotation(angles[joint]);
    }

    std::array<Rotation, 2> shoulders{}, elbows{};
};

/// `phase` runs from 0 to 1 over two strides.
FigurePose running_pose(double phase) {
    FigurePose pose;
    pose.offset.y = -0.035 - 0.035 * cos_turns(2 * phase - 0.05);
    pose.angles[Joint::hips] = {7, -8 * sin_turns(phase + 0.5), 0};
    pose.angles[Joint::chest] = {6, 14 * sin_turns(phase + 0.5), 0};
    pose.angles[Joint::head] = {-10, -6 * sin_turns(phase + 0.5), 0};
    for (const int side : {0, 1}) {
        const double own = phase + 0.5 * side;  // the foot is under the body at 0
        const double lift = 0.5 + 0.5 * cos_turns(own - 0.5);
        const double knee = 22 + 10 * cos_turns(2 * own) + 72 * lift * lift;
        pose.angles[Joint::left_thigh + 3 * side] = {-20 + 34 * sin_turns(own - 0.03), 0, 5.0 * (2 * side - 1)};
        pose.angles[Joint::left_shin + 3 * side] = {knee, 0, 0};
        pose.angles[Joint::left_foot + 3 * side] = {6 - 20 * cos_turns(own + 0.2), 0, 0};
    }
    pose.set_arm(0, 14, -2 + 38 * sin_turns(phase), 88 + 14 * sin_turns(phase));
    pose.set_arm(1, 42, 38 - 9 * sin_turns(phase), 52);
    return pose;
}

/// Two turns, with a sweep of the arms and a lifted leg in each.
FigurePose dancing_pose(double phase) {
    FigurePose pose;
    const double crouch = 0.5 + 0.5 * cos_turns(2 * phase);
    const double lift = 1 - crouch;
    pose.offset = {0.22 * sin_turns(phase), -0.005 - 0.075 * crouch * crouch, 0.1 * sin_turns(2 * phase)};
    pose.angles[Joint::hips] = {0, 720 * phase - 42 * sin_turns(2 * phase), 0};
    pose.angles[Joint::chest] = {14 * crouch - 10 * lift, 22 * sin_turns(2 * phase), 16 * sin_turns(phase + 0.1)};
    pose.angles[Joint::head] = {8 * crouch - 12 * lift, 0, 10 * sin_turns(phase)};
    for (const int side : {0, 1}) {
        const double own = sin_turns(phase + 0.5 * side);
        const double raised = own > 0 ? lift * lift : 0;
        pose.angles[Joint::left_thigh + 3 * side] = {-24 * crouch + 34 * raised, 0,
                                                     (1 - 2 * side) * (6 * crouch - 3 + 38 * raised)};
        pose.angles[Joint::left_shin + 3 * side] = {48 * crouch + 50 * raised, 0, 0};
        pose.angles[Joint::left_foot + 3 * side] = {-24 * crouch + 40 * raised, 0, 0};
        pose.set_arm(side, 58 + 48 * lift - 42 * own * lift, 26 * crouch, 18 + 36 * crouch);
    }
    return pose;
}

Animation sample_cycle(const char* name, const Model& figure, double seconds, int intervals,
                       FigurePose (*pose_at)(double)) {
    Animation animation{name, {{.node = Joint::hips, .property = Channel::Property::translation}}};
    for (int joint = 0; joint < Joint::count; ++joint)
        animation.channels.push_back({.node = joint, .property = Channel::Property::rotation});
    for (int key = 0; key <= intervals; ++key) {
        const FigurePose pose = pose_at(static_cast<double>(key) / intervals);
        for (Channel& channel : animation.channels) {
            channel.times.push_back(seconds * key / intervals);
            const Vec3 position = figure.nodes[channel.node].translation + pose.offset;
            const glm::dquat turn = glm::quat_cast(pose.rotation_of(channel.node));
            if (channel.property == Channel::Property::translation) {
                channel.values.insert(channel.values.end(), {position.x, position.y, position.z});
            } else {
                channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
            }
        }
    }
    return animation;
}

/// A surface of revolution about Y. Each point of `profile` is a radius and a height.
Primitive lathe(std::span<const Vec2> profile, int material) {
    constexpr uint32_t sides = 12;
    Primitive primitive{.material = material};
    for (uint32_t ring = 0; ring < profile.size(); ++ring) {
        for (uint32_t side = 0; side < sides; ++side) {
            const Vec3 outward(sin_turns(1.0 * side / sides), 0, cos_turns(1.0 * side / sides));
            primitive.positions.push_back(outward * profile[ring].x + Vec3(0, profile[ring].y, 0));
            primitive.normals.push_back(outward);
            if (ring == 0) continue;
            const uint32_t here = ring * sides + side;
            const uint32_t next = ring * sides + (side + 1) % sides;
            primitive.triangles.insert(primitive.triangles.end(),
                                       {here - sides, next - sides, next, here - sides, next, here});
        }
    }
    return primitive;
}

/// Inserts the nodes after the right hand, which keeps the order depth first.
void add_torch(Model& model) {
    constexpr int first = Joint::right_hand + 1;
    constexpr int added = 2;
    const auto renumber = [](int& node) { node += node >= first ? added : 0; };
    for (ModelNode& node : model.nodes) renumber(node.parent);
    for (int& joint : model.skins[0].joints) renumber(joint);
    for (Channel& channel : model.animations[0].channels) renumber(channel.node);

    // It leans a little forward in the running pose.
    const FigurePose pose = running_pose(0);
    const Rotation hand = pose.rotation_of(Joint::hips) * pose.rotation_of(Joint::chest) *
                          pose.rotation_of(Joint::right_arm) * pose.rotation_of(Joint::right_forearm);
    const glm::dquat grip = glm::quat_cast(glm::transpose(hand) * euler_rotation({16, 0, 24}));
    model.nodes.insert(model.nodes.begin() + first, {{.name = "torch",
                                                      .parent = Joint::right_hand,
                                                      .translation = {-0.055, -0.055, 0},
                                                      .rotation = grip,
                                                      .mesh = 1},
                                                     {.name = "wick", .parent = first, .translation = {0, 0.42, 0}}});
    model.materials.push_back({.base_color = {0.2F, 0.1F, 0.045F, 1}, .roughness = 0.8F});
    model.materials.push_back({.base_color = {0.02F, 0.02F, 0.02F, 1}, .roughness = 1, .emission = {0.6F, 0.08F, 0}});
    model.meshes.push_back(
        {lathe(std::array<Vec2, 3>{{{0, -0.16}, {0.014, -0.16}, {0.02, 0.34}}}, 1),
         lathe(std::array<Vec2, 5>{{{0.02, 0.32}, {0.036, 0.35}, {0.04, 0.45}, {0.028, 0.48}, {0, 0.485}}}, 2)});
}

}  // namespace

std::optional<Model> built_in_model(std::string_view name) {
    if (name == "builtin:runner") {
        Model model = make_figure({.base_color = {0.3F, 0.27F, 0.24F, 1}, .roughness = 0.55F});
        model.animations = {sample_cycle("run", model, 0.75, 24, running_pose)};
        add_torch(model);
        return model;
    }
    if (name != "builtin:dancer") return {};
    Model model = make_figure({.base_color = {0.05F, 0.042F, 0.04F, 1}, .roughness = 0.38F});
    model.animations = {sample_cycle("dance", model, 6, 144, dancing_pose)};
    return model;
}

}  // namespace plume
