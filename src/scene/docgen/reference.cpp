#include "scene/docgen/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/embedded.h"
#include "scene/describe.h"
#include "scene/json/json_path.h"
#include "scene/scene.h"
#include "scene/write.h"

namespace plume {

std::span<const EmbeddedFile> reference_preface();

namespace {

/// The link anchor that GitHub derives from a heading.
std::string anchor_of(std::string_view heading) {
    std::string anchor;
    for (const char letter : heading) {
        if (letter == ' ') anchor += '-';
        if (letter == '_' || (letter >= 'a' && letter <= 'z')) anchor += letter;
    }
    return anchor;
}

std::string default_cell(const Field& field) {
    if (field.presence == Presence::required) return "required";
    const std::string text = to_json_text(field.slot);
    const bool has_own_table = std::holds_alternative<ObjectSlot>(field.slot.kind);
    return has_own_table || text == "null" || text == "\"\"" || text == "[]" ? "" : fmt::format("`{}`", text);
}

std::string markdown_table(const std::vector<std::string>& rows) {
    if (rows.empty()) return "";
    std::string text = "\n| Field | Takes | Default | Meaning |\n|---|---|---|---|\n";
    for (const std::string& row : rows) text += row;
    return text;
}

/// The Markdown page: a section for each object, in order of first mention. An identical object links to the first.
class ReferencePage {
public:
    /// Returns the heading of the object's section.
    std::string add_section(const ObjectSlot& object, const std::string& path) {
        const size_t section_index = sections_.size();
        sections_.emplace_back();
        const std::string body = body_of(object, path);
        const auto [existing, is_new] = headings_.emplace(body, path);
        if (is_new)
            sections_[section_index] = fmt::format("\n## {}\n{}", path.empty() ? "The scene" : "`" + path + "`", body);
        return existing->second;
    }

    std::string text() const {
        std::string text(reference_preface().front().contents);
        for (const std::string& section : sections_) text += section;
        return text;
    }

private:
    struct TypeSection {
        std::string_view name;
        std::string_view about;
        std::vector<std::string> rows;
    };

    std::string body_of(const ObjectSlot& object, const std::string& path) {
        const Fields current_fields = object.fields();
        if (type_choice(current_fields) == nullptr) return markdown_table(rows_of(current_fields, path));

        const std::string type_row =
            fmt::format("| `type` | {} | {} | Picks the further fields below. |\n",
                        describe(current_fields.front().slot), default_cell(current_fields.front()));
        std::vector<TypeSection> types;
        for_each_type(object, [&](std::string_view name, const Fields& fields) {
            types.push_back({name, fields.front().description, rows_of(std::span(fields).subspan(1), path)});
        });
        std::vector<std::string> shared = take_shared_rows(types);
        shared.insert(shared.begin(), type_row);
        std::string body = markdown_table(shared);
        for (const TypeSection& type : types)
            body += fmt::format("\n### Type `{}`\n\n{}\n{}", type.name, type.about, markdown_table(type.rows));
        return body;
    }

    /// Removes the table rows that every type has, and returns them.
    static std::vector<std::string> take_shared_rows(std::vector<TypeSection>& types) {
        std::vector<std::string> shared;
        for (const std::string& row : std::vector(types.front().rows)) {
            const auto has_row = [&](const TypeSection& type) {
                return std::ranges::find(type.rows, row) != type.rows.end();
            };
            if (!std::ranges::all_of(types, has_row)) continue;
            shared.push_back(row);
            for (TypeSection& type : types) std::erase(type.rows, row);
        }
        return shared;
    }

    std::vector<std::string> rows_of(std::span<const Field> fields, const std::string& path) {
        std::vector<std::string> rows;
        for (const Field& field : fields) {
            // Read the default first: visiting a slot's forms changes its value.
            const std::string default_text = default_cell(field);
            const std::string accepted_values = accepted_values_cell(field.slot, join_path(path, field.name));
            rows.push_back(
                fmt::format("| `{}` | {} | {} | {} |\n", field.name, accepted_values, default_text, field.description));
        }
        return rows;
    }

    std::string accepted_values_cell(const Slot& slot, const std::string& path) {
        if (const auto* object = std::get_if<ObjectSlot>(&slot.kind)) {
            return fmt::format("[an object](#{})", anchor_of(add_section(*object, path)));
        }
        const bool is_list = std::holds_alternative<ListSlot>(slot.kind);
        std::vector<std::string> forms;
        for_each_nested_slot(slot, [&](const Slot& inner) {
            forms.push_back(accepted_values_cell(inner, is_list ? path + "[]" : path));
        });
        if (forms.empty()) return describe(slot);
        return fmt::format("{}{}", is_list ? describe(slot) + ": " : "", fmt::join(forms, "; or "));
    }

    std::vector<std::string> sections_;
    std::map<std::string, std::string> headings_;  ///< Keyed by the section's body, to find duplicates.
};

}  // namespace

std::string scene_reference() {
    Scene scene;
    ReferencePage page;
    page.add_section(std::get<ObjectSlot>(slot(scene).kind), "");
    return page.text();
}

}  // namespace plume
