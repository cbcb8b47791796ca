#include <random>

#include "core/strings.h"
#include "support/scenes.h"

namespace plume {
namespace {

using namespace std::string_literals;

const std::string clean = R"({
"seed": 1000,
"forces": [{"type": "gravity"}],
"emitters": [{"name": "a//b,]", "rate": 5, "color": "#ffaa00"}]
})";

/// ASCII as UTF-16 or UTF-32.
std::string to_wide_encoding(const std::string& text, size_t width, bool is_big_endian) {
    std::string wide(text.size() * width, '\0');
    for (size_t offset = 0; offset < text.size(); ++offset)
        wide[offset * width + (is_big_endian ? width - 1 : 0)] = text[offset];
    return wide;
}

TEST(Syntax, OrdinarySpellingsGiveTheSameScene) {
    const Scene scene = load_text(clean).scene;
    ASSERT_EQ(scene.emitters.at(0).emitter.name, "a//b,]");
    for (const std::string& variant :
         {"\xef\xbb\xbf" + replace_all(clean, "\n", "\r\n"), "// old Mac line ends\r" + replace_all(clean, "\n", "\r"),
          "\xff\xfe" + to_wide_encoding(clean, 2, false), "\xfe\xff" + to_wide_encoding(clean, 2, true),
          to_wide_encoding(clean, 2, false), "\xff\xfe\0\0"s + to_wide_encoding(clean, 4, false),
          to_wide_encoding(clean, 4, true), "// \"caf\xe9\n" + replace_all(clean, "{", "{ /* [,\n */") + " // end",
          replace_all(clean, "}", ", // last\n}"), replace_all(clean, "}]", "},]"), replace_all(clean, " ", "\u00a0"),
          replace_all(clean, "1000", "1e3"), replace_all(clean, "1000", "1000.0/**/"),
          replace_all(clean, "#ffaa00", "#FA0"), replace_all(clean, "gravity", "Gravity")}) {
        EXPECT_EQ(expanded_json_of(load_text(variant).scene), expanded_json_of(scene)) << variant;
    }
}

TEST(Syntax, Utf16KeepsCharactersBeyondTheBasicPlane) {
    const std::string flame = "\x3d\xd8\x25\xdd";
    const std::string text =
        to_wide_encoding(R"({"description": ")", 2, false) + flame + to_wide_encoding("\"}", 2, false);
    EXPECT_EQ(load_text(text).scene.description, "\U0001F525");
    EXPECT_THAT(only_error_in(text + "x"), HasSubstr("is not text"));
}

TEST(Syntax, AnErrorIsLocatedAndExplained) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "s.json:1:1: there is nothing here"},
        {"// only this", "s.json:1:13: there is nothing here"},
        {"{\"seed\": 1\n \"duration\": 2}", "s.json:2:2: found \"duration\" where a comma or } should be"},
        {R"({"seed" 1})", "s.json:1:9: found 1; put a colon after the key"},
        {R"({"seed": })", "s.json:1:10: found } where a value should be"},
        {R"({"seed": 1,, "warmup": 1})", "s.json:1:12: found , where a key"},
        {R"({"forces": [,]})", "s.json:1:13: found , where a value"},
        {R"({"forces": [})", "s.json:1:13: found } where a value"},
        {R"({"seed": 1: 2})", "s.json:1:11: found : where a comma"},
        {R"({seed: 1})", "s.json:1:2: found seed; a key goes in double quotes"},
        {R"({'seed': 1})", "s.json:1:2: found '; strings take straight double quotes"},
        {R"({“seed”: 1})", "s.json:1:2: found “; strings take straight double quotes"},
        {R"({"duration": .5})", "s.json:1:14: found .5; write a number as"},
        {R"({"duration": 2s})", "s.json:1:14: found 2s; write a number as"},
        {R"({"duration": NaN})", "s.json:1:14: found NaN; write a number as"},
        {R"({"duration": 1e999})", "s.json:1:14: 1e999 is too large"},
        {R"({"post": {"dither": True}})", "s.json:1:21: found True; write true"},
        {R"({"description": "a\qb"})", "s.json:1:17: this string has a bad escape"},
        {"{\"description\": \"a\n}", "s.json:1:17: this string is not closed"},
        {"{\"a\n\":[{\"b\": {}}]}", "s.json:1:2: this string is not closed"},
        {"{\"description\": \"caf\xe9\"}", "s.json:1:17: this string is not UTF-8"},
        {"{} /* open", "s.json:1:4: this comment is not closed"},
        {"```json\n{}\n```", "s.json:1:1: found a Markdown fence"},
        {"# note\n{}", "s.json:1:1: a comment starts with //"},
        {R"({"forces": [)", "s.json:1:13: the file ends too soon; a ] is missing"},
        {"{}}", "s.json:1:3: found } after the end"},
        {"{  }\0{}"s, "s.json:1:5: found \\x00 after the end"},
        {"[]", "s.json:1:1: is a list of 0 items; it must be an object"}};
    for (const auto& [text, start] : cases) EXPECT_THAT(only_error_in(text), StartsWith(start));
}

TEST(Syntax, ColumnsCountCharactersAndSkipTheByteOrderMark) {
    EXPECT_THAT(only_error_in("\xef\xbb\xbf{\"description\": \"éé\", \"seed\": true}"),
                StartsWith("s.json:1:31: seed: "));
    EXPECT_THAT(only_error_in("{\r\n/* a\r\nb */ \"seed\": true}"), StartsWith("s.json:3:14: seed: "));
}

TEST(Syntax, DeepOrHugeDocumentsAreRejected) {
    EXPECT_THAT(only_error_in(std::string(200'000, '[')),
                StartsWith("s.json:1:33: lists and objects nest more than 32"));
    EXPECT_THAT(only_error_in(std::string(3'000'000, ',')), HasSubstr("holds too much"));
}

TEST(Syntax, RandomCorruptionGivesASceneOrALocatedError) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat.
    const std::string bytes = "{}[],:\"\\/*\n 0-e.tx#\0\xff"s;
    int rejected = 0;
    for (int attempt = 0; attempt < 3000; ++attempt) {
        std::string text = clean;
        for (int edit = 0; edit <= attempt % 3; ++edit) {
            text.replace(random() % text.size(), random() % 3, random() % 2, bytes[random() % bytes.size()]);
        }
        const Lines lines = errors_in(text);
        rejected += lines.empty() ? 0 : 1;
        for (const std::string& line : lines) ASSERT_THAT(line, StartsWith("s.json:")) << text;
    }
    EXPECT_GT(rejected, 1500);
}

}  // namespace
}  // namespace plume
