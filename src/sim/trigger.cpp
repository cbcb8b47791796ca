#include "sim/trigger.h"

#include <cmath>

#include "sim/setup.h"

namespace plume {

/// Builds spawn events in batches. It gathers each parent's state at its event into a scratch block, so that colour,
/// scale and count can be evaluated a column at a time, as for any other particles.
class Trigger::Moments {
public:
    Moments(const Trigger& trigger, const Passage& passage, int64_t step, double end_tick, Happenings& happenings)
        : trigger_(trigger), passage_(passage), step_(step), end_tick_(end_tick), happenings_(happenings) {}

    /// Adds an event for the parent in `row`, at `age`. `event_index` gives each event of one parent its own seed.
    void add(size_t row, double age, uint64_t number, const Impact* impact) {
        const Clock& clock = trigger_.clock_;
        const double ticks_left = Clock::coarse((passage_.end_age(row) - age) * clock.steps_per_second);
        const double tick = std::clamp(end_tick_ - ticks_left, static_cast<double>(step_), end_tick_);
        const double time = clock.scene_time(step_, tick);
        if (time < trigger_.start_ || time > trigger_.stop_) return;

        const Block& block = passage_.batch().block;
        Origin origin{step_, tick, block.ids[row], block.lots[row] + trigger_.population_};
        if (trigger_.population_ > 0) return happenings_.origins.push_back({trigger_.born_, origin});

        origin.first_lot = static_cast<uint32_t>((trigger_.key_ / block.lots[row] / number).bits());
        const auto [position, velocity] =
            impact != nullptr ? Passage::State{impact->position, impact->velocity} : passage_.at(row, age);
        const Vec3 normal = impact != nullptr ? Vec3(impact->normal) : Vec3(0, 1, 0);
        const Vec3 onward = impact != nullptr ? glm::reflect(velocity, normal) : velocity;
        origin.position = position;
        origin.velocity = onward;
        if (trigger_.parent_.orient == Orient::heading) origin.up = unit_or(onward, normal);
        if (trigger_.parent_.orient == Orient::normal) origin.up = normal;
        origin.root_height = block.birth_height[row];
        if (!block.heritage.empty()) {
            const auto had = [&](size_t column) { return block.heritage[column][row]; };
            if (trigger_.parent_.color) origin.color = {had(Heritage::red), had(Heritage::green), had(Heritage::blue)};
            origin.scale = had(Heritage::scale);
            origin.root_height = had(Heritage::root_height);
        }
        happenings_.origins.emplace_back(trigger_.born_, origin);

        const size_t at = rows().block.count++;
        rows().block.position.set(at, position);
        rows().block.velocity.set(at, velocity);
        rows().block.life.rows[at] = passage_.life(row);
        rows().block.birth_height.rows[at] = block.birth_height[row];
        rows().block.lots[at] = block.lots[row];
        rows().age.rows[at] = static_cast<float>(age);
        rows().active_life.rows[at] = passage_.active_life(row);
        rows().times.rows[at] = static_cast<float>(time);
        rows().lots[at] = origin.first_lot;
        if (rows().block.count == block_capacity) finish();
    }

    /// Fills in the colour, scale and count of the events that were added since the last call.
    void finish() {
        auto& [block, age, active_life, times, lots] = rows();
        if (block.count == 0) return;
        Columns colors;
        Column scales, counts, chances;
        colors.fill(Vec3(1.0));
        const RandomKey watched = passage_.batch().key;
        if (trigger_.parent_.color) trigger_.color_.evaluate({block, age, 0, watched}, colors, &times);
        block.life = active_life;
        trigger_.scale_.evaluate({block, age, 0, watched}, {&scales, 1}, &times);
        block.lots = lots;
        const Batch moments{block, age, 0, trigger_.key_};
        trigger_.count_.evaluate(moments, {&counts, 1}, &times);
        (moments.dice() / "chance").roll(chances);

        const auto origins = std::span(happenings_.origins).last(block.count);
        for (size_t row = 0; row < block.count; ++row) {
            Origin& origin = origins[row].second;
            origin.color *= colors.at(row);
            origin.scale *= scales[row];
            if (trigger_.parent_.on == Occasion::path) continue;
            // Stochastic rounding, so that a fractional count is right on average.
            origin.count = static_cast<uint32_t>(std::min(counts[row] * trigger_.detail_ + chances[row], 4e9));
        }
        block.count = 0;
    }

private:
    struct Rows {
        Block block;
        Column age, active_life, times;
        WordColumn lots;
    };

    static Rows& rows() {
        static thread_local Rows rows;
        return rows;
    }

    const Trigger& trigger_;
    const Passage& passage_;
    int64_t step_;
    double end_tick_;
    Happenings& happenings_;
};

Trigger::Trigger(const Setup& setup, size_t watched, size_t born)
    : born_(born),
      clock_(setup.clock_of(setup.emitters[born])),
      start_(setup.emitters[born].start.value_or(-infinity)),
      stop_(setup.emitters[born].stop.value_or(infinity)),
      parent_(setup.emitters[born].parent.value_or(Parent{})),
      key_(setup.key_of(setup.emitters[born])),
      population_(static_cast<uint32_t>(setup.emitters[born].population_at(setup.detail))),
      detail_(setup.emitters[born].detail_of(setup.detail) / setup.emitters[watched].detail_of(setup.detail)),
      count_(parent_.count, "count of " + setup.emitters[born].name),
      scale_(parent_.scale, "scale"),
      color_(setup.emitters[watched].color, "color") {}

void Trigger::watch(const Passage& passage, int64_t step, double end_tick, Happenings& happenings) const {
    Moments moments(*this, passage, step, end_tick, happenings);
    if (parent_.on == Occasion::death) watch_deaths(passage, moments);
    if (parent_.on == Occasion::collision) watch_collisions(passage, step, moments);
    if (parent_.on == Occasion::path) watch_paths(passage, moments);
    moments.finish();
}

void Trigger::watch_deaths(const Passage& passage, Moments& moments) const {
    for (size_t row = 0; row < passage.batch().count(); ++row) {
        if (passage.is_alive(row) || !passage.was_alive(row)) continue;
        moments.add(row, passage.last_age(row), 0, passage.fatal_impact(row));
    }
}

void Trigger::watch_collisions(const Passage& passage, int64_t step, Moments& moments) const {
    const Impact* previous = nullptr;
    uint64_t in_this_step = 0;
    for (const Impact& impact : passage.impacts()) {
        in_this_step = previous != nullptr && previous->row == impact.row ? in_this_step + 1 : 0;
        previous = &impact;
        const auto steps_lived = static_cast<uint64_t>(step + 1 - passage.batch().block.first_step[impact.row]);
        moments.add(impact.row, passage.age_at(impact), steps_lived << 16 | in_this_step, &impact);
    }
}

/// Systematic sampling: child k of n is born at the fraction (k + phase) / n of `during`, with one random phase for
/// each parent.
void Trigger::watch_paths(const Passage& passage, Moments& moments) const {
    const Batch& batch = passage.batch();
    Column counts, phases, birth_times;
    for (size_t row = 0; row < batch.count(); ++row) {
        const double first_time =
            clock_.scene_time(batch.block.first_step[row] - int64_t{1}, batch.block.first_step[row]);
        birth_times.rows[row] = static_cast<float>(first_time - batch.block.first_age[row]);
    }
    count_.evaluate(batch, {&counts, 1}, &birth_times);
    (batch.dice() / "phase" / key_.bits()).roll(phases);

    for (size_t row = 0; row < batch.count(); ++row) {
        const double from = parent_.during.x * passage.active_life(row);
        const double to = parent_.during.y * passage.active_life(row);
        if (passage.start_age(row) > to || !passage.was_alive(row)) continue;
        const double count = (parent_.rate ? *parent_.rate * (to - from) : counts[row]) * detail_;
        const auto born_by = [&](double age) {
            const double share = age <= 0 ? 0 : age >= to ? 1 : std::max((age - from) / (to - from), 0.0);
            return static_cast<uint64_t>(std::ceil(std::max(share * count - phases[row], 0.0)));
        };
        const uint64_t end = born_by(passage.last_age(row));
        for (uint64_t child = born_by(passage.start_age(row)); child < end; ++child) {
            moments.add(row, from + (to - from) * (static_cast<double>(child) + phases[row]) / count, child, nullptr);
        }
    }
}

}  // namespace plume
