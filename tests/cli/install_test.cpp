/// Checks the files of `cmake --install` with the programs that read them.

#include "cli/program.h"

namespace plume {
namespace {

class Installed : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        output_of("cmake --install '" PLUME_BUILD_DIR "' --prefix 'my apps'");
    }

    /// Bash's completions for the last of `args`.
    static std::string offers(const std::string& words) {
        save("try.bash", "source 'my apps/share/bash-completion/completions/plume'; COMP_WORDS=(" + words + R"()
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _plume plume "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}")");
        return output_of("bash try.bash");
    }
};

TEST_F(Installed, ANewSceneNamesTheInstalledSchema) {
    output_of("'my apps/bin/plume' new candle -o mine/c.json 2>&1");
    EXPECT_THAT(files_in("mine"), ElementsAre("c.json"));
    const std::string title = output_of(R"(/usr/bin/python3 -c 'import json, urllib.parse
url = urllib.parse.urlparse(open("mine/c.json").read().split(chr(34))[3])
print(url.scheme, json.load(open(urllib.parse.unquote(url.path)))["title"])')");
    EXPECT_EQ(title, "file Plume scene\n");
}

TEST_F(Installed, TheManPageShowsEveryOptionWithoutAWarning) {
    const std::string page = output_of("LC_ALL=C.UTF-8 man --warnings -l 'my apps/share/man/man1/plume.1.gz' 2>err");
    EXPECT_EQ(contents_of("err"), "");
    std::istringstream flags(offers("plume render --"));
    for (std::string flag; flags >> flag;) EXPECT_THAT(page + "--help", HasSubstr(flag));
    EXPECT_THAT(page, AllOf(HasSubstr("plume simulate SCENE"), HasSubstr("EXIT STATUS")));
}

TEST_F(Installed, BashCompletesCommandsOptionsScenesAndFiles) {
    EXPECT_EQ(offers("plume sim"), "simulate");
    EXPECT_EQ(offers("plume render --spl"), "--splatter");
    EXPECT_EQ(offers("plume render --splatter ''"), "auto gl cpu");
    EXPECT_EQ(offers("plume render camp"), "campfire");
    EXPECT_EQ(offers("plume render s."), "s.json");
    EXPECT_EQ(offers("plume render s.json --seed ''"), "");
}

TEST_F(Installed, ZshCompletesThemToo) {
    // Completion needs a terminal, so run zsh on a pseudo-terminal, with a stub `plume` that records its arguments.
    save("try.zsh", R"(zmodload zsh/zpty
        zpty shell zsh -f
        zpty -w shell 'fpath=("$PWD/my apps/share/zsh/vendor-completions" $fpath); autoload compinit; compinit -uD'
        zpty -w shell 'plume() { echo $* >line }'
        zpty -w shell $'plume rend\tcampf\t--splat\tc\t'
        zpty -w shell exit
        zpty -r shell >/dev/null)");
    output_of("timeout 100 zsh try.zsh; true");
    EXPECT_EQ(contents_of("line"), "render campfire --splatter cpu\n");
}

}  // namespace
}  // namespace plume
