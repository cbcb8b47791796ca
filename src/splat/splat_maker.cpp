#include "splat/splat_maker.h"

#include <algorithm>
#include <utility>

namespace plume {
namespace {

std::unique_ptr<Painter> painter_for(const Cast& cast, Size frame, Atlas& atlas) {
    const auto& draw = cast.look.draw;
    if (std::holds_alternative<Unseen>(draw)) return nullptr;
    const bool is_ribbon = std::holds_alternative<Line>(draw) || std::holds_alternative<Trail>(draw);
    return is_ribbon ? make_ribbon_painter(cast) : make_sprite_painter(cast, frame, atlas);
}

}  // namespace

SplatMaker::SplatMaker(Shot shot)
    : shot_(std::move(shot)),
      lens_{.view = View(shot_.camera, shot_.size, 0),
            .shutter_seconds = shot_.camera.shutter / 360 / shot_.fps.per_second(),
            .near_fade = shot_.camera.near_fade,
            .haze_distance = shot_.haze_distance,
            .haze_color = shot_.haze_color,
            .gain = shot_.gain} {
    std::vector<VectorValue> lit_places;
    double fire_spacing = infinity;
    std::vector<Role*> fire_roles;
    std::vector<Vec3> fire_places;
    roles_.reserve(shot_.cast.size());
    for (const Cast& cast : shot_.cast) {
        Role& role = roles_.emplace_back(
            Role{painter_for(cast, shot_.size, atlas_), cast.look.paint(), {cast.look, cast.detail}});
        if (!role.painter) continue;
        needs_sort_ = needs_sort_ || role.paint.blend == Blend::alpha;
        if (role.paint.has_shadows()) lit_places.push_back(cast.position);
        if (cast.look.temperature && shot_.setting.lights.fire > 0) {
            const Framing framing(shot_.camera, shot_.size, {cast.position});
            role.fire = std::make_unique<FireLight>(cast.look, cast.detail, role.painter->fill(), framing);
            fire_spacing = std::min(fire_spacing, 0.25 * framing.at(0).picture_height);
            fire_roles.push_back(&role);
            fire_places.push_back(cast.position.bounds().center());
        }
    }

    const std::vector<size_t> groups = group_by_place(fire_places, fire_spacing);
    for (size_t index = 0; index < groups.size(); ++index) {
        fire_roles[index]->fire_group = groups[index];
        fires_.resize(std::max(fires_.size(), groups[index] + 1));
    }
    if (lit_places.empty()) return;
    const Framing& framing = smoke_framing_.emplace(shot_.camera, shot_.size, lit_places);
    smoke_.emplace(shot_.setting, framing.region(), smoke_cell(framing.at(0)));
}

double SplatMaker::smoke_cell(const Framing::Moment& moment) const {
    return moment.picture_height / static_cast<double>(shot_.setting.lights.smoke.resolution);
}

WorldLight SplatMaker::world_light() const {
    WorldLight light{view(), fires_};
    for (Lamp& fire : light.fires) fire.intensity *= shot_.gain;
    if (!has_smoke_ || !smoke_ || smoke_->sun_depth().empty()) return light;
    const Lights& lights = shot_.setting.lights;
    const Vec3 sunward = lights.sun.towards();
    const Vec3 least(1e-6);
    light.shadow.emplace(SmokeShadow{smoke_->lattice(), smoke_->sun_depth(),
                                     glm::mix(sunward, least, glm::lessThan(glm::abs(sunward), least)),
                                     lights.smoke.multiple});
    return light;
}

/// Adds a block to its emitter's fire light and to the density grid.
void SplatMaker::survey(const Simulation::Part& part) {
    static thread_local Appearance::Traits traits;
    const Role& role = roles_[part.emitter];
    if (!role.painter || part.batch.count() == 0) return;
    if (role.fire) {
        role.appearance.evaluate(part.batch, traits);
        if (role.paint.lit) role.appearance.evaluate_glow(part.batch, traits.color);
        role.fire->add(part.batch.block, traits, traits.color);
    }
    if (!role.paint.has_shadows()) return;
    const size_t motes = role.painter->motes_each();
    role.painter->cast_shadows(part.batch, role.first_mote_part + (part.index - role.share.first_part) * motes,
                               role.first_mote + (part.first_row - role.share.first_row) * motes, density_);
}

/// The first pass over the particles: gathers fire lights and smoke density, then lights the grid.
void SplatMaker::light(const Simulation& simulation, double time) {
    size_t motes = 0;
    size_t mote_parts = 0;
    for (Role& role : roles_) {
        if (role.fire) role.fire->begin(time);
        if (!role.painter || !role.paint.has_shadows()) continue;
        role.first_mote = std::exchange(motes, motes + role.share.rows * role.painter->motes_each());
        role.first_mote_part = std::exchange(mote_parts, mote_parts + role.share.parts * role.painter->motes_each());
    }
    if (smoke_) density_.begin(mote_parts, motes);
    simulation.visit([this](const Simulation::Part& part) { survey(part); });

    std::fill(fires_.begin(), fires_.end(), Lamp{});
    for (const Role& role : roles_) {
        if (!role.fire) continue;
        Lamp lamp = role.fire->lamp();
        lamp.intensity *= shot_.setting.lights.fire;
        fires_[role.fire_group] = merged(std::array{fires_[role.fire_group], lamp});
    }
    if (!smoke_) return;
    const Framing::Moment moment = smoke_framing_->at(time);
    has_smoke_ = density_.finish(moment.window, smoke_cell(moment));
    if (has_smoke_) smoke_->update(density_, view(), fires_);
}

/// The second pass: writes a block's splats, and marks its unused rows as empty.
void SplatMaker::make(const Easel& easel, const Simulation::Part& part) {
    const Role& role = roles_[part.emitter];
    if (!role.painter) return;
    const SplatRows all{splats_.splats.data(), splats_.boxes.data(), keys_.data(), role.painter->splats_each()};
    const SplatRows rows = all.shifted(role.first_splat).from(part.first_row - role.share.first_row);
    std::fill(rows.from(part.batch.count()).boxes, rows.from(part.rows).boxes, PixelBox{});
    if (part.batch.count() > 0) role.painter->paint(easel, part.batch, rows);
}

void SplatMaker::capture(const Simulation& simulation, double time) {
    lens_.view = View(shot_.camera, shot_.size, time);
    lens_.later_view.reset();
    if (!shot_.camera.is_still()) lens_.later_view = View(shot_.camera, shot_.size, time + lens_.shutter_seconds);
    size_t rows = 0;
    for (size_t emitter = 0; emitter < roles_.size(); ++emitter) {
        Role& role = roles_[emitter];
        role.share = simulation.share_of(emitter);
        role.first_splat = rows;
        if (role.painter) rows += role.share.rows * role.painter->splats_each();
    }
    if (smoke_ || !fires_.empty()) light(simulation, time);

    make_room(splats_.splats, rows);
    make_room(splats_.boxes, rows);
    make_room(keys_, rows);
    const OpenLight open(shot_.setting, fires_);
    const Easel easel{lens_, open, smoke_ && has_smoke_ ? &*smoke_ : nullptr, shot_.recolor};
    simulation.visit([&](const Simulation::Part& part) { make(easel, part); });

    if (needs_sort_) return sorter_.sort({keys_.data(), rows}, splats_.boxes, splats_.order);
    // Additive splats commute, so it is enough to drop the culled ones.
    splats_.order.resize(rows);
    size_t seen = 0;
    for (size_t row = 0; row < rows; ++row) {
        splats_.order[seen] = static_cast<uint32_t>(row);
        seen += splats_.boxes[row].empty() ? 0 : 1;
    }
    splats_.order.resize(seen);
}

}  // namespace plume
