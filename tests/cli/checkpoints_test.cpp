/// Renders that start from saved checkpoints.

#include "cli/program.h"
#include "media/output/content_hasher.h"

namespace plume {
namespace {

class Checkpoints : public Program {
protected:
    /// Expects the same frame and final state from the saved checkpoints as from the start.
    static void expect_same_bits(const std::string& scene, int frame) {
        std::filesystem::remove_all("saved");
        run_ok("simulate " + scene + " --checkpoints saved --every 3");
        const std::string render = "render " + scene + " --size 96x54 --frames " + std::to_string(frame);
        run_ok(render + " -o whole.png --stats whole.json");
        std::filesystem::remove("saved/000000.checkpoint");
        run_ok(render + " -o resumed.png --stats resumed.json --checkpoints saved");
        EXPECT_TRUE(contents_of("resumed.png") == contents_of("whole.png")) << scene;
        EXPECT_EQ(state_hash("resumed.json"), state_hash("whole.json")) << scene;
    }

    static std::string state_hash(const std::string& stats) {
        const std::string text = contents_of(stats);
        const size_t start = text.find("state_hash");
        return text.substr(start, text.find('\n', start) - start);
    }

    static std::string last_checkpoint() { return "saved/" + files_in("saved").back(); }

    /// Edits the last checkpoint, and gives it the hash of its new contents.
    template <class Edit>
    static void rewrite_last_checkpoint(const Edit& edit) {
        std::string bytes = contents_of(last_checkpoint());
        bytes.resize(bytes.size() - ContentHasher().hex_digest().size());
        edit(bytes);
        ContentHasher hasher;
        hasher.update(bytes);
        save(last_checkpoint(), bytes + hasher.hex_digest());
    }

    static std::string refusal(const std::string& options = "") {
        return run_rejected("render s.json --frames 9 -o a.png --checkpoints saved " + options);
    }
};

TEST_F(Checkpoints, EveryKindOfStateComesBackWithTheSameBits) {
    for (const std::string scene : {"fireworks", "fountain", "smoke-ring", "snowstorm", "flamethrower"})
        expect_same_bits(scene + " --detail 0.05 --fps 10 --duration 1", 8);
}

TEST_F(Checkpoints, ALoopAndARetimedClipStartFromThem) {
    expect_same_bits("s.json --loop --set emitters.0.life=0.4", 7);
    expect_same_bits("s.json --set 'retime={\"keys\": [[0, 0.9], [1, 0.3]]}'", 4);
}

TEST_F(Checkpoints, ARenderTakesItsParticlesFromThem) {
    run_ok("simulate s.json --checkpoints saved --every 4");
    run_ok("simulate s.json --checkpoints other --every 4 --seed 5");
    const std::string header = contents_of(last_checkpoint()).substr(0, contents_of(last_checkpoint()).find("scene "));
    const std::string other = contents_of("other/" + files_in("other").back());
    const size_t body = other.find('\n', header.size());
    rewrite_last_checkpoint(
        [&](std::string& bytes) { bytes = bytes.substr(0, body) + other.substr(body, bytes.size() - body); });
    run_ok("render s.json --frames 9 -o whole.png");
    run_ok("render s.json --frames 9 -o swapped.png --checkpoints saved");
    EXPECT_EQ(run_plume("compare whole.png swapped.png").status, 3);
}

TEST_F(Checkpoints, TheirFolderCanBeNamedForTheScene) {
    run_ok("simulate s.json --checkpoints 'saved/{name}'");
    EXPECT_EQ(files_in("saved/s").front(), "000000.checkpoint");
    run_ok("render s.json --frames 9 -o a.png --checkpoints 'saved/{name}'");
}

TEST_F(Checkpoints, OneSetServesAnyCameraAndSize) {
    run_ok("simulate s.json --checkpoints saved --every 4");
    const std::string render = "render s.json --frames 9 --size 40x40 --set camera.ortho_height=3 -o ";
    run_ok(render + "whole.png");
    run_ok(render + "resumed.png --checkpoints saved");
    EXPECT_TRUE(contents_of("resumed.png") == contents_of("whole.png"));
}

TEST_F(Checkpoints, ThoseOfAnotherSceneOrReleaseAreRefused) {
    run_ok("simulate s.json --checkpoints saved --every 4");
    for (const std::string change : {"--seed 2", "--detail 2", "--set emitters.0.rate=101"})
        EXPECT_THAT(refusal(change), HasSubstr("another scene"));
    rewrite_last_checkpoint([](std::string& bytes) { bytes.insert(bytes.find("release ") + 8, "9"); });
    EXPECT_THAT(refusal(), HasSubstr("another release"));
    EXPECT_FALSE(std::filesystem::exists("a.png"));
}

TEST_F(Checkpoints, AMissingOrDamagedOneIsNamed) {
    EXPECT_THAT(refusal(), HasSubstr("--checkpoints saved: No such file"));
    run_ok("simulate s.json --checkpoints saved --every 4");
    const std::string intact = contents_of(last_checkpoint());
    std::string flipped = intact;
    flipped[flipped.size() / 2] ^= 1;
    for (const std::string& bytes : {intact.substr(0, intact.size() / 2), flipped, intact + "\n"}) {
        save(last_checkpoint(), bytes);
        EXPECT_THAT(refusal(), HasSubstr(last_checkpoint() + ": it is damaged"));
    }
    save(last_checkpoint(), "");
    EXPECT_THAT(refusal(), HasSubstr("not a checkpoint"));
}

}  // namespace
}  // namespace plume
