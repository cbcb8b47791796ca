#pragma once

/// What the keys, the buttons and the mouse do to the selection.

#include "preview/editor/editor_state.h"

namespace plume::preview {

/// Keys the selection's position at the playhead, and its rotation too if that is keyed or is being turned. With the
/// camera or nothing selected it keys the camera, at the free view if there is one.
void key_selection(EditorState& editor);

/// The settings whose keys the timeline shows: the selection's, or else the camera's. They are the draft's.
Slot keyed_settings(EditorState& editor);

/// If the selection is itself the last duplicate, the new copy is offset from it as it is from its original.
void duplicate_selection(EditorState& editor);
/// The keys that were last clicked, or else the object.
void delete_selection(EditorState& editor);
void remove_object(EditorState& editor);

/// Without a selection, everything.
void frame_selection(EditorState& editor);

/// The selection's handles. None while the draft has an error.
std::vector<Handle> selection_handles(EditorState& editor, Tool tool, const ScreenProjection& projection,
                                      double pixels);

/// A drag of one of those handles. It is one undo step, and is always applied to the scene as it was at the start.
class ObjectDrag {
public:
    ObjectDrag(EditorState& editor, ObjectId id, HandleDrag drag);

    void update(Vec2 pixel, HandleDrag::Modifiers modifiers);
    void finish();
    void cancel();

    const Handle& handle() const { return drag_.handle(); }
    /// What it has done so far, in words. Empty before the first `update`.
    std::string readout() const;
    /// In metres, while a move snaps.
    std::optional<double> grid_step() const;

private:
    EditorState& editor_;
    ObjectId id_;
    HandleDrag drag_;
    Scene draft_;
    std::shared_ptr<const Scene> loaded_;
    int64_t frame_;  ///< At the press. Playback goes on until the mouse moves.
    double time_;    ///< The scene's, at that frame.
    std::optional<Manipulation> manipulation_;
    bool snaps_ = false;
};

}  // namespace plume::preview
