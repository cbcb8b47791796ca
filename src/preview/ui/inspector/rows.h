#pragma once

/// The layout of an inspector row: a label, a field in its own column, and space for one small button after it.

#include <string>
#include <string_view>
#include <vector>

#include "core/fields/fields.h"
#include "preview/ui/widgets/icons.h"
#include "preview/ui/widgets/theme.h"

namespace plume::preview {

/// A row's label, with the contents of its tooltip.
struct RowLabel {
    /// A small button beside the label.
    struct Action {
        Icon icon;
        std::string_view help;
        bool* is_pressed;
        ImU32 color = palette::faint;
    };

    std::string label;
    std::string_view description;
    std::string path;  ///< As `--set` takes it.
    std::optional<Limits> limits;
    std::vector<Action> actions;
};

/// Draws the label, and leaves the cursor where the field goes.
void begin_row(const RowLabel& row);
/// The same for a row that expands to show more rows. Returns whether it is expanded.
bool begin_collapsible_row(const RowLabel& row, bool starts_open = false);
/// Expands or collapses the row with the current Dear ImGui ID.
void set_row_expanded(bool is_open);
/// The width from the cursor to the end of the field column.
float field_width();
/// Moves the cursor to the row's trailing button.
void go_to_row_end();
/// Fills the field column with faint, read-only text.
void hint_text(std::string_view text);

/// Indents the rows drawn during its lifetime, beside a vertical line that groups them.
class ScopedIndent {
public:
    ScopedIndent();
    ~ScopedIndent();
    ScopedIndent(const ScopedIndent&) = delete;
    ScopedIndent& operator=(const ScopedIndent&) = delete;

private:
    ImVec2 top_;
};

}  // namespace plume::preview
