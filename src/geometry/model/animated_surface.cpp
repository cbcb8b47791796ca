#include "geometry/model/animated_surface.h"

#include <algorithm>
#include <numeric>

namespace plume {
namespace {

/// Whether a node's scale and shear stay as they are at time 0, at each of its keys and halfway between them.
bool keeps_its_scale(const Rig& rig, int node) {
    const auto metric_at = [&](double time) {
        const glm::dmat3 matrix(rig.world_transform(node, time));
        return glm::transpose(matrix) * matrix;
    };
    const TimeRange range = rig.active_range();
    std::vector<double> times{range.first};
    rig.append_key_times(node, range.first, range.last, times);
    std::ranges::sort(times);
    const glm::dmat3 start = metric_at(0);
    const double tolerance = 1e-4 * (start[0][0] + start[1][1] + start[2][2]);
    double previous = range.first;
    return std::ranges::all_of(times, [&](double key) {
        return std::ranges::all_of(std::array{0.5 * (std::exchange(previous, key) + key), key}, [&](double time) {
            const glm::dmat3 change = metric_at(time) - start;
            return glm::length(change[0]) + glm::length(change[1]) + glm::length(change[2]) <= tolerance;
        });
    });
}

}  // namespace

AnimatedSurface::AnimatedSurface(std::shared_ptr<const Rig> rig, int node) : rig_(std::move(rig)) {
    for (int index = std::max(node, 0), end = model().subtree_end(node); index < end; ++index) {
        const ModelNode& entry = model().nodes[index];
        if (entry.mesh < 0 || !entry.is_visible) continue;
        for (const Primitive& primitive : model().meshes[entry.mesh]) {
            Part part{index, &primitive, nullptr, rig_->moves(index)};
            if (is_skinned(part))
                part.moves = std::ranges::any_of(model().skins[entry.skin].joints,
                                                 [&](int joint) { return rig_->moves(joint); });
            part.moves = part.moves || rig_->morphs(index);
            moves_ = moves_ || part.moves;
            for (const glm::dmat4& instance : entry.instances) {
                part.instance = &instance;
                parts_.push_back(part);
            }
        }
    }
    all_indices_.resize(parts_.size());
    std::iota(all_indices_.begin(), all_indices_.end(), 0);

    TriangleMesh mesh;
    const std::vector<PosedVertices> posed = pose_parts(all_indices_, 0, false);
    for (size_t index = 0; index < parts_.size(); ++index) {
        const bool is_mirrored = parts_[index].is_mirrored = posed[index].is_mirrored;
        const auto base = static_cast<uint32_t>(mesh.points.size());
        const std::vector<uint32_t>& corners = parts_[index].primitive->triangles;
        for (size_t first = 0; first < corners.size(); first += 3) {
            mesh.triangles.push_back({base + corners[first], base + corners[first + (is_mirrored ? 2 : 1)],
                                      base + corners[first + (is_mirrored ? 1 : 2)]});
        }
        mesh.points.insert(mesh.points.end(), posed[index].positions.begin(), posed[index].positions.end());
    }
    start_ = std::make_shared<const TriangleMesh>(std::move(mesh));
    rigid_ = find_rigid_form();
    sample_poses();
}

std::vector<PosedVertices> AnimatedSurface::pose_parts(std::span<const size_t> indices, double time,
                                                       bool with_normals) const {
    const std::vector<glm::dmat4> transforms = rig_->world_transforms(time);
    std::vector<PosedVertices> posed;
    posed.reserve(indices.size());
    for (const size_t index : indices) {
        const Part& part = parts_[index];
        std::vector<glm::dmat4> joints;
        if (is_skinned(part)) {
            const Skin& skin = model().skins[model().nodes[part.node].skin];
            for (size_t joint = 0; joint < skin.joints.size(); ++joint)
                joints.push_back(transforms[skin.joints[joint]] * skin.inverse_binds[joint]);
        }
        posed.push_back(pose_primitive(*part.primitive, rig_->morph_weights(part.node, time), joints,
                                       transforms[part.node] * *part.instance, with_normals));
    }
    return posed;
}

std::vector<Vec3> AnimatedSurface::vertices_at(double time) const {
    if (!moves_) return start_->points;
    std::vector<Vec3> vertices;
    vertices.reserve(start_->points.size());
    for (const PosedVertices& part : pose_parts(all_indices_, time, false))
        vertices.insert(vertices.end(), part.positions.begin(), part.positions.end());
    return vertices;
}

/// The one animated node that every vertex follows, if there is one.
std::optional<int> AnimatedSurface::common_carrier() const {
    std::optional<int> carrier;
    const auto follows = [&](int node) {
        return carrier.emplace(carrier.value_or(rig_->animated_ancestor(node))) == rig_->animated_ancestor(node);
    };
    for (const Part& part : parts_) {
        const bool is_carried = is_skinned(part)
                                    ? std::ranges::all_of(model().skins[model().nodes[part.node].skin].joints, follows)
                                    : follows(part.node);
        if (!is_carried || rig_->morphs(part.node)) return {};
    }
    return carrier;
}

std::optional<AnimatedSurface::RigidForm> AnimatedSurface::find_rigid_form() const {
    if (!moves_) return RigidForm{start_, nullptr};
    const std::optional<int> carrier = common_carrier();
    if (!carrier || !keeps_its_scale(*rig_, *carrier)) return {};
    const auto frame = std::make_shared<const NodeFrame>(rig_, *carrier);
    const Pose pose = frame->at(0);
    TriangleMesh local = *start_;
    for (Vec3& point : local.points) point = pose.to_local(point);
    return RigidForm{std::make_shared<const TriangleMesh>(std::move(local)), frame};
}

void AnimatedSurface::sample_poses() {
    constexpr size_t max_posed_vertices = 2'000'000;
    const auto intervals = std::clamp<size_t>(max_posed_vertices / (start_->points.size() + 1), 8, 48);
    Curve path{.over = CurveInput::time};
    for (const double time : active_range().samples(static_cast<int>(intervals))) {
        Bounds box;
        for (const Vec3& vertex : vertices_at(time)) box.grow(vertex);
        if (box.empty()) return;
        bounds_.grow(box);
        path.keys.push_back({time, box.center()});
    }
    center_path_ = Vec3(1.0);
    center_path_.curve = std::move(path);
}

}  // namespace plume
