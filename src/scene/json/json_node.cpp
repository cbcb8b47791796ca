#include "scene/json/json_node.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "scene/json/tokens.h"
#include "scene/text.h"

namespace plume {
namespace {

using StrictJson = nlohmann::json;

constexpr size_t max_nesting_depth = 32;
constexpr size_t max_tokens = 2'000'000;

bool is_separator(std::string_view token) {
    return token == "," || token == ":";
}

bool is_punctuation(std::string_view token) {
    return token.find_first_of("{}[],:") == 0;
}

bool is_value(std::string_view token) {
    return token.find('\0') == std::string_view::npos && StrictJson::accept(token);
}

/// Builds the tree from nlohmann/json's SAX events. Each event matches one token, which supplies its location.
class JsonTreeBuilder final : public StrictJson::json_sax_t {
public:
    JsonTreeBuilder(std::string_view text, const Tokens& tokens, DiagnosticReport& report, SourceLocation origin)
        : text_(text), tokens_(tokens.list), report_(report), origin_(origin) {}

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add({.kind = JsonNode::Kind::boolean, .boolean = value}); }
    bool number_integer(int64_t value) override { return add_number(static_cast<double>(value)); }
    bool number_unsigned(uint64_t value) override { return add_number(static_cast<double>(value)); }
    bool number_float(double value, const std::string& /*text*/) override { return add_number(value); }
    bool string(std::string& value) override { return add({.kind = JsonNode::Kind::string, .text = std::move(value)}); }
    bool binary(StrictJson::binary_t& /*value*/) override { return false; }
    bool start_object(size_t /*size*/) override { return open_container(JsonNode::Kind::object); }
    bool start_array(size_t /*size*/) override { return open_container(JsonNode::Kind::array); }
    bool end_object() override { return close_container(); }
    bool end_array() override { return close_container(); }

    bool key(std::string& name) override {
        key_ = std::move(name);
        key_location_ = consume_token();
        // Line breaks reach the library as spaces, so it reads on in a string that its line left open.
        if (is_value(tokens_[next_token_ - 1])) return true;
        return fail(explain_bad_token(tokens_[--next_token_], true));
    }

    bool parse_error(size_t bytes_read, const std::string& /*token*/, const StrictJson::exception& error) override {
        // The library reports the last byte that it read, which may be past the separator at fault.
        while (next_token_ < tokens_.size() && is_separator(tokens_[next_token_]) &&
               location_of(next_token_).offset + 1 < bytes_read)
            ++next_token_;
        constexpr int number_overflow = 406;
        return fail(error.id == number_overflow
                        ? fmt::format("{} is too large for a number", excerpt(tokens_[next_token_]))
                        : explain_syntax_error());
    }

    std::optional<JsonNode> finish() {
        // The library treats a NUL byte as the end of the input, so check that no tokens are left.
        if (next_token_ == tokens_.size()) return std::move(root_);
        fail(explain_syntax_error());
        return {};
    }

private:
    SourceLocation location_of(size_t token) const {
        return {token < tokens_.size() ? static_cast<size_t>(tokens_[token].data() - text_.data()) : text_.size(),
                origin_.flag, origin_.file};
    }

    SourceLocation consume_token() {
        while (is_separator(tokens_[next_token_])) ++next_token_;
        return location_of(next_token_++);
    }

    bool fail(std::string message) {
        report_.error(location_of(next_token_), "", std::move(message));
        return false;
    }

    bool add_number(double value) {
        return add({.kind = JsonNode::Kind::number, .number = value + 0.0});  // Adding 0 turns -0 into 0.
    }

    bool add(JsonNode node) {
        node.location = consume_token();
        // The library accepts the 2 of "2m" and then fails on the m. Report the whole token instead.
        const std::string_view token = tokens_[next_token_ - 1];
        if (!is_punctuation(token) && !is_value(token)) {
            --next_token_;
            return fail(explain_bad_token(token, false));
        }
        node.end_offset = node.location.offset + token.size();
        node.key = std::exchange(key_, {});
        node.key_location = key_location_;
        last_added_ = container_stack_.empty() ? &(root_ = std::move(node))
                                               : &container_stack_.back()->children.emplace_back(std::move(node));
        return true;
    }

    bool open_container(JsonNode::Kind kind) {
        if (container_stack_.size() == max_nesting_depth) {
            return fail(
                fmt::format("lists and objects nest more than {} deep; no scene needs that", max_nesting_depth));
        }
        add({.kind = kind});
        container_stack_.push_back(last_added_);
        return true;
    }

    bool close_container() {
        container_stack_.back()->end_offset = consume_token().offset + 1;
        container_stack_.pop_back();
        return true;
    }

    /// The message for a syntax error at the next token.
    std::string explain_syntax_error() const {
        if (tokens_.empty()) return R"(there is nothing here; a scene is a JSON object, such as {"emitters": []})";
        const bool in_object = !container_stack_.empty() && container_stack_.back()->kind == JsonNode::Kind::object;
        const char closing_bracket = in_object ? '}' : ']';
        if (next_token_ == tokens_.size())
            return fmt::format("the file ends too soon; a {} is missing", closing_bracket);

        const std::string_view token = tokens_[next_token_];
        const std::string_view previous = next_token_ == 0 ? "[" : tokens_[next_token_ - 1];
        const bool expects_key = in_object && (previous == "{" || previous == ",");
        const bool expects_value = !expects_key && (previous == "[" || is_separator(previous));
        const bool is_comment = token.starts_with('#') || token.starts_with("/*");
        if (is_comment ||
            ((expects_key || expects_value) && !is_punctuation(token) && !(expects_key && is_value(token)))) {
            return explain_bad_token(token, expects_key);
        }
        const std::string found = fmt::format("found {}", excerpt(token));
        if (expects_key) return found + " where a key in double quotes should be";
        if (expects_value) return found + " where a value should be";
        if (container_stack_.empty()) return found + " after the end; check that the brackets pair up";
        if (in_object && key_location_.offset == location_of(next_token_ - 1).offset)
            return found + "; put a colon after the key";
        return fmt::format("{} where a comma or {} should be", found, closing_bracket);
    }

    std::string_view text_;
    const std::vector<std::string_view>& tokens_;
    DiagnosticReport& report_;
    SourceLocation origin_;

    size_t next_token_ = 0;
    JsonNode root_;
    JsonNode* last_added_ = nullptr;
    std::vector<JsonNode*> container_stack_;  ///< Only the innermost gains children, so the pointers stay valid.
    std::string key_;
    SourceLocation key_location_;
};

}  // namespace

const JsonNode* JsonNode::find(std::string_view name) const {
    if (kind != Kind::object) return nullptr;
    const auto found = std::ranges::find(children, name, &JsonNode::key);
    return found == children.end() ? nullptr : &*found;
}

JsonNode* JsonNode::find(std::string_view name) {
    return const_cast<JsonNode*>(std::as_const(*this).find(name));
}

std::string JsonNode::summary() const {
    switch (kind) {
        case Kind::boolean:
            return boolean ? "true" : "false";
        case Kind::number:
            return number_text(number);
        case Kind::string:
            return in_quotes(text);
        case Kind::array:
            return fmt::format("a list of {} item{}", children.size(), children.size() == 1 ? "" : "s");
        case Kind::object:
            return "an object";
        default:
            return "null";
    }
}

std::optional<JsonNode> parse_json(std::string_view text, DiagnosticReport& report, SourceLocation origin) {
    const Tokens tokens = tokenize(text, max_tokens);
    if (tokens.list.size() == max_tokens) {
        report.error(origin, "", fmt::format("holds too much; a scene has under {} values", max_tokens / 2));
        return {};
    }
    JsonTreeBuilder builder(text, tokens, report, origin);
    if (!StrictJson::sax_parse(tokens.strict_json, &builder)) return {};
    return builder.finish();
}

JsonNode parse_json_or_string(std::string_view text, std::string_view flag) {
    DiagnosticReport ignored("", text);
    if (std::optional<JsonNode> parsed = parse_json(text, ignored, {0, flag})) return std::move(*parsed);
    return {.kind = JsonNode::Kind::string, .text = std::string(text), .location = {0, flag}};
}

}  // namespace plume
