#include "scene/json/splice.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/json/tokens.h"
#include "scene/text.h"
#include "scene/write.h"

namespace plume {
namespace {

constexpr size_t max_line_length = 120;
constexpr size_t no_offset = std::string_view::npos;
constexpr std::string_view whitespace = " \t\n";  // line ends were normalized on loading

std::string json_string(std::string text) {
    return to_json_text(slot(text));
}

std::string_view trim_end(std::string_view text) {
    return text.substr(0, text.find_last_not_of(whitespace) + 1);
}

std::string_view trim_start(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(whitespace), text.size()));
}

bool has_newline(std::string_view text) {
    return text.find('\n') != no_offset;
}

/// The whitespace, comments and punctuation around one item of an array or an object. In order:
/// `leading` `key` VALUE `before_comma` COMMA `line_comment`.
struct ItemTrivia {
    std::string_view leading;
    std::string_view key;  ///< With its colon.
    std::string_view before_comma;
    bool has_comma = false;
    std::string_view line_comment;  ///< A comment that ends the item's line.
};

struct ContainerTrivia {
    std::vector<ItemTrivia> items;
    std::string_view closing;  ///< What follows the last item, up to the closing bracket.
};

ContainerTrivia scan_trivia(std::string_view text, const JsonNode& parent) {
    const auto begin_of = [&](size_t index) {
        if (index == parent.children.size()) return parent.end_offset - 1;
        return (parent.kind == JsonNode::Kind::object ? parent.children[index].key_location
                                                      : parent.children[index].location)
            .offset;
    };
    ContainerTrivia trivia;
    std::string_view rest = text.substr(parent.location.offset + 1, begin_of(0) - parent.location.offset - 1);
    for (size_t index = 0; index < parent.children.size(); ++index) {
        const JsonNode& child = parent.children[index];
        ItemTrivia item{rest, text.substr(begin_of(index), child.location.offset - begin_of(index))};
        rest = text.substr(child.end_offset, begin_of(index + 1) - child.end_offset);
        if (const Tokens comma = tokenize(rest, 1); !comma.list.empty()) {
            item.has_comma = true;
            item.before_comma = rest.substr(0, static_cast<size_t>(comma.list[0].data() - rest.data()));
            rest.remove_prefix(item.before_comma.size() + 1);
        }
        const std::string_view line = rest.substr(0, rest.find('\n'));
        if (trim_start(line).starts_with("//")) item.line_comment = line;
        rest.remove_prefix(item.line_comment.size());
        trivia.items.push_back(item);
    }
    trivia.closing = rest;
    return trivia;
}

/// Rewrites one array or object item by item, reusing the original text wherever it can.
class Splicer {
public:
    Splicer(std::string_view text, const JsonNode& old) : text_(text), old_(old), trivia_(scan_trivia(text, old)) {}

    static std::string splice_node(std::string_view text, const JsonNode& old, const JsonNode& edited) {
        if (is_dirty(edited)) return serialize_node(edited);
        if (old.kind != JsonNode::Kind::array && old.kind != JsonNode::Kind::object) {
            return std::string(text.substr(old.location.offset, old.end_offset - old.location.offset));
        }
        return Splicer(text, old).write(edited);
    }

private:
    std::string write(const JsonNode& edited) {
        const bool has_trailing_comma = !trivia_.items.empty() && trivia_.items.back().has_comma;
        for (const JsonNode& child : edited.children) {
            const std::string_view comma = &child != &edited.children.back() || has_trailing_comma ? "," : "";
            if (child.location.offset == no_offset) {
                add_item(child, comma);
                continue;
            }
            while (old_.children[next_].location.offset != child.location.offset) drop_item();
            keep_item(child, comma);
        }
        while (next_ < old_.children.size()) drop_item();
        // Leave no blank line or trailing space where the last items were.
        if (has_newline(trivia_.closing) || trim_end(dropped_trivia_).empty())
            dropped_trivia_.resize(trim_end(dropped_trivia_).size());
        return fmt::format("{}{}{}{}{}", text_[old_.location.offset], output_, dropped_trivia_, trivia_.closing,
                           text_[old_.end_offset - 1]);
    }

    /// After dropped items, this one takes the first one's place if they share a line: dropping 1 from `[1, 2]` gives
    /// `[2]`. If it starts a line, it keeps its own indentation, and only their comments go before it.
    void keep_item(const JsonNode& child, std::string_view comma) {
        const ItemTrivia& item = trivia_.items[next_];
        if (has_newline(item.leading) || !has_dropped_) {
            output_ += trim_end(dropped_trivia_);
            output_ += item.leading.empty() && next_ == 0 && !output_.empty() ? " " : item.leading;
        } else {
            output_ += dropped_trivia_.empty() && !output_.empty() ? " " : dropped_trivia_;
            output_ += trim_start(item.leading);
        }
        dropped_trivia_.clear();
        has_dropped_ = false;
        output_ += fmt::format("{}{}{}{}{}", item.key, splice_node(text_, old_.children[next_++], child),
                               item.before_comma, comma, item.line_comment);
        ends_in_comment_ = !item.line_comment.empty();
    }

    /// Holds the item's comments and leading whitespace back for whatever is written next.
    void drop_item() {
        const ItemTrivia& item = trivia_.items[next_++];
        if (has_newline(item.leading)) dropped_trivia_.resize(trim_end(dropped_trivia_).size());
        dropped_trivia_ += has_dropped_ && !has_newline(item.leading) ? trim_start(item.leading) : item.leading;
        dropped_trivia_ += trim_start(item.before_comma);
        dropped_trivia_ += trim_start(item.line_comment);
        has_dropped_ = true;
    }

    void add_item(const JsonNode& child, std::string_view comma) {
        const std::string key = old_.kind == JsonNode::Kind::object ? json_string(child.key) + ": " : "";
        const std::string value = serialize_node(child);
        std::string leading = leading_for_new_item();
        // An object that would make a list's line too long starts another, under the first item.
        const size_t column = old_.location.offset - text_.rfind('\n', old_.location.offset);
        if (key.empty() && child.kind == JsonNode::Kind::object && leading == " " &&
            column + output_.size() + value.size() > max_line_length)
            leading = '\n' + std::string(column, ' ');
        output_ += fmt::format("{}{}{}{}", leading, key, value, comma);
        ends_in_comment_ = false;
    }

    /// A new line indented like the last item that starts one; otherwise at most a space.
    std::string leading_for_new_item() const {
        for (auto item = trivia_.items.rbegin(); item != trivia_.items.rend(); ++item) {
            if (!has_newline(item->leading)) continue;
            const std::string_view line = item->leading.substr(item->leading.rfind('\n'));
            return std::string(line.substr(0, line.find_first_not_of(whitespace)));
        }
        if (ends_in_comment_) return "\n  ";
        return output_.empty() && (trivia_.items.empty() || trivia_.items[0].leading.empty()) ? "" : " ";
    }

    std::string_view text_;
    const JsonNode& old_;
    ContainerTrivia trivia_;
    size_t next_ = 0;
    std::string output_;
    std::string dropped_trivia_;  ///< Whitespace and comments of the items dropped since the last one kept.
    bool has_dropped_ = false;
    bool ends_in_comment_ = false;
};

}  // namespace

std::string serialize_node(const JsonNode& node) {
    if (node.kind == JsonNode::Kind::string) return json_string(node.text);
    if (node.kind != JsonNode::Kind::array && node.kind != JsonNode::Kind::object) return node.summary();
    std::vector<std::string> parts;
    for (const JsonNode& child : node.children) {
        parts.push_back((node.kind == JsonNode::Kind::object ? json_string(child.key) + ": " : "") +
                        serialize_node(child));
    }
    if (node.kind == JsonNode::Kind::array) return fmt::format("[{}]", fmt::join(parts, ", "));
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

JsonNode mark_dirty(JsonNode node, const JsonNode* old) {
    for (JsonNode& child : node.children) child = mark_dirty(std::move(child));
    node.location = old != nullptr ? old->location : SourceLocation{no_offset};
    node.end_offset = 0;  // see is_dirty; the location says which item it replaces, if any
    return node;
}

std::string splice(std::string_view text, const JsonNode& root, const JsonNode& edited) {
    return fmt::format("{}{}{}", text.substr(0, root.location.offset), Splicer::splice_node(text, root, edited),
                       text.substr(root.end_offset));
}

}  // namespace plume
