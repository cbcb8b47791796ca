#include "render/world/world_geometry.h"

#include <algorithm>
#include <glm/vec4.hpp>

#include "core/parallel.h"
#include "geometry/infinite_plane.h"
#include "geometry/model/animated_surface.h"
#include "stage/prop_geometry.h"

namespace plume {
namespace {

/// An infinite plane's facets, which are finest near the camera.
Facets tessellate_for_view(const Plane& plane, const Pose& pose, const View& view) {
    const Vec3 normal = glm::normalize(plane.normal);
    const double height = glm::dot(pose.to_local(view.eye) - plane.center, normal);
    const double extent =
        std::max({std::abs(height), 10 * view.near_depth(), view.perspective ? 0 : view.height_at(1)});
    return tessellate_infinite_plane(pose.to_local(view.eye) - normal * height, normal, extent);
}

bool needs_own_batch(const Prop& prop) {
    return is_infinite(prop) || !prop.motion.is_static() || prop.surface() != nullptr;
}

WorldGeometry::SurfaceKind surface_kind(const Prop& prop) {
    if (std::holds_alternative<GlassMaterial>(prop.material)) return WorldGeometry::SurfaceKind::glass;
    return is_infinite(prop) ? WorldGeometry::SurfaceKind::infinite_solid : WorldGeometry::SurfaceKind::solid;
}

}  // namespace

gl::Uniforms WorldGeometry::DrawBatch::uniforms() const {
    return material + gl::Uniforms{{"model", glm::mat4(pose.matrix())}, {"receives_snow", animation ? 0.F : 1.F}};
}

const gl::Mesh& WorldGeometry::DrawBatch::mesh() const {
    if (uploaded) return *uploaded;
    PropVertices merged;
    if (parts.size() > 1) {
        size_t vertex_count = 0;
        for (const Part& part : parts) vertex_count += part.triangles.vertices.size();
        merged.vertices.reserve(vertex_count);
        for (const Part& part : parts) merged.append(part.triangles);
    }
    const PropVertices& triangles = parts.size() == 1 ? parts.front().triangles : merged;
    uploaded = gl::Mesh({{3}, {3}, {4}, {4}, {4}}, gl::InputRate::per_vertex);
    uploaded->upload(std::as_bytes(std::span(triangles.vertices)), triangles.indices);
    return *uploaded;
}

bool WorldGeometry::Part::shows_only_front_faces(const Vec3& eye) const {
    if (const auto* sphere = std::get_if<Sphere>(&prop.geometry))
        return glm::distance(pose.to_local(eye), sphere->center) > sphere->radius;
    return std::holds_alternative<Rock>(prop.geometry) && glm::clamp(eye, bounds.min, bounds.max) != eye;
}

void WorldGeometry::add_model(const Prop& prop) {
    const AnimatedSurface& surface = *prop.surface();
    std::map<std::pair<int, bool>, std::vector<size_t>> groups;
    for (size_t index = 0; index < surface.parts().size(); ++index) {
        const AnimatedSurface::Part& part = surface.parts()[index];
        groups[{prop.has_own_materials() ? part.primitive->material : -1, part.moves}].push_back(index);
    }
    for (const auto& [key, indices] : groups) {
        DrawBatch& batch = batches_.emplace_back(DrawBatch{surface_kind(prop)});
        batch.model_parts = indices;
        batch.deforms = key.second;
        if (batch.deforms || !prop.motion.is_static()) batch.animation.emplace(prop.motion);
        const Pose pose = AnimatedTransform(prop.motion).at(0);
        Part& part = batch.parts.emplace_back(Part{prop, batch.animation ? Pose{} : pose});
        if (batch.animation) batch.pose = pose;
        part.triangles = PropVertices(prop, indices, 0, part.pose);
        part.bounds = part.triangles.bounds;
        if (!prop.has_own_materials()) continue;
        const ModelMaterial material = key.first >= 0 ? surface.model().materials[key.first] : ModelMaterial{};
        batch.material = materials_.add(material);
        batch.mask = materials_.mask_of(material);
    }
}

WorldGeometry::WorldGeometry(const World& world) : lods_(world.props) {
    const auto add_single = [&](const Prop& prop, SurfaceKind kind) {
        DrawBatch& batch = batches_.emplace_back(DrawBatch{kind});
        batch.parts.push_back({prop});
        batch.pose = AnimatedTransform(prop.motion).at(0);
        if (!prop.motion.is_static()) batch.animation.emplace(prop.motion);
    };
    const auto add_static = [&](SurfaceKind kind) {
        DrawBatch batch{kind};
        for (const Prop& prop : world.props) {
            if (surface_kind(prop) != kind || needs_own_batch(prop)) continue;
            batch.parts.push_back({prop, AnimatedTransform(prop.motion).at(0)});
        }
        if (!batch.parts.empty()) batches_.push_back(std::move(batch));
    };
    for (const Prop& prop : world.props) {
        if (prop.surface() != nullptr) {
            add_model(prop);
        } else if (needs_own_batch(prop)) {
            add_single(prop, surface_kind(prop));
        }
    }
    add_static(SurfaceKind::solid);
    add_static(SurfaceKind::glass);
    if (world.ground) {
        add_single({Plane{.center = {0, world.ground->height, 0}}, world.ground->surface}, SurfaceKind::ground);
    }

    // The bounds come from one fixed tessellation, so that a frame's levels do not depend on an earlier frame's.
    const double error = lods_.affordable_error();
    set_detail([error](const Prop& /*prop*/, const Sphere& /*bounds*/) { return error; });
    for (DrawBatch& batch : batches_) {
        for (Part& part : batch.parts) {
            if (part.level) part.bounds = part.triangles.bounds.padded(lods_.error_of(part.prop, *part.level));
        }
    }
}

void WorldGeometry::set_detail(const MaxError& max_error) {
    std::vector<Part*> stale_parts;

    for (DrawBatch& batch : batches_) {
        for (Part& part : batch.parts) {
            if (is_infinite(part.prop) || !batch.model_parts.empty()) continue;
            Sphere bounds;
            if (!part.bounds.empty()) {
                bounds = {batch.pose.to_world(part.bounds.center()), 0.5 * glm::length(part.bounds.size())};
            }
            const int level = lods_.level_for(part.prop, max_error(part.prop, bounds));
            if (part.level == level) continue;
            lods_.prepare(part.prop, level);
            part.level = level;
            part.smoothing_groups.clear();
            batch.uploaded.reset();
            stale_parts.push_back(&part);
        }
    }
    parallel_for(stale_parts.size(), [&](size_t index) {
        Part& part = *stale_parts[index];
        part.triangles = PropVertices(lods_.tessellate(part.prop, *part.level), part.prop, part.pose);
    });
}

void WorldGeometry::update(const View& view, double time) {
    const bool is_new_time = std::exchange(posed_time_, time) != time;
    for (DrawBatch& batch : batches_) {
        if (batch.animation) batch.pose = batch.animation->at(time);
        Part& part = batch.parts.front();
        if (batch.deforms && is_new_time) {
            part.triangles = PropVertices(part.prop, batch.model_parts, time, part.pose);
            batch.uploaded.reset();
        }
        if (!is_infinite(part.prop)) continue;
        part.triangles =
            PropVertices(tessellate_for_view(std::get<Plane>(part.prop.geometry), batch.pose, view), part.prop, Pose{});
        batch.uploaded.reset();
    }
}

const gl::Program& WorldGeometry::depth_program(const DrawBatch& batch) const {
    std::optional<gl::Program>& program = depth_programs_[batch.mask ? 1 : 0];
    if (!program) program = load_program("geometry.vert", "depth.frag", {{"MASKED", batch.mask.has_value()}});
    return *program;
}

bool WorldGeometry::has(SurfaceKind kind) const {
    return std::ranges::find(batches_, kind, &DrawBatch::kind) != batches_.end();
}

double WorldGeometry::distance_lower_bound(const Vec3& point) const {
    double min_distance = infinity;
    for (const DrawBatch& batch : batches_) {
        const Vec3 local = batch.pose.to_local(point);
        for (const Part& part : batch.parts) min_distance = part.triangles.distance_lower_bound(local, min_distance);
    }
    return min_distance < infinity ? min_distance : 0;
}

}  // namespace plume
