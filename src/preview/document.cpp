#include "preview/document.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "media/pending_file.h"
#include "scene/rewrite.h"
#include "scene/text.h"

namespace plume::preview {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_undo_steps = 500;

/// Throws InputError.
std::string bytes_of(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) throw InputError(fmt::format("{}: the file is gone", file.string()));
    return find_scene(file.string()).bytes;
}

/// Encodes `text` with the line endings and the byte order mark of `original`.
std::string encoded_like(std::string_view original, std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    const bool has_returns = original.find("\r\n") != std::string_view::npos;
    std::string bytes(original.starts_with(byte_order_mark) ? byte_order_mark : "");
    for (const char byte : text) {
        if (byte == '\n' && has_returns) bytes += '\r';
        bytes += byte;
    }
    return bytes;
}

}  // namespace

Document::Document(SceneSource source, LoadOptions options)
    : name_(source.name), assets_(source.file.parent_path()), saved_bytes_(source.bytes) {
    std::error_code ignored;
    if (fs::is_regular_file(source.file, ignored)) file_ = source.file;  // a pipe can be neither watched nor saved
    watch_files();
    options.assets = &assets_;
    LoadedScene first = load_scene(source, options);
    saved_text_ = *decode_text(source.bytes);
    adopt({saved_text_, options.overrides}, {std::make_shared<const Scene>(std::move(first.scene)), first.warnings});
    watch_files();
}

Document::Loaded Document::load(const Version& version) {
    LoadedScene loaded = load_scene({name_, version.text, file_}, {.overrides = version.overrides, .assets = &assets_});
    return {std::make_shared<const Scene>(std::move(loaded.scene)), std::move(loaded.warnings), assets_edition_};
}

void Document::adopt(Version version, Loaded loaded) {
    version_ = std::move(version);
    loaded_ = std::move(loaded);
    draft_ = *loaded_.scene;
    edit_error_.clear();
}

void Document::remember(Version version) {
    past_.push_back(std::move(version));
    if (past_.size() > most_undo_steps) past_.pop_front();
    future_.clear();
}

void Document::watch_files() {
    std::vector<fs::path> files = assets_.files();
    if (!file_.empty()) files.push_back(file_);
    watch_.watch(files);
}

/// Whether applying the override to that scene would change it.
bool Document::is_masked_by(const Override& change, const std::string& scene_text) {
    try {
        return full_text(*load({scene_text, {change}}).scene) != scene_text;
    } catch (const InputError&) {  // its path no longer exists
        return true;
    }
}

/// Splices the draft into the text. An override of an edited field would undo the edit, so it is dropped; the others
/// are kept, and stay out of the text.
std::pair<Document::Version, Document::Loaded> Document::edited(const Start& start) {
    const std::string wanted = full_text(draft_);
    Version version{rewrite(start.version.text, start.full_text, wanted, assets_), start.version.overrides};
    try {
        Loaded loaded = load(version);
        if (version.overrides.empty() || full_text(*loaded.scene) == wanted) return {version, loaded};
    } catch (const InputError&) {
        // If the error is in the draft itself, the final load below reports it.
        if (version.overrides.empty()) throw;
    }
    version.text = start.version.text;
    std::erase_if(version.overrides, [&](const Override& change) { return is_masked_by(change, wanted); });
    version.text = rewrite(version.text, full_text(*load(version).scene), wanted, assets_);
    return {version, load(version)};
}

void Document::apply_draft() {
    if (!start_) start_ = {version_, full_text(*loaded_.scene)};
    try {
        std::tie(version_, loaded_) = edited(*start_);
        edit_error_.clear();
    } catch (const InputError& error) {
        edit_error_ = error.what();
    }
    watch_files();
}

void Document::finish_edit() {
    if (!start_) return;
    if (start_->version.text != version_.text || start_->version.overrides.size() != version_.overrides.size()) {
        remember(std::move(start_->version));
    }
    start_.reset();
    if (edit_error_.empty()) draft_ = *loaded_.scene;
}

void Document::travel(std::deque<Version>& from, std::deque<Version>& to) {
    if (from.empty()) return;
    try {
        Loaded loaded = load(from.back());
        to.push_back(version_);
        adopt(std::move(from.back()), std::move(loaded));
        from.pop_back();
    } catch (const InputError& error) {  // an asset that it names has since been deleted
        edit_error_ = error.what();
    }
    watch_files();
}

void Document::undo() {
    finish_edit();
    if (edit_error_.empty()) return travel(past_, future_);
    adopt(version_, loaded_);
}

void Document::redo() {
    finish_edit();
    travel(future_, past_);
}

bool Document::poll() {
    if (start_) return false;
    const std::vector<fs::path> changed = watch_.poll();
    if (changed.empty()) return false;
    const bool has_new_assets = std::ranges::any_of(changed, [&](const fs::path& file) { return file != file_; });
    if (has_new_assets) {
        assets_ = Assets(file_.parent_path());
        ++assets_edition_;
    }
    disk_error_.clear();
    is_in_conflict_ = false;
    bool has_reloaded = false;
    try {
        if (!file_.empty() && bytes_of(file_) != saved_bytes_) {
            if (!is_modified()) return reload();
            is_in_conflict_ = true;
        }
        if (loaded_.assets_edition != assets_edition_) {
            loaded_ = load(version_);
            has_reloaded = true;
        }
    } catch (const InputError& error) {
        disk_error_ = error.what();
    }
    if (has_new_assets && !edit_error_.empty()) {  // the draft's error may have been this missing asset
        apply_draft();
        finish_edit();
    }
    watch_files();
    return has_reloaded;
}

bool Document::reload() {
    finish_edit();
    try {
        std::string bytes = bytes_of(file_);
        Version version{decode_text(bytes).value_or(bytes), version_.overrides};
        Loaded loaded = load(version);
        remember(version_);
        adopt(std::move(version), std::move(loaded));
        saved_bytes_ = std::move(bytes);
        saved_text_ = version_.text;
        disk_error_.clear();
        is_in_conflict_ = false;
    } catch (const InputError& error) {
        disk_error_ = error.what();
    }
    watch_files();
    return disk_error_.empty();
}

bool Document::would_overwrite() const {
    std::error_code ignored;
    try {
        return fs::exists(file_, ignored) && bytes_of(file_) != saved_bytes_;
    } catch (const InputError&) {
        return true;
    }
}

void Document::save_as(const fs::path& file) {
    finish_edit();
    if (!edit_error_.empty()) throw InputError("the edit has an error; fix it or undo it, and then save");
    std::error_code ignored;
    const bool changes_folder = resolved(file).parent_path() != resolved(file_.empty() ? "x" : file_).parent_path();
    if (changes_folder && !assets_.files().empty()) {
        throw InputError("the scene names files from the current folder; save it there, so that they are found");
    }

    const std::string bytes = encoded_like(saved_bytes_, version_.text);
    PendingFile pending(file);
    pending.write(bytes);
    if (fs::is_regular_file(file, ignored)) {
        fs::permissions(pending.working_path(), fs::status(file, ignored).permissions(), ignored);
    }
    pending.commit();

    if (changes_folder) assets_ = Assets(file.parent_path());
    if (file != file_) name_ = file.string();
    file_ = file;
    saved_bytes_ = bytes;
    saved_text_ = version_.text;
    disk_error_.clear();
    is_in_conflict_ = false;
    watch_files();
}

}  // namespace plume::preview
