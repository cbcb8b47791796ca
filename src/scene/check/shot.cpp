#include "scene/check/shot.h"

#include <fmt/format.h>

#include "core/image/footage.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "scene/text.h"

namespace plume {
namespace {

void check_retime(const Scene& scene, Diagnostics& diagnostics) {
    if (!scene.retime) return;
    if (scene.output.loop)
        diagnostics.error("retime", "cannot go with `loop`, which needs time to run evenly; keep one");
    const double earliest = Retime(scene.retime).range_until(scene.duration).x;
    if (earliest >= -scene.warmup) return;
    diagnostics.error("retime", fmt::format("goes back to {} s, before the clock starts at {} s; lengthen the `warmup`",
                                            number_text(earliest), number_text(0 - scene.warmup)));
}

void check_plate(const Scene& scene, Diagnostics& diagnostics) {
    if (!scene.world.plate || scene.output.transparent) return;
    const Footage& footage = *scene.world.plate->file.footage;
    const Size plate = footage.size();
    const Size frame = scene.output.size;
    if (std::abs(static_cast<double>(plate.width) * frame.height / plate.height - frame.width) > 2) {
        diagnostics.warn("world.plate.file",
                         fmt::format("is {}x{} and the frame is {}x{}, so it is fitted by its height", plate.width,
                                     plate.height, frame.width, frame.height));
    }
    const std::optional<double> seconds = footage.duration(scene.world.plate->fps.value_or(scene.output.fps));
    if (!seconds || scene.world.plate->start + *seconds > scene.latest_time_by(scene.frame_count() - 1)) return;
    diagnostics.warn("world.plate.file",
                     fmt::format("lasts {:.3g} s, so its last frame holds for the rest of the clip", *seconds));
}

void check_catchers(const Scene& scene, Diagnostics& diagnostics) {
    const Matte& matte = scene.output.matte;
    if (matte.ground == Visibility::catcher && !scene.world.ground)
        diagnostics.warn("output.ground", R"(catches nothing, since the world has no ground; add "ground": {} to it)");
    const bool has_catcher = matte.ground == Visibility::catcher || matte.solids == Visibility::catcher;
    const bool is_matted = scene.output.transparent || scene.world.plate;
    if (has_catcher && !is_matted)
        diagnostics.warn("output", "has a `catcher`, which is drawn as usual without `transparent` or a plate");
    const auto is_caught = [](Pass pass) { return pass == Pass::shadow || pass == Pass::light; };
    if (!(has_catcher && is_matted) && std::ranges::any_of(scene.output.passes, is_caught))
        diagnostics.warn("output.passes",
                         "has `shadow` or `light`, which stay black without a catcher; add --ground catcher");
}

void check_matte_names(const Scene& scene, Diagnostics& diagnostics) {
    constexpr size_t max_name_bytes = 240;  // a channel's name has at most 255
    if (std::ranges::count(scene.output.passes, Pass::matte) == 0) return;
    const auto check = [&](const std::string& name, const std::string& path) {
        if (name.size() <= max_name_bytes && name.find('\0') == std::string::npos) return;
        diagnostics.error(path + ".name", fmt::format("cannot name a layer of an EXR; use at most {} bytes, and no NUL",
                                                      max_name_bytes));
    };
    for (size_t index = 0; index < scene.emitters.size(); ++index)
        check(scene.emitters[index].emitter.name, index_path("emitters", index));
    for (size_t index = 0; index < scene.effects.size(); ++index)
        check(scene.effects[index].name, index_path("effects", index));
}

}  // namespace

void check_shot(const Scene& scene, Diagnostics& diagnostics) {
    check_retime(scene, diagnostics);
    check_plate(scene, diagnostics);
    check_catchers(scene, diagnostics);
    check_matte_names(scene, diagnostics);
}

}  // namespace plume
