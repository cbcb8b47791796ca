#include "job/flipbook/flipbook_job.h"

#include <fmt/core.h>

#include <deque>
#include <mutex>

#include "core/memory.h"
#include "core/strings.h"
#include "job/analysis/resource_estimate.h"
#include "job/flipbook/edge_clipping.h"
#include "job/flipbook/flipbook_plan.h"
#include "job/flipbook/motion_cells.h"
#include "job/render/render_session.h"
#include "media/image/alpha_bleed.h"
#include "media/image/png.h"
#include "media/image/sprite_sheet.h"
#include "scene/scene.h"

namespace plume {
namespace {

/// A cell with no particles: all zeros if the flipbook is transparent, and otherwise the world alone.
Image empty_cell(const FlipbookPlan& plan, Renderer& renderer) {
    Frame frame{.srgb8 = {plan.cell, std::vector<uint8_t>(4 * plan.cell.area())}};
    if (!plan.sheet.alpha) {
        renderer.draw();
        renderer.read(frame);
    }
    return std::move(frame.srgb8);
}

/// The sheets being filled, and their files. These are opened at once, so that a bad path fails before any drawing.
class SheetFiles {
public:
    SheetFiles(const FlipbookPlan& plan, const Scene& scene, CancelToken cancel)
        : plan_(plan),
          cancel_(cancel),
          aov_renderer_(to_render_scene(scene), plan.time_of(1)),
          sheet_(plan.cell, plan.grid),
          aov_sheets_(plan.aovs.size(), sheet_) {
        for (const Destination& image : plan.images) {
            images_.emplace_back(image.text(), cancel);
            sidecars_.emplace_back(sidecar_path(image), cancel);
        }
        for (const FlipbookPlan::AovFile& aov : plan.aovs) aov_files_.emplace_back(aov.path, cancel);
    }

    /// Colour is dilated into transparent texels cell by cell, so that no cell takes its neighbour's.
    void add(Frame& frame, int64_t cell) {
        if (plan_.sheet.has_straight_alpha()) bleed_alpha(frame);
        const std::lock_guard lock(mutex_);
        sheet_.copy_to_cell(frame, cell);
        ++cells_;
    }

    void draw_aovs(const Simulation& simulation, int64_t cell, double time, double speed) {
        aov_renderer_.set_speed(speed);
        for (size_t index = 0; index < plan_.aovs.size() && !cancel_.is_cancelled(); ++index) {
            const Aov aov = plan_.aovs[index].aov;
            if (aov == Aov::motion) {
                motion_.add(aov_renderer_.draw_motion(simulation, time));
                continue;
            }
            Frame frame{.srgb8 = aov_renderer_.draw(aov, simulation, time)};
            if (aov == Aov::depth) bleed_alpha(frame);
            aov_sheets_[index].copy_to_cell(frame, cell);
        }
    }

    /// All are written before any is renamed into place, so that a full disk leaves no mixture of old and new.
    void finish() {
        write_images();
        for (size_t index = 0; index < sidecars_.size(); ++index) {
            sidecars_[index].write(
                sidecar_json(plan_, plan_.images[index], aov_renderer_.depth_range(), motion_.span()));
        }
        for (size_t index = 0; index < aov_files_.size(); ++index) {
            const Aov aov = plan_.aovs[index].aov;
            if (aov == Aov::motion) fill_motion_sheet(aov_sheets_[index]);
            const PngContent content = aov == Aov::depth || aov == Aov::motion ? PngContent::data : PngContent::srgb;
            write_png(aov_sheets_[index].image().srgb8, aov_files_[index], true, content);
        }
        for (auto* files : {&images_, &aov_files_, &sidecars_}) {
            for (AtomicFile& file : *files) file.commit();
        }
    }

    /// On cancellation, from any thread. Saves the cells so far in partial files, and throws.
    [[noreturn]] void finish_early() {
        const std::lock_guard lock(mutex_);
        std::vector<std::string> parts;
        if (cells_ > 0) {
            write_images();
            for (AtomicFile& file : images_) parts.push_back(file.commit_partial());
        }
        throw cancelled_after(cells_, plan_.cells(), "cell", parts);
    }

    std::string motion_warning() const { return motion_.warning(); }

private:
    void fill_motion_sheet(SpriteSheet& sheet) {
        for (int64_t cell = 0; cell < plan_.cells(); ++cell) {
            Frame frame{.srgb8 = motion_.take(static_cast<size_t>(cell))};
            bleed_alpha(frame);
            sheet.copy_to_cell(frame, cell);
        }
    }

    void write_images() {
        for (size_t index = 0; index < images_.size(); ++index) {
            std::get<ImageFileFormat>(plan_.images[index].format().writer)
                .write(sheet_.image(), plan_.sheet, images_[index]);
        }
    }

    const FlipbookPlan& plan_;
    CancelToken cancel_;
    AovRenderer aov_renderer_;
    std::mutex mutex_;  ///< For `sheet_` and `cells_`.
    SpriteSheet sheet_;
    int64_t cells_ = 0;
    std::vector<SpriteSheet> aov_sheets_;
    MotionCells motion_;
    std::deque<AtomicFile> images_, sidecars_, aov_files_;
};

}  // namespace

void run_flipbook(const RenderJob& job, const Scene& scene, const JobContext& context) {
    const Stopwatch clock;
    WatchdogScope setup_watchdog(context);
    FlipbookPlan plan = plan_flipbook(job, scene);
    if (job.is_dry_run) return context.report(MessageKind::summary, "Would render " + counted(plan.cells(), "cell"));
    PixelFormats formats{.srgb8 = true};  // the edge clipping check reads 8-bit pixels
    std::vector<std::string> names;
    for (const Destination& image : plan.images) {
        formats = formats | image.format().make_config(plan.sheet).buffers;
        names.insert(names.end(), {image.text(), sidecar_path(image).string()});
    }
    for (const FlipbookPlan::AovFile& aov : plan.aovs) names.push_back(aov.path);

    require_enough_memory(scene, scene.duration, Workload::render, available_memory(), plan.images);
    RenderSession session(job, scene, formats, clock, context);
    plan.sheet.renderer = session.device();
    SheetFiles files(plan, scene, context.cancel);
    EdgeClippingCheck edges(empty_cell(plan, session.renderer()), plan.sheet.alpha);
    Frame frame;
    const auto time_of = [&](int64_t cell) { return plan.time_of(cell); };
    const auto draw_aovs = [&](int64_t cell, const Simulation& simulation, double time, double speed) {
        files.draw_aovs(simulation, cell, time, speed);
    };
    const auto add = [&](int64_t cell) {
        session.renderer().read(frame);
        edges.add_cell(frame.srgb8);
        files.add(frame, cell);
    };
    setup_watchdog.end();
    session.draw({{0, plan.cells() - 1}}, {time_of, draw_aovs, add, [&] { files.finish_early(); }});
    if (context.cancel.is_cancelled()) files.finish_early();

    const Stopwatch writing;
    files.finish();
    for (const std::string& warning : {edges.warning(), files.motion_warning()}) {
        if (!warning.empty()) context.report(MessageKind::warning, warning);
    }
    session.report(names, fmt::format("{} of {}x{}", counted(plan.cells(), "cell"), plan.cell.width, plan.cell.height),
                   writing.seconds());
}

}  // namespace plume
