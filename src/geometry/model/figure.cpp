#include "geometry/model/figure.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "core/math/portable_math.h"

namespace plume {
namespace {

/// A tapered capsule that follows one joint.
struct Limb {
    int joint;
    Vec3 from, to;
    double from_radius, to_radius;

    double distance_to(const Vec3& point) const {
        const double along = std::clamp(glm::dot(point - from, to - from) / glm::dot(to - from, to - from), 0.0, 1.0);
        return glm::distance(point, glm::mix(from, to, along)) - glm::mix(from_radius, to_radius, along);
    }
};

struct Anatomy {
    std::array<Vec3, Joint::count> joints{};  ///< In the model's space.
    std::vector<Limb> limbs;

    Anatomy();
    /// The signed distance to the smooth union of the limbs.
    double distance_to(const Vec3& point) const {
        constexpr double blend = 0.035;
        double distance = 1;
        for (const Limb& limb : limbs) {
            const double other = limb.distance_to(point);
            const double overlap = std::max(blend - std::abs(distance - other), 0.0);
            distance = std::min(distance, other) - overlap * overlap / (4 * blend);
        }
        return distance;
    }
    Vec3 normal_at(const Vec3& point) const {
        Vec3 gradient;
        for (int axis = 0; axis < 3; ++axis) {
            Vec3 step(0.0);
            step[axis] = 0.006;
            gradient[axis] = distance_to(point + step) - distance_to(point - step);
        }
        return normalize_or(gradient, {0, 1, 0});
    }
};

Anatomy::Anatomy() {
    joints[Joint::hips] = {0, 0.98, 0};
    joints[Joint::chest] = {0, 1.16, 0};
    joints[Joint::head] = {0, 1.55, 0};
    limbs = {{Joint::head, {0, 1.5, -0.015}, {0, 1.62, 0}, 0.048, 0.042},
             {Joint::head, {0, 1.71, 0}, {0, 1.625, 0.035}, 0.088, 0.052}};
    for (const int side : {0, 1}) {
        const auto at = [x_sign = 1 - 2 * side](double x, double y, double z) { return Vec3(x_sign * x, y, z); };
        const int arm = Joint::left_arm + 3 * side;
        const int leg = Joint::left_thigh + 3 * side;
        joints[arm] = at(0.185, 1.44, -0.01);
        joints[arm + 1] = at(0.385, 1.24, -0.01);
        joints[arm + 2] = at(0.565, 1.06, -0.01);
        joints[leg] = at(0.095, 0.92, 0);
        joints[leg + 1] = at(0.125, 0.51, 0.01);
        joints[leg + 2] = at(0.145, 0.08, -0.02);
        const Vec3 calf = at(0.13, 0.37, -0.015);
        limbs.insert(limbs.end(), {{Joint::hips, at(0.05, 0.96, -0.015), at(0.03, 1.12, 0), 0.098, 0.078},
                                   {Joint::chest, at(0.03, 1.18, 0), at(0.062, 1.36, 0.005), 0.078, 0.1},
                                   {Joint::chest, at(0.03, 1.46, -0.015), joints[arm], 0.045, 0.045},
                                   {arm, joints[arm], joints[arm + 1], 0.053, 0.037},
                                   {arm + 1, joints[arm + 1], joints[arm + 2], 0.04, 0.027},
                                   {arm + 2, joints[arm + 2], at(0.63, 0.995, -0.01), 0.028, 0.036},
                                   {leg, joints[leg], joints[leg + 1], 0.083, 0.049},
                                   {leg + 1, joints[leg + 1], calf, 0.045, 0.052},
                                   {leg + 1, calf, joints[leg + 2], 0.048, 0.031},
                                   {leg + 2, at(0.145, 0.042, -0.04), at(0.155, 0.032, 0.14), 0.04, 0.03}});
    }
}

/// Surface nets: a vertex in each cell that the surface crosses, and a quad across each edge that it crosses.
Primitive mesh_of(const Anatomy& anatomy) {
    constexpr double spacing = 0.031;
    const glm::ivec3 count(48, 63, 14);
    const auto point_at = [](const Vec3& node) { return Vec3(-0.73, -0.05, -0.18) + spacing * node; };
    Primitive mesh;
    std::map<std::array<int, 3>, uint32_t> vertices;
    const auto vertex_of = [&](const glm::ivec3& cell) {
        const auto [entry, is_new] = vertices.try_emplace({cell.x, cell.y, cell.z}, mesh.positions.size());
        if (!is_new) return entry->second;
        Vec3 point = point_at(Vec3(cell) + 0.5);
        for (int step = 0; step < 2; ++step) point -= anatomy.distance_to(point) * anatomy.normal_at(point);
        mesh.positions.push_back(point);
        mesh.normals.push_back(anatomy.normal_at(point));
        return entry->second;
    };
    for (int index = 0; index < count.x * count.y * count.z; ++index) {
        const glm::ivec3 node(index % count.x, index / count.x % count.y, index / count.x / count.y);
        const double distance = anatomy.distance_to(point_at(node));
        for (int axis = 0; axis < 3 && std::abs(distance) < 2 * spacing; ++axis) {
            std::array<glm::ivec3, 3> steps{};
            for (int turn = 0; turn < 3; ++turn) steps[turn][(axis + turn) % 3] = 1;
            if ((distance < 0) == (anatomy.distance_to(point_at(node + steps[0])) < 0)) continue;
            if (distance >= 0) std::swap(steps[1], steps[2]);
            const std::array quad{vertex_of(node), vertex_of(node - steps[1]), vertex_of(node - steps[1] - steps[2]),
                                  vertex_of(node - steps[2])};
            mesh.triangles.insert(mesh.triangles.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
        }
    }
    return mesh;
}

/// Each vertex follows the four nearest joints' limbs, the more the nearer they are.
Primitive::InfluenceSet bind_to_limbs(const Anatomy& anatomy, const std::vector<Vec3>& positions) {
    constexpr double falloff = 0.016;
    Primitive::InfluenceSet influences;
    for (const Vec3& position : positions) {
        std::array<std::pair<double, uint32_t>, Joint::count> nearest;
        for (uint32_t joint = 0; joint < nearest.size(); ++joint) nearest[joint] = {infinity, joint};
        for (const Limb& limb : anatomy.limbs)
            nearest[limb.joint].first = std::min(nearest[limb.joint].first, limb.distance_to(position));
        std::ranges::sort(nearest);
        for (const auto& [distance, joint] : std::span(nearest).first(4)) {
            influences.joints.push_back(joint);
            influences.weights.push_back(std::max(portable::exp((nearest[0].first - distance) / falloff) - 0.02, 0.0));
        }
    }
    return influences;
}

}  // namespace

Model make_figure(const ModelMaterial& material) {
    constexpr std::array<const char*, Joint::count> names{"hips",         "chest",      "head",      "left_arm",
                                                          "left_forearm", "left_hand",  "right_arm", "right_forearm",
                                                          "right_hand",   "left_thigh", "left_shin", "left_foot",
                                                          "right_thigh",  "right_shin", "right_foot"};
    constexpr std::array<int, Joint::count> parents{Model::root, 0, 1, 1, 3, 4, 1, 6, 7, 0, 9, 10, 0, 12, 13};
    const Anatomy anatomy;
    Model model{.skins = {Skin{}}, .materials = {material}};
    for (int joint = 0; joint < Joint::count; ++joint) {
        const Vec3 origin = joint > 0 ? anatomy.joints[parents[joint]] : Vec3(0.0);
        model.nodes.push_back({names[joint], parents[joint], anatomy.joints[joint] - origin});
        model.skins[0].joints.push_back(joint);
        model.skins[0].inverse_binds.push_back(glm::translate(glm::dmat4(1), -anatomy.joints[joint]));
    }
    Primitive body = mesh_of(anatomy);
    body.influences = {bind_to_limbs(anatomy, body.positions)};
    body.material = 0;
    model.meshes = {{std::move(body)}};
    model.nodes.push_back({.name = "body", .mesh = 0, .skin = 0});
    return model;
}

}  // namespace plume
