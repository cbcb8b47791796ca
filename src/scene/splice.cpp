#include "scene/splice.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/text.h"
#include "scene/tokens.h"
#include "scene/write.h"

namespace plume {
namespace {

constexpr size_t nowhere = std::string_view::npos;
constexpr std::string_view blanks = " \t\n";

std::string json_string(std::string text) {
    return to_text(slot(text));
}

/// On one line, in the style of the bundled scenes.
std::string fresh_text(const Node& node) {
    if (node.kind == Node::Kind::text) return json_string(node.text);
    if (node.kind != Node::Kind::list && node.kind != Node::Kind::object) return node.summary();
    std::vector<std::string> parts;
    for (const Node& child : node.children) {
        parts.push_back((node.kind == Node::Kind::object ? json_string(child.key) + ": " : "") + fresh_text(child));
    }
    if (node.kind == Node::Kind::list) return fmt::format("[{}]", fmt::join(parts, ", "));
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::string_view trim_end(std::string_view text) {
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view trim_start(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

bool breaks_line(std::string_view text) {
    return text.find('\n') != nowhere;
}

/// The whitespace, comments and punctuation around one item of an array or an object. In order:
/// `leading` `key` VALUE `before_comma` COMMA `line_comment`.
struct Surround {
    std::string_view lead;
    std::string_view key;  ///< With its colon.
    std::string_view gap;
    bool has_comma = false;
    std::string_view remark;  ///< A comment that ends the item's line.
};

struct Layout {
    std::vector<Surround> items;
    std::string_view closing;  ///< What follows the last item, up to the closing bracket.
};

Layout layout_of(std::string_view text, const Node& parent) {
    const auto begin_of = [&](size_t index) {
        if (index == parent.children.size()) return parent.end - 1;
        return (parent.kind == Node::Kind::object ? parent.children[index].key_place : parent.children[index].place)
            .offset;
    };
    Layout layout;
    std::string_view rest = text.substr(parent.place.offset + 1, begin_of(0) - parent.place.offset - 1);
    for (size_t index = 0; index < parent.children.size(); ++index) {
        const Node& child = parent.children[index];
        Surround item{rest, text.substr(begin_of(index), child.place.offset - begin_of(index))};
        rest = text.substr(child.end, begin_of(index + 1) - child.end);
        if (const Tokens comma = tokenize(rest, 1); !comma.list.empty()) {
            item.has_comma = true;
            item.gap = rest.substr(0, static_cast<size_t>(comma.list[0].data() - rest.data()));
            rest.remove_prefix(item.gap.size() + 1);
        }
        const std::string_view line = rest.substr(0, rest.find('\n'));
        if (trim_start(line).starts_with("//")) item.remark = line;
        rest.remove_prefix(item.remark.size());
        layout.items.push_back(item);
    }
    layout.closing = rest;
    return layout;
}

/// Rewrites one array or object item by item, reusing the original text wherever it can.
class Splicer {
public:
    Splicer(std::string_view text, const Node& old) : text_(text), old_(old), layout_(layout_of(text, old)) {}

    static std::string text_of(std::string_view text, const Node& old, const Node& changed) {
        if (is_written_anew(changed)) return fresh_text(changed);
        if (old.kind != Node::Kind::list && old.kind != Node::Kind::object) {
            return std::string(text.substr(old.place.offset, old.end - old.place.offset));
        }
        return Splicer(text, old).write(changed);
    }

private:
    std::string write(const Node& changed) {
        const bool has_trailing_comma = !layout_.items.empty() && layout_.items.back().has_comma;
        for (const Node& child : changed.children) {
            const std::string_view comma = &child != &changed.children.back() || has_trailing_comma ? "," : "";
            if (child.place.offset == nowhere) {
                add(child, comma);
                continue;
            }
            while (old_.children[next_].place.offset != child.place.offset) drop();
            keep(child, comma);
        }
        while (next_ < old_.children.size()) drop();
        if (breaks_line(layout_.closing) || trim_end(left_over_).empty())
            left_over_.resize(trim_end(left_over_).size());
        return fmt::format("{}{}{}{}{}", text_[old_.place.offset], written_, left_over_, layout_.closing,
                           text_[old_.end - 1]);
    }

    void keep(const Node& child, std::string_view comma) {
        const Surround& item = layout_.items[next_];
        if (breaks_line(item.lead) || !has_dropped_) {
            written_ += trim_end(left_over_);
            written_ += item.lead.empty() && next_ == 0 && !written_.empty() ? " " : item.lead;
        } else {
            written_ += left_over_.empty() && !written_.empty() ? " " : left_over_;
            written_ += trim_start(item.lead);
        }
        left_over_.clear();
        has_dropped_ = false;
        written_ += fmt::format("{}{}{}{}{}", item.key, text_of(text_, old_.children[next_++], child), item.gap, comma,
                                item.remark);
        ends_in_remark_ = !item.remark.empty();
    }

    /// Keeps the item's comments. The next item takes its position on the line.
    void drop() {
        const Surround& item = layout_.items[next_++];
        if (breaks_line(item.lead)) left_over_.resize(trim_end(left_over_).size());
        left_over_ += has_dropped_ && !breaks_line(item.lead) ? trim_start(item.lead) : item.lead;
        left_over_ += trim_start(item.gap);
        left_over_ += trim_start(item.remark);
        has_dropped_ = true;
    }

    void add(const Node& child, std::string_view comma) {
        const std::string key = old_.kind == Node::Kind::object ? json_string(child.key) + ": " : "";
        written_ += fmt::format("{}{}{}{}", lead_of_addition(), key, fresh_text(child), comma);
        ends_in_remark_ = false;
    }

    /// A new line indented like the last item that starts one; otherwise at most a space.
    std::string lead_of_addition() const {
        for (auto item = layout_.items.rbegin(); item != layout_.items.rend(); ++item) {
            if (!breaks_line(item->lead)) continue;
            const std::string_view line = item->lead.substr(item->lead.rfind('\n'));
            return std::string(line.substr(0, line.find_first_not_of(blanks)));
        }
        if (ends_in_remark_) return "\n  ";
        return written_.empty() && (layout_.items.empty() || layout_.items[0].lead.empty()) ? "" : " ";
    }

    std::string_view text_;
    const Node& old_;
    Layout layout_;
    size_t next_ = 0;
    std::string written_;
    std::string left_over_;  ///< Whitespace and comments of the items dropped since the last one kept.
    bool has_dropped_ = false;
    bool ends_in_remark_ = false;
};

}  // namespace

Node written_anew(Node node, const Node* old) {
    for (Node& child : node.children) child = written_anew(std::move(child));
    node.place = old != nullptr ? old->place : Place{nowhere};
    node.end = 0;
    return node;
}

std::string splice(std::string_view text, const Node& root, const Node& changed) {
    return fmt::format("{}{}{}", text.substr(0, root.place.offset), Splicer::text_of(text, root, changed),
                       text.substr(root.end));
}

}  // namespace plume
