/// Runs the examples of each page in order, in an empty folder. A `jsonc` block is a scene or some of its members,
/// and is saved under the name that follows that word, if any. An `sh` block is given to bash.

#include "cli/program.h"
#include "support/gltf_builder.h"

namespace plume {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> manual_pages() {
    std::vector<std::string> pages{"README.md"};
    for (const auto& entry : fs::recursive_directory_iterator(PLUME_SOURCE_DIR "/docs")) {
        if (entry.is_regular_file()) pages.push_back(entry.path().lexically_relative(PLUME_SOURCE_DIR));
    }
    std::ranges::sort(pages);
    return pages;
}

class Page : public Program, public testing::WithParamInterface<std::string> {
protected:
    static fs::path path() { return fs::path(PLUME_SOURCE_DIR) / GetParam(); }

    /// The files that examples name without making them.
    static void create_example_files() {
        for (const char* folder : {"scripts", "scenes", "models"}) fs::create_directory(folder);
        fs::create_symlink(PLUME_SOURCE_DIR "/tests/cli/quick/plume", "scripts/run");
        for (const char* scene : {"scenes/candle.json", "scenes/smoke-tube.json"}) {
            fs::copy_file(fs::path(PLUME_SOURCE_DIR) / scene, scene);
        }
        fs::copy_file("scenes/candle.json", "scene.json");
        fs::copy_file(PLUME_SOURCE_DIR "/tests/scene/released/roof.obj", "models/statue.obj");
        save_turning_arm("shot.gltf");
        fs::copy_file("shot.gltf", "shot.glb");
        fs::copy_file(PLUME_SOURCE_DIR "/tests/scene/released/picture.png", "sky.hdr");
        if (GetParam() == "docs/reference/commands.md") fs::create_directory_symlink(".", "references");
    }

    static void run_shell(const std::string& lines) {
        save("example.bash", lines);
        const std::string out =
            shell_output("PROGRAM='" PLUME_PROGRAM "' PATH='" PLUME_SOURCE_DIR "/tests/cli/quick:" PLUME_SOURCE_DIR
                         "/scripts':$PATH bash -eo pipefail example.bash 2>&1 >/dev/null; echo =$?");
        EXPECT_THAT(out, testing::EndsWith("=0\n")) << lines;
    }

    static void run_scene(const std::string& text, const std::string& name) {
        save(name, text.starts_with('{') ? text : "{" + text + "}");
        const ProcessResult result = run_ok("check " + name);
        if (!text.starts_with('{')) return;
        EXPECT_THAT(result.err, Not(HasSubstr("warning")));
        run_shell("plume render " + name + " --frames 1 -o null");
    }

    /// Whether a heading has this anchor, by GitHub's rules for slugs.
    static bool has_anchor(const fs::path& page, const std::string& anchor) {
        std::istringstream lines(contents_of(page));
        for (std::string line; std::getline(lines, line);) {
            std::string slug;
            for (const char c : line.substr(line.find(' ') + 1)) {
                if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-') {
                    slug += static_cast<char>(std::tolower(c));
                } else if (c == ' ') {
                    slug += '-';
                }
            }
            if (line.starts_with('#') && slug == anchor) return true;
        }
        return false;
    }
};

TEST_P(Page, ExamplesRunAndLinksResolve) {
    create_example_files();
    const std::string page = contents_of(path());
    ASSERT_THAT(page, HasSubstr("# "));
    std::istringstream lines(page);
    for (std::string fence; std::getline(lines, fence);) {
        if (!fence.starts_with("```")) continue;
        std::string text;
        for (std::string line; std::getline(lines, line) && line != "```";) {
            // These would build, test or install the project itself.
            const bool is_project_script = line.starts_with("scripts/") && !line.starts_with("scripts/run");
            if (!is_project_script && !line.starts_with("sudo ")) text += line + "\n";
        }
        if (fence == "```sh") run_shell(text);
        if (fence.starts_with("```jsonc")) run_scene(text, fence.size() > 9 ? fence.substr(9) : "example.json");
    }

    for (size_t offset = page.find("]("); offset != std::string::npos; offset = page.find("](", offset + 1)) {
        const std::string link = page.substr(offset + 2, page.find(')', offset) - offset - 2);
        if (link.starts_with("http")) continue;
        const size_t hash = link.find('#');
        const fs::path target = hash == 0 ? path() : path().parent_path() / link.substr(0, hash);
        EXPECT_TRUE(fs::exists(target) && (hash == std::string::npos || has_anchor(target, link.substr(hash + 1))))
            << link;
    }
}

INSTANTIATE_TEST_SUITE_P(Manual, Page, testing::ValuesIn(manual_pages()));

TEST_F(Program, CommandReferenceIsUpToDate) {
    EXPECT_TRUE(run_ok("manual --markdown").out == contents_of(PLUME_SOURCE_DIR "/docs/reference/commands.md"))
        << "run scripts/generate";
}

}  // namespace
}  // namespace plume
