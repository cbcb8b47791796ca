#include "preview/studio.h"

#include <fmt/core.h>

namespace plume::preview {
namespace {

constexpr double seconds_between_polls = 0.09;

/// In seconds: long enough to read the message.
double seconds_to_show(const std::string& line) {
    return 1.5 + 0.03 * static_cast<double>(line.size());
}

}  // namespace

Studio::Studio(Document first, std::function<void()> wake)
    : document(std::move(first)), render_path(document.name() + ".mp4"), engine_(std::move(wake)) {
    mutes.fit(document.draft());
    order_.scene = document.scene();
}

void Studio::listen() {
    if (std::optional<News> news = engine_.take_news()) {
        status_ = std::move(news->status);
        if (news->picture) picture_ = std::move(news->picture);
        if (!news->notice.empty()) say(std::move(news->notice));
    }
    if (since_said_.seconds() > seconds_to_show(said_)) said_.clear();
    if (since_poll_.seconds() < seconds_between_polls) return;
    since_poll_.lap();
    if (render) render->poll();
    if (!document.poll()) return;
    replay();
    say("Reloaded");
}

void Studio::instruct(Size picture_size, bool is_adjusting) {
    mutes.fit(document.draft());
    if (base_ != document.scene() || base_tweaks_ != tweaks || base_mutes_ != mutes) {
        std::tie(base_, base_tweaks_, base_mutes_) = std::tie(document.scene(), tweaks, mutes);
        order_.scene = std::make_shared<const Scene>(tweaked(*base_, tweaks, mutes));
    }
    order_.assets_edition = document.assets_edition();
    order_.view = viewpoint;
    order_.size = picture_size;
    order_.shows_snow = !tweaks.hides_snow;
    order_.windswept_emitter = overlays.wind ? windswept_emitter() : std::nullopt;
    order_.is_playing = is_playing;
    order_.repeats = repeats;
    order_.is_adjusting = is_adjusting;
    order_.name = document.name();
    if (order_ == sent_) return;
    ++order_.number;
    engine_.order(sent_ = order_);
}

int64_t Studio::frame() const {
    if (status_.seek_number == order_.seek_number) return status_.frame + order_.steps - status_.steps;
    return order_.seek_frame.value_or(status_.frame) + order_.steps;
}

bool Studio::shows_alpha() const {
    const Output& output = document.scene()->output;
    return output.transparent && output.alpha != Alpha::premultiplied;
}

std::optional<size_t> Studio::windswept_emitter() const {
    const size_t count = document.scene()->emitters.size();
    if (count == 0) return {};
    return std::min(opened.at("emitters").value_or(0), count - 1);
}

std::string Studio::title() const {
    const bool has_mistake = !document.disk_error().empty() || !document.edit_error().empty() || !status_.error.empty();
    return fmt::format("{}{} - Plume{}{}{}", document.name(), document.is_modified() ? "*" : "",
                       is_playing ? "" : (is_exact() ? " (paused)" : " (refining)"), is_live() ? " (live)" : "",
                       has_mistake ? " (error)" : "");
}

void Studio::say(std::string line) {
    said_ = std::move(line);
    since_said_.lap();
}

void Studio::replay() {
    // During playback, only the player thread knows the current frame.
    const bool is_known = !is_playing || (status_.seek_number != order_.seek_number && order_.seek_frame);
    order_.seek_frame = is_known ? std::optional(frame()) : std::nullopt;
    order_.steps = order_.snow_clearings = 0;
    ++order_.seek_number;
}

void Studio::seek(int64_t frame) {
    if (tweaks.any()) say("Back to the scene as it renders");
    tweaks = {};
    replay();
    order_.seek_frame = std::max<int64_t>(frame, 0);
}

void Studio::step(int frames) {
    is_playing = false;
    if (frames < 0) return seek(frame() + frames);
    order_.steps += frames;
}

Viewpoint& Studio::grab_view() {
    return viewpoint ? *viewpoint : viewpoint.emplace(document.scene()->camera, time());
}

void Studio::reset_view_and_snow() {
    viewpoint.reset();
    const bool has_snow = document.scene()->snow.has_value();
    if (has_snow) ++order_.snow_clearings;
    say(has_snow ? "Camera reset, snow cleared" : "Camera reset");
}

void Studio::use_view_as_camera() {
    if (!viewpoint) return say("This is the scene's camera already; drag the image to move it");
    document.draft().camera = viewpoint->camera(document.draft().camera);
    document.apply_draft();
    document.finish_edit();
    viewpoint.reset();
    say("This view is now the scene's camera");
}

void Studio::take_screenshot() {
    ++order_.screenshots;
    say("Drawing the screenshot");
}

void Studio::undo() {
    say(document.can_undo() ? "Undone" : "Nothing to undo");
    document.undo();
}

void Studio::redo() {
    say(document.can_redo() ? "Redone" : "Nothing to redo");
    document.redo();
}

void Studio::reload() {
    if (!document.reload()) return;
    replay();
    say("Reloaded; undo brings your edits back");
}

void Studio::write_to(const std::filesystem::path& file) {
    try {
        document.save_as(file);
        say("Saved " + file.string());
        is_done = quits_after_save_;
    } catch (const std::runtime_error& error) {
        say(fmt::format("Not saved: {}", error.what()));
    }
    dismiss_question();
}

void Studio::save() {
    if (document.file().empty()) return ask_for_name();
    save_path = document.file().string();
    if (!document.would_overwrite()) return write_to(save_path);
    question = Question::overwrite;
}

void Studio::ask_for_name() {
    save_path = document.file().empty() ? document.name() + ".json" : document.file().string();
    question = Question::file_name;
}

void Studio::save_as_named() {
    if (save_path.empty()) return;
    std::error_code ignored;
    if (!std::filesystem::exists(save_path, ignored)) return write_to(save_path);
    if (save_path == document.file()) return save();
    question = Question::overwrite;
}

void Studio::ask_to_render() {
    if (is_rendering()) return say("A render is running already");
    question = Question::render;
}

void Studio::quit() {
    if (document.is_modified() || is_rendering()) {
        question = Question::quit;
    } else {
        is_done = true;
    }
}

void Studio::save_and_quit() {
    quits_after_save_ = true;
    save();
}

void Studio::dismiss_question() {
    question = Question::none;
    quits_after_save_ = false;
}

void Studio::start_render() {
    if (render_path.empty()) return;
    dismiss_question();
    if (!document.edit_error().empty()) return say("Not rendered: the edit has an error; fix it or undo it");
    try {
        render = std::make_unique<RenderProcess>("/proc/self/exe", document, render_path);
        is_playing = false;  // Leaves the cores to the render.
    } catch (const std::runtime_error& error) {
        say(fmt::format("Not rendered: {}", error.what()));
    }
}

}  // namespace plume::preview
