#include "geometry/shapes/tube.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/math/portable_math.h"

namespace plume {
namespace {

constexpr size_t max_tube_facets = 1'000'000;
/// The cosine of 8 degrees. Arcs are cut into turns no sharper than this, and such turns are shaded smoothly.
constexpr double smooth_turn_cosine = 0.990268;

/// A vertex of the centre line, with the unit directions in which the line arrives and leaves.
struct TubeJoint {
    Vec3 position;
    Vec3 in;
    Vec3 out;
    size_t path_index;  ///< The point of the path that it comes from.

    /// The tangent of half the turn: how far from the corner an arc of radius 1 starts.
    double half_angle_tangent() const { return glm::length(in - out) / glm::length(in + out); }
    bool is_smooth() const { return glm::dot(in, out) >= smooth_turn_cosine; }
    Vec3 mitre_normal() const { return glm::normalize(in + out); }
};

std::vector<TubeJoint> sharp_joints(const std::vector<Vec3>& path) {
    const auto direction = [&](size_t segment) { return glm::normalize(path[segment + 1] - path[segment]); };
    std::vector<TubeJoint> joints;
    for (size_t i = 0; i < path.size(); ++i) {
        joints.push_back({path[i], direction(i > 0 ? i - 1 : 0), direction(std::min(i, path.size() - 2)), i});
    }
    return joints;
}

/// Rounds a corner by recursively cutting it off along a tangent of the arc, which needs no trigonometry.
void add_arc(const TubeJoint& corner, double radius, std::vector<TubeJoint>& joints) {
    if (corner.is_smooth()) return joints.push_back(corner);
    TubeJoint first = corner;
    TubeJoint second = corner;
    first.out = second.in = corner.mitre_normal();
    const double cut = radius * (corner.half_angle_tangent() - first.half_angle_tangent());
    first.position -= cut * corner.in;
    second.position += cut * corner.out;
    add_arc(first, radius, joints);
    add_arc(second, radius, joints);
}

std::vector<TubeJoint> joints_of(const Tube& tube) {
    const std::vector<TubeJoint> sharp = sharp_joints(tube.path);
    const auto max_arc_radius = [&](const TubeJoint& a, const TubeJoint& b) {
        return glm::distance(a.position, b.position) / (a.half_angle_tangent() + b.half_angle_tangent());
    };
    std::vector<TubeJoint> joints{sharp.front()};
    for (size_t i = 1; i + 1 < sharp.size(); ++i) {
        const double arc = std::min(
            {tube.bend_radius, max_arc_radius(sharp[i - 1], sharp[i]), max_arc_radius(sharp[i], sharp[i + 1])});
        if (arc >= tube.radius) {
            add_arc(sharp[i], arc, joints);
        } else {  // The inside of so tight an arc would fold over itself.
            joints.push_back(sharp[i]);
        }
    }
    joints.push_back(sharp.back());
    return joints;
}

/// A vertex of the cross-section where two segments meet, with the outward normal on each.
struct RingVertex {
    Vec3 position;
    Vec3 normal_in;
    Vec3 normal_out;
};
using Ring = std::vector<RingVertex>;

/// Each segment is the last one reflected in their mitre plane, so the tube has no twist and its quads are flat.
std::vector<Ring> rings_of(const Tube& tube, const std::vector<TubeJoint>& joints) {
    const Vec3 first = tangent_to(joints[0].out);
    const Vec3 second = glm::cross(joints[0].out, first);
    std::vector<Vec3> spokes;
    for (int64_t side = 0; side < tube.sides; ++side) {
        const double turns = static_cast<double>(side) / static_cast<double>(tube.sides);
        spokes.push_back(portable::cos_turns(turns) * first + portable::sin_turns(turns) * second);
    }
    std::vector<Ring> rings;
    for (const TubeJoint& joint : joints) {
        const Vec3 mitre = joint.mitre_normal();
        Ring& ring = rings.emplace_back();
        for (Vec3& spoke : spokes) {
            const Vec3 offset = spoke - joint.in * (glm::dot(spoke, mitre) / glm::dot(joint.in, mitre));
            RingVertex vertex{joint.position + tube.radius * offset, spoke, glm::reflect(spoke, mitre)};
            spoke = vertex.normal_out;
            if (joint.is_smooth()) vertex.normal_in = vertex.normal_out = glm::normalize(vertex.normal_in + spoke);
            ring.push_back(vertex);
        }
    }
    return rings;
}

std::string path_item(size_t index) {
    return fmt::format("path[{}]", index);
}

/// Whether every segment has a direction and every corner a mitre.
bool check_path(const std::vector<Vec3>& path, Diagnostics& diagnostics) {
    const size_t earlier_count = diagnostics.entries().size();
    for (size_t i = 1; i < path.size(); ++i) {
        if (glm::distance(path[i - 1], path[i]) < 1e-9)
            diagnostics.error(path_item(i), "repeats the point before it; remove one");
    }
    if (diagnostics.entries().size() > earlier_count) return false;
    for (const TubeJoint& joint : sharp_joints(path)) {
        if (glm::length(joint.in + joint.out) < 1e-6) {
            diagnostics.error(path_item(joint.path_index),
                              "turns the path straight back on itself; make a U-turn from two corners");
        }
    }
    return diagnostics.entries().size() == earlier_count;
}

void check_mitres(const Tube& tube, const std::vector<TubeJoint>& joints, Diagnostics& diagnostics) {
    const auto may_fold = [&](const TubeJoint& from, const TubeJoint& to) {
        return glm::distance(from.position, to.position) <
               tube.radius * (from.half_angle_tangent() + to.half_angle_tangent());
    };
    if (std::ranges::adjacent_find(joints, may_fold) == joints.end()) return;
    const std::vector<Ring> rings = rings_of(tube, joints);
    for (size_t i = 1; i < joints.size(); ++i) {
        double shortest = infinity;
        for (size_t side = 0; side < rings[i].size(); ++side) {
            shortest =
                std::min(shortest, glm::dot(rings[i][side].position - rings[i - 1][side].position, joints[i].in));
        }
        if (shortest > -1e-6 * tube.radius) continue;
        diagnostics.error(
            path_item(joints[i].path_index),
            fmt::format("is {:.3g} m too close to the point before it, so the tube folds over itself inside "
                        "the bend; move them apart, turn less sharply or lower `radius`",
                        -shortest));
    }
}

}  // namespace

void Tube::check(Diagnostics& diagnostics) const {
    if (bend_radius > 0 && bend_radius < radius) {
        diagnostics.error("bend_radius", fmt::format("is less than `radius`, so the inside of a bend would fold over "
                                                     "itself; give at least {}, or 0 for sharp corners",
                                                     radius));
    }
    if (!check_path(path, diagnostics)) return;
    if (const size_t count = facet_count(); count > max_tube_facets) {
        diagnostics.error(
            "sides", fmt::format("gives the tube {} faces, and the most is {}; use fewer sides or a shorter `path`",
                                 count, max_tube_facets));
        return;
    }
    check_mitres(*this, joints_of(*this), diagnostics);
}

size_t Tube::facet_count() const {
    return (joints_of(*this).size() - 1) * static_cast<size_t>(sides);
}

Facets Tube::facets() const {
    const std::vector<Ring> rings = rings_of(*this, joints_of(*this));
    const size_t count = rings[0].size();
    Facets faces;
    for (size_t i = 1; i < rings.size(); ++i) {
        for (size_t side = 0; side < count; ++side) {
            const size_t next = (side + 1) % count;
            const RingVertex &a = rings[i - 1][side], &b = rings[i - 1][next], &c = rings[i][next], &d = rings[i][side];
            faces.push_back(Facet::quad(a.position, b.position, c.position, d.position));
            faces.back().normals = {a.normal_out, b.normal_out, c.normal_in, d.normal_in};
        }
    }
    for (size_t side = 0; caps && side < count; ++side) {
        const size_t next = (side + 1) % count;
        faces.push_back(Facet::triangle(path.front(), rings.front()[next].position, rings.front()[side].position));
        faces.push_back(Facet::triangle(path.back(), rings.back()[side].position, rings.back()[next].position));
    }
    return faces;
}

}  // namespace plume
