#pragma once

#include <deque>

#include "preview/document/file_watcher.h"
#include "scene/asset_cache.h"
#include "scene/load.h"

namespace plume::preview {

/// A scene being edited, with its undo history and its file.
///
/// The JSON text is the source of truth. An edit to the draft is spliced into it at once, and the scene that plays is
/// loaded from the result, so it is validated like any file and is exactly what a save will write.
class Document {
public:
    /// Throws InputError.
    Document(SceneSource source, LoadOptions options);

    /// The last scene that loaded without errors.
    const std::shared_ptr<const Scene>& scene() const { return loaded_.scene; }
    /// The same as its file has it.
    const Scene& authored() const { return *loaded_.authored; }
    /// Incremented when the scene's images and meshes are reloaded.
    int assets_version() const { return loaded_.assets_version; }
    const std::string& text() const { return revision_.text; }
    /// The command line's overrides, except those whose field has been edited since.
    const std::vector<Override>& overrides() const { return revision_.overrides; }
    AssetCache& assets() { return assets_; }
    /// Empty for a bundled scene that was never saved.
    const std::filesystem::path& file() const { return file_; }
    std::string name() const { return std::filesystem::path(name_).stem().string(); }

    /// The working copy that the inspector changes. Call `apply_draft` afterwards.
    Scene& draft() { return draft_; }
    /// Sets a parameter's default in the draft, or with an `effect` the value that it is given there. `value` is JSON.
    void set_control(std::optional<size_t> effect, const std::string& name, const std::string& value);
    /// Everything applied before the next `end_edit`, such as a whole drag, is one undo step.
    void apply_draft();
    /// Opens that step before anything is applied. While it is open, `poll` reloads nothing.
    void begin_edit() { open_edit(); }
    void end_edit();
    bool is_editing() const { return edit_start_.has_value(); }

    bool can_undo() const { return !undo_stack_.empty() || !edit_error_.empty(); }
    bool can_redo() const { return !redo_stack_.empty(); }
    void undo();
    void redo();

    /// The diagnostics for the draft and for the files on disk, as whole lines. Empty if there are no errors.
    const std::string& edit_error() const { return edit_error_; }
    const std::string& disk_error() const { return disk_error_; }
    const std::vector<std::string>& warnings() const { return loaded_.warnings; }

    bool is_modified() const { return revision_.text != saved_text_ || !edit_error_.empty(); }
    /// Whether the file changed on disk while there were unsaved edits, and so was not reloaded.
    bool has_conflict() const { return has_conflict_; }
    /// Reloads what has changed on disk, and returns whether it did. Call it a few times a second.
    bool poll();
    /// Replaces any unsaved edits with the file's contents, as one undo step. Returns whether the file loaded.
    bool reload();

    /// Whether a save would overwrite file contents that this document has not loaded.
    bool would_overwrite() const;
    /// Both throw InputError if the draft has an error, and MachineError if the file cannot be written.
    void save() { save_as(file_); }
    void save_as(const std::filesystem::path& file);

private:
    /// One entry of the undo history.
    struct Revision {
        std::string text;
        std::vector<Override> overrides;
    };
    struct LoadResult {
        std::shared_ptr<const Scene> scene;
        std::shared_ptr<const Scene> authored;  ///< What the draft is a copy of.
        std::vector<std::string> warnings;
        int assets_version = 0;
    };
    /// The state before the edit in progress.
    struct EditStart {
        Revision revision;
        std::string full_text;            ///< The expanded JSON that the draft is compared with.
        std::vector<Override> overrides;  ///< The revision's, without the `--with` of any control edited since.
    };

    LoadResult load(const Revision& revision);
    bool is_changed_by(const Override& scene_override, const std::string& scene_text);
    std::pair<Revision, LoadResult> write_draft(const EditStart& edit_start);
    EditStart& open_edit();
    void drop_parameter_override(const std::string& name);
    void set_current(Revision revision, LoadResult loaded);
    void push_undo(Revision revision);
    void step_history(std::deque<Revision>& from, std::deque<Revision>& to);
    void watch_files();
    bool finds_its_files_from(const std::filesystem::path& file);

    std::string name_;
    std::filesystem::path file_;
    AssetCache assets_;
    int assets_version_ = 0;
    FileWatcher watcher_;

    Revision revision_;
    LoadResult loaded_;
    Scene draft_;
    std::optional<EditStart> edit_start_;
    std::deque<Revision> undo_stack_;
    std::deque<Revision> redo_stack_;

    std::string saved_bytes_;  ///< The file's bytes when it was last loaded or saved.
    std::string saved_text_;
    std::string edit_error_;
    std::string disk_error_;
    bool has_conflict_ = false;
};

}  // namespace plume::preview
