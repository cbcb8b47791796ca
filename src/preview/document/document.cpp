#include "preview/document/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/errors.h"
#include "core/strings.h"
#include "job/analysis/analyzed_load.h"
#include "media/output/atomic_file.h"
#include "scene/rewrite.h"
#include "scene/text.h"

namespace plume::preview {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_undo_steps = 500;

/// Throws InputError.
std::string read_scene_bytes(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) throw InputError(fmt::format("{}: the file is gone", file.string()));
    return find_scene(file.string()).bytes;
}

/// Encodes `text` with the line endings and the byte order mark of `original`.
std::string encode_like(std::string_view original, std::string_view text) {
    const bool has_crlf = original.find("\r\n") != std::string_view::npos;
    std::string bytes(original.starts_with(byte_order_mark) ? byte_order_mark : "");
    for (const char byte : text) {
        if (byte == '\n' && has_crlf) bytes += '\r';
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
    LoadedScene initial = load_and_analyze(source, options);
    saved_text_ = *decode_text(source.bytes);
    set_current({saved_text_, options.overrides},
                {std::make_shared<const Scene>(std::move(initial.scene)),
                 std::make_shared<const Scene>(std::move(initial.authored)), initial.warnings});
    watch_files();
}

Document::LoadResult Document::load(const Revision& revision) {
    LoadedScene loaded =
        load_and_analyze({name_, revision.text, file_}, {.overrides = revision.overrides, .assets = &assets_});
    return {std::make_shared<const Scene>(std::move(loaded.scene)),
            std::make_shared<const Scene>(std::move(loaded.authored)), std::move(loaded.warnings), assets_version_};
}

void Document::set_current(Revision revision, LoadResult loaded) {
    revision_ = std::move(revision);
    loaded_ = std::move(loaded);
    draft_ = *loaded_.authored;
    edit_error_.clear();
}

void Document::push_undo(Revision revision) {
    undo_stack_.push_back(std::move(revision));
    if (undo_stack_.size() > max_undo_steps) undo_stack_.pop_front();
    redo_stack_.clear();
}

void Document::watch_files() {
    std::vector<fs::path> files = assets_.files();
    if (!file_.empty()) files.push_back(file_);
    watcher_.watch(files);
}

/// Whether applying the override to that scene would change it.
bool Document::is_changed_by(const Override& scene_override, const std::string& scene_text) {
    try {
        return expanded_json_of(*load({scene_text, {scene_override}}).authored) != scene_text;
    } catch (const InputError&) {  // its path no longer exists
        return true;
    }
}

/// Splices the draft into the text. An override of an edited field would undo the edit, so it is dropped; the others
/// are kept, and stay out of the text.
std::pair<Document::Revision, Document::LoadResult> Document::write_draft(const EditStart& edit_start) {
    const std::string draft_text = expanded_json_of(draft_);
    Revision revision{rewrite_scene_text(edit_start.revision.text, edit_start.full_text, draft_text, assets_),
                      edit_start.overrides};
    try {
        LoadResult loaded = load(revision);
        if (std::ranges::all_of(revision.overrides, &Override::is_parameter) ||
            expanded_json_of(*loaded.authored) == draft_text)
            return {revision, loaded};
    } catch (const InputError&) {
        // If the error is in the draft itself, the final load below reports it.
        if (revision.overrides.empty()) throw;
    }
    revision.text = edit_start.revision.text;
    std::erase_if(revision.overrides,
                  [&](const Override& scene_override) { return is_changed_by(scene_override, draft_text); });
    revision.text = rewrite_scene_text(revision.text, expanded_json_of(*load(revision).authored), draft_text, assets_);
    return {revision, load(revision)};
}

/// A `--with` would hide the parameter's new default. The draft is loaded again without it: values that were computed
/// from it would otherwise count as edits, and replace their expressions.
void Document::drop_parameter_override(const std::string& name) {
    EditStart& edit_start = open_edit();
    const auto sets_it = [&](const Override& change) { return change.is_parameter && change.path == name; };
    if (std::erase_if(edit_start.overrides, sets_it) == 0) return;
    try {
        draft_ = *load({edit_start.revision.text, edit_start.overrides}).authored;
        edit_start.full_text = expanded_json_of(draft_);
    } catch (const InputError& error) {  // the old default is invalid; `apply_draft` checks the new one
        edit_error_ = error.what();
    }
}

void Document::set_control(std::optional<size_t> effect, const std::string& name, const std::string& value) {
    using Json = nlohmann::ordered_json;
    if (!effect) drop_parameter_override(name);
    std::string& text = (effect ? draft_.effects[*effect].with : draft_.parameters).text;
    Json object = Json::parse(text, nullptr, false);
    if (!object.is_object()) object = Json::object();
    const Json parsed = Json::parse(value, nullptr, false);
    (effect ? object[name] : object[name]["default"]) = parsed.is_discarded() ? Json(value) : parsed;
    text = object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Document::EditStart& Document::open_edit() {
    if (!edit_start_) edit_start_ = {revision_, expanded_json_of(*loaded_.authored), revision_.overrides};
    return *edit_start_;
}

void Document::apply_draft() {
    const EditStart& edit_start = open_edit();
    try {
        std::tie(revision_, loaded_) = write_draft(edit_start);
        edit_error_.clear();
    } catch (const InputError& error) {
        edit_error_ = error.what();
    }
    watch_files();
}

void Document::end_edit() {
    if (!edit_start_) return;
    if (edit_start_->revision.text != revision_.text ||
        edit_start_->revision.overrides.size() != revision_.overrides.size()) {
        push_undo(std::move(edit_start_->revision));
    }
    edit_start_.reset();
    if (edit_error_.empty()) draft_ = *loaded_.authored;
}

void Document::step_history(std::deque<Revision>& from, std::deque<Revision>& to) {
    if (from.empty()) return;
    try {
        LoadResult loaded = load(from.back());
        to.push_back(revision_);
        set_current(std::move(from.back()), std::move(loaded));
        from.pop_back();
    } catch (const InputError& error) {  // an asset that it names has since been deleted
        edit_error_ = error.what();
    }
    watch_files();
}

void Document::undo() {
    end_edit();
    if (edit_error_.empty()) return step_history(undo_stack_, redo_stack_);
    set_current(revision_, loaded_);
}

void Document::redo() {
    end_edit();
    step_history(redo_stack_, undo_stack_);
}

bool Document::poll() {
    if (edit_start_) return false;
    const std::vector<fs::path> changed = watcher_.poll();
    if (changed.empty()) return false;
    const bool has_new_assets = std::ranges::any_of(changed, [&](const fs::path& file) { return file != file_; });
    if (has_new_assets) {
        assets_ = AssetCache(file_.parent_path());
        ++assets_version_;
    }
    disk_error_.clear();
    has_conflict_ = false;
    bool has_reloaded = false;
    try {
        if (!file_.empty() && read_scene_bytes(file_) != saved_bytes_) {
            if (!is_modified()) return reload();
            has_conflict_ = true;
        }
        if (loaded_.assets_version != assets_version_) {
            loaded_ = load(revision_);
            has_reloaded = true;
        }
    } catch (const InputError& error) {
        disk_error_ = error.what();
    }
    if (has_new_assets && !edit_error_.empty()) {  // the draft's error may have been this missing asset
        apply_draft();
        end_edit();
    }
    watch_files();
    return has_reloaded;
}

bool Document::reload() {
    end_edit();
    try {
        std::string bytes = read_scene_bytes(file_);
        Revision revision{decode_text(bytes).value_or(bytes), revision_.overrides};
        LoadResult loaded = load(revision);
        push_undo(revision_);
        set_current(std::move(revision), std::move(loaded));
        saved_bytes_ = std::move(bytes);
        saved_text_ = revision_.text;
        disk_error_.clear();
        has_conflict_ = false;
    } catch (const InputError& error) {
        disk_error_ = error.what();
    }
    watch_files();
    return disk_error_.empty();
}

bool Document::would_overwrite() const {
    std::error_code ignored;
    try {
        return fs::exists(file_, ignored) && read_scene_bytes(file_) != saved_bytes_;
    } catch (const InputError&) {
        return true;
    }
}

/// Whether the text, if it were saved there, would name the files that it names now.
bool Document::finds_its_files_from(const fs::path& file) {
    const auto files_read_from = [this](const fs::path& scene_file) {
        std::set<fs::path> files;
        for (const auto& sources :
             load_and_analyze({name_, revision_.text, scene_file}, {.overrides = revision_.overrides}).asset_sources) {
            for (const fs::path& source : sources) files.insert(resolve_path(source));
        }
        return files;
    };
    try {
        return files_read_from(file) == files_read_from(file_);
    } catch (const InputError&) {
        return false;
    }
}

void Document::save_as(const fs::path& file) {
    end_edit();
    if (!edit_error_.empty()) throw InputError("the edit has an error; fix it or undo it, and then save");
    std::error_code ignored;
    const bool changes_folder =
        resolve_path(file).parent_path() != resolve_path(file_.empty() ? "x" : file_).parent_path();
    if (changes_folder && !finds_its_files_from(file)) {
        throw InputError("the scene names files from the current folder; save it there, so that they are found");
    }

    const std::string bytes = encode_like(saved_bytes_, revision_.text);
    AtomicFile pending(file);
    pending.write(bytes);
    if (fs::is_regular_file(file, ignored)) {
        fs::permissions(pending.working_path(), fs::status(file, ignored).permissions(), ignored);
    }
    pending.commit();

    if (changes_folder) assets_ = AssetCache(file.parent_path());
    if (file != file_) name_ = file.string();
    file_ = file;
    saved_bytes_ = bytes;
    saved_text_ = revision_.text;
    disk_error_.clear();
    has_conflict_ = false;
    watch_files();
}

}  // namespace plume::preview
