/// Checks the files of `cmake --install` with the programs that read them.

#include "cli/program.h"

namespace plume {
namespace {

class Installed : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        shell_output("cmake --install '" PLUME_BUILD_DIR "' --prefix 'my apps'");
    }

    /// Bash's completions for the last of `args`.
    static std::string bash_completions(const std::string& args) {
        save("try.bash", "source 'my apps/share/bash-completion/completions/plume'; COMP_WORDS=(" + args + R"()
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _plume plume "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}")");
        return shell_output("bash try.bash");
    }
};

TEST_F(Installed, ANewSceneNamesTheInstalledSchema) {
    shell_output("'my apps/bin/plume' new candle -o mine/c.json 2>&1");
    EXPECT_THAT(files_in("mine"), ElementsAre("c.json"));
    const std::string title = shell_output(R"(/usr/bin/python3 -c 'import json, urllib.parse
url = urllib.parse.urlparse(open("mine/c.json").read().split(chr(34))[3])
print(url.scheme, json.load(open(urllib.parse.unquote(url.path)))["title"])')");
    EXPECT_EQ(title, "file Plume scene\n");
}

TEST_F(Installed, TheManPageShowsEveryOptionWithoutAWarning) {
    const std::string page = shell_output("LC_ALL=C.UTF-8 man --warnings -l 'my apps/share/man/man1/plume.1.gz' 2>err");
    EXPECT_EQ(contents_of("err"), "");
    std::istringstream flags(bash_completions("plume render --"));
    for (std::string flag; flags >> flag;) EXPECT_THAT(page + "--help", HasSubstr(flag));
    EXPECT_THAT(page, AllOf(HasSubstr("plume simulate SCENE"), HasSubstr("EXIT STATUS")));
}

TEST_F(Installed, BashCompletesCommandsOptionsScenesAndFiles) {
    EXPECT_EQ(bash_completions("plume sim"), "simulate");
    EXPECT_EQ(bash_completions("plume render --spl"), "--splatter");
    EXPECT_EQ(bash_completions("plume render --splatter ''"), "auto gl gl33 cpu");
    EXPECT_EQ(bash_completions("plume render camp"), "campfire");
    EXPECT_EQ(bash_completions("plume render s."), "s.json");
    EXPECT_EQ(bash_completions("plume render s.json --seed ''"), "");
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
    shell_output("timeout 100 zsh try.zsh; true");
    EXPECT_EQ(contents_of("line"), "render campfire --splatter cpu\n");
}

}  // namespace
}  // namespace plume
