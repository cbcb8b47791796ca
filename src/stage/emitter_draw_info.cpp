#include "stage/emitter_draw_info.h"

#include "sim/loop.h"

namespace plume {

EmitterDrawInfo make_draw_info(const SimulationSetup& setup, const Emitter& emitter, const Look& look,
                               int reference_height) {
    const std::vector<const Emitter*> ancestors = setup.ancestors_of(emitter);
    EmitterDrawInfo info{look, emitter.effective_detail(setup.detail),
                         (ancestors.empty() ? emitter : *ancestors.back()).position, reference_height};
    if (info.look.sway && setup.loop_steps > 0) {
        info.look.sway->period = fit_to_period(info.look.sway->period, setup.clock().period());
    }
    for (const Force& force : setup.forces) {
        const auto* wind = std::get_if<Wind>(&force.kind);
        if (wind != nullptr && force.affects.includes(emitter.name)) info.winds.push_back({*wind, force.strength});
    }
    return info;
}

}  // namespace plume
