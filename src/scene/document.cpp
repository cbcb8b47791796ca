#include "scene/document.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "scene/text.h"
#include "scene/tokens.h"

namespace plume {
namespace {

using PlainJson = nlohmann::json;

constexpr size_t deepest_brackets = 32;
constexpr size_t most_tokens = 2'000'000;

bool is_separator(std::string_view token) {
    return token == "," || token == ":";
}

bool is_punctuation(std::string_view token) {
    return token.find_first_of("{}[],:") == 0;
}

bool is_value(std::string_view token) {
    return token.find('\0') == std::string_view::npos && PlainJson::accept(token);
}

/// Builds the tree from nlohmann/json's SAX events. Each event matches one token, which supplies its location.
class Builder final : public PlainJson::json_sax_t {
public:
    Builder(std::string_view text, const Tokens& tokens, Report& report, std::string_view flag)
        : text_(text), tokens_(tokens.list), report_(report), flag_(flag) {}

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add({.kind = Node::Kind::flag, .flag = value}); }
    bool number_integer(int64_t value) override { return add_number(static_cast<double>(value)); }
    bool number_unsigned(uint64_t value) override { return add_number(static_cast<double>(value)); }
    bool number_float(double value, const std::string& /*text*/) override { return add_number(value); }
    bool string(std::string& value) override { return add({.kind = Node::Kind::text, .text = std::move(value)}); }
    bool binary(PlainJson::binary_t& /*value*/) override { return false; }
    bool start_object(size_t /*size*/) override { return open(Node::Kind::object); }
    bool start_array(size_t /*size*/) override { return open(Node::Kind::list); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override {
        key_ = std::move(name);
        key_place_ = take_token();
        return true;
    }

    bool parse_error(size_t bytes_read, const std::string& /*token*/, const PlainJson::exception& error) override {
        // The library reports the last byte that it read, which may be past the separator at fault.
        while (next_ < tokens_.size() && is_separator(tokens_[next_]) && place_of(next_).offset + 1 < bytes_read)
            ++next_;
        constexpr int number_overflow = 406;
        return fail(error.id == number_overflow ? fmt::format("{} is too large for a number", excerpt(tokens_[next_]))
                                                : explain_syntax());
    }

    std::optional<Node> finish() {
        // The library treats a NUL byte as the end of the input, so check that no tokens are left.
        if (next_ == tokens_.size()) return std::move(root_);
        fail(explain_syntax());
        return {};
    }

private:
    Place place_of(size_t token) const {
        return {token < tokens_.size() ? static_cast<size_t>(tokens_[token].data() - text_.data()) : text_.size(),
                flag_};
    }

    Place take_token() {
        while (is_separator(tokens_[next_])) ++next_;
        return place_of(next_++);
    }

    bool fail(std::string message) {
        report_.error(place_of(next_), "", std::move(message));
        return false;
    }

    bool add_number(double value) {
        return add({.kind = Node::Kind::number, .number = value + 0.0});  // Adding 0 turns -0 into 0.
    }

    bool add(Node node) {
        node.place = take_token();
        // The library accepts the 2 of "2m" and then fails on the m. Report the whole token instead.
        const std::string_view token = tokens_[next_ - 1];
        if (!is_punctuation(token) && !is_value(token)) {
            --next_;
            return fail(explain_token(token, false));
        }
        node.end = node.place.offset + token.size();
        node.key = std::exchange(key_, {});
        node.key_place = key_place_;
        newest_ = open_.empty() ? &(root_ = std::move(node)) : &open_.back()->children.emplace_back(std::move(node));
        return true;
    }

    bool open(Node::Kind kind) {
        if (open_.size() == deepest_brackets) {
            return fail(fmt::format("lists and objects nest more than {} deep; no scene needs that", deepest_brackets));
        }
        add({.kind = kind});
        open_.push_back(newest_);
        return true;
    }

    bool close() {
        open_.back()->end = take_token().offset + 1;
        open_.pop_back();
        return true;
    }

    /// The message for a syntax error at the next token.
    std::string explain_syntax() const {
        if (tokens_.empty()) return R"(there is nothing here; a scene is a JSON object, such as {"emitters": []})";
        const bool in_object = !open_.empty() && open_.back()->kind == Node::Kind::object;
        const char closer = in_object ? '}' : ']';
        if (next_ == tokens_.size()) return fmt::format("the file ends too soon; a {} is missing", closer);

        const std::string_view token = tokens_[next_];
        const std::string_view previous = next_ == 0 ? "[" : tokens_[next_ - 1];
        const bool wants_key = in_object && (previous == "{" || previous == ",");
        const bool wants_value = !wants_key && (previous == "[" || is_separator(previous));
        const bool is_comment = token.starts_with('#') || token.starts_with("/*");
        if (is_comment || ((wants_key || wants_value) && !is_punctuation(token) && !(wants_key && is_value(token)))) {
            return explain_token(token, wants_key);
        }
        const std::string found = fmt::format("found {}", excerpt(token));
        if (wants_key) return found + " where a key in double quotes should be";
        if (wants_value) return found + " where a value should be";
        if (open_.empty()) return found + " after the end; check that the brackets pair up";
        if (in_object && key_place_.offset == place_of(next_ - 1).offset) return found + "; put a colon after the key";
        return fmt::format("{} where a comma or {} should be", found, closer);
    }

    std::string_view text_;
    const std::vector<std::string_view>& tokens_;
    Report& report_;
    std::string_view flag_;

    size_t next_ = 0;
    Node root_;
    Node* newest_ = nullptr;
    std::vector<Node*> open_;  ///< Only the innermost gains children, so the pointers stay valid.
    std::string key_;
    Place key_place_;
};

}  // namespace

const Node* Node::find(std::string_view name) const {
    if (kind != Kind::object) return nullptr;
    const auto found = std::ranges::find(children, name, &Node::key);
    return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view name) {
    return const_cast<Node*>(std::as_const(*this).find(name));
}

std::string Node::summary() const {
    switch (kind) {
        case Kind::flag:
            return flag ? "true" : "false";
        case Kind::number:
            return number_text(number);
        case Kind::text:
            return in_quotes(text);
        case Kind::list:
            return fmt::format("a list of {} item{}", children.size(), children.size() == 1 ? "" : "s");
        case Kind::object:
            return "an object";
        default:
            return "null";
    }
}

std::optional<Node> parse_document(std::string_view text, Report& report, std::string_view flag) {
    const Tokens tokens = tokenize(text, most_tokens);
    if (tokens.list.size() == most_tokens) {
        report.error({0, flag}, "", fmt::format("holds too much; a scene has under {} values", most_tokens / 2));
        return {};
    }
    Builder builder(text, tokens, report, flag);
    if (!PlainJson::sax_parse(tokens.strict, &builder)) return {};
    return builder.finish();
}

Node parse_leniently(std::string_view text, std::string_view flag) {
    Report ignored("", text);
    if (std::optional<Node> parsed = parse_document(text, ignored, flag)) return std::move(*parsed);
    return {.kind = Node::Kind::text, .text = std::string(text), .place = {0, flag}};
}

}  // namespace plume
