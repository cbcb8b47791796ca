/// Full disks, bad folders, pipes and interrupts, through each command that writes.

#include <csignal>

#include "cli/program.h"

namespace plume {
namespace {

using Faults = Program;

TEST_F(Faults, AFullDiskOrABadFolderNamesTheCauseAndKeepsTheOldFiles) {
    run_ok("render s.json --size 256x256 -o f/%d.png");
    const std::vector<std::pair<std::string, std::string>> commands{
        {"render s.json --size 128x128 --flipbook 2x2 --passes depth -o ", "a.png"},
        {"render s.json --size 256x256 --transparent -o ", "a.exr"},
        {"encode f/%d.png -o ", "a.mkv"},
        {"compare f/9.png f/1.png -o ", "b.png"},
        {"simulate s.json --frames 9 -o ", "a.ply"}};
    for (const auto& [args, file] : commands) {
        save(file, "old");
        const std::vector<std::string> before = files_in();
        const ProcessResult full = run_plume(args + file, "ulimit -f 1; MESA_SHADER_CACHE_DISABLE=true");
        EXPECT_EQ(full.status, 1) << args;
        EXPECT_THAT(full.err, HasSubstr("cannot write " + file + ": File too large"));
        const ProcessResult blocked = run_plume(args + "s.json/" + file);
        EXPECT_EQ(blocked.status, 1) << args;
        EXPECT_THAT(blocked.err, HasSubstr(file + ": Not a directory"));
        EXPECT_EQ(contents_of(file), "old");
        EXPECT_EQ(files_in(), before);
    }
}

TEST_F(Faults, Y4mGoesToAPipeThatMayCloseOrStall) {
    EXPECT_EQ(run_ok("render s.json -q -o - | ffprobe -v error -count_frames -of csv -show_entries "
                     "stream=width,r_frame_rate,nb_read_frames -")
                  .out,
              "stream,32,10/1,10\n");
    run_ok("render s.json --size 256x256 --duration 2 -o f/%d.png");
    shell_output("mkfifo pipe");
    for (const std::string args : {"render s.json --duration 99 --size 256x256", "encode f/%d.png"}) {
        const std::string command = "'" PLUME_PROGRAM "' " + args + " -q -o - -o a.mp4 2>err";
        shell_output("{ " + command + "; echo $? >status; } | head -c 9");
        EXPECT_EQ(contents_of("status") + contents_of("err"), "1\ncannot write standard output: Broken pipe\n");

        // The reader takes four frames, and then holds the pipe open until the writer has gone.
        shell_output(command +
                     " >pipe & exec 3<pipe; head -c 400000 <&3 >/dev/null; kill -TERM $!; wait $!; echo $? >status");
        EXPECT_EQ(contents_of("status"), "143\n");
        EXPECT_THAT(files_in(), ElementsAre("a.partial.mp4", "err", "f", "pipe", "s.json", "status"));
        std::filesystem::remove("a.partial.mp4");
    }
}

TEST_F(Faults, EveryFormatGoesIntoANamedPipe) {
    for (const std::string extension : {"png", "exr", "webp", "y4m", "gif", "mp4", "mov", "mkv", "webm", "apng"}) {
        shell_output("mkfifo pipe." + extension);
        shell_output("timeout 60 cat pipe." + extension + " >got." + extension +
                     " & timeout 60 '" PLUME_PROGRAM "' render s.json -q -o pipe." + extension + " -o file." +
                     extension + "; echo $? >status; wait");
        EXPECT_EQ(contents_of("status"), "0\n") << extension;
        if (contents_of("got." + extension) == contents_of("file." + extension)) continue;
        // These containers are laid out differently when they cannot be rewound.
        EXPECT_THAT(extension, testing::AnyOf("mp4", "mov", "mkv", "webm", "apng"));
        const std::vector<uint8_t> frames = decode_with_ffmpeg("got." + extension, "gray");
        EXPECT_EQ(frames.size(), 10U * 32 * 16) << extension;
        EXPECT_TRUE(frames == decode_with_ffmpeg("file." + extension, "gray")) << extension;
    }
}

TEST_F(Faults, APipeThatIsUnreadOrStalledDoesNotOutliveSigterm) {
    // Noise, so that every format overfills a pipe's buffer.
    const std::string noisy =
        "s.json -q --size 384x384 --duration 0.3 --quality 100 --set warmup=1 --set emitters.p.rate=3e4 "
        "--set emitters.p.size=0.02 --set emitters.p.shape.radius=3 ";
    const std::vector<std::pair<std::string, std::string>> commands{
        {"render " + noisy + "-o ", "p.png"},
        {"render " + noisy + "-o ", "p.mkv"},
        {"render " + noisy + "-o ", "p.gif"},
        {"render " + noisy + "-o ", "p.webp"},
        {"render " + noisy + "--flipbook 2x1 -o ", "p.exr"},
        {"simulate s.json --time 1 --detail 99 -o ", "p.csv"}};
    for (const auto& [args, pipe] : commands) {
        for (const std::string& reader : {std::string("sleep 1"), "exec 3<" + pipe + "; head -c 1 <&3 >/dev/null"}) {
            shell_output("mkfifo " + pipe + "; timeout -s KILL 60 '" PLUME_PROGRAM "' " + args + pipe + " 2>err & " +
                         reader + "; kill -TERM $!; wait $!; echo $? >status; rm " + pipe);
            EXPECT_EQ(contents_of("status"), "143\n") << pipe << ": " << reader << ": " << contents_of("err");
            EXPECT_THAT(files_in(), ElementsAre("err", "s.json", "status")) << pipe << ": " << reader;
        }
    }
}

TEST_F(Faults, NoCatchableSignalLeavesATemporaryFile) {
    for (const int signal : {SIGHUP, SIGXCPU, SIGUSR1, SIGALRM, SIGABRT, SIGVTALRM}) {
        shell_output("ulimit -c 0; env --default-signal '" PLUME_PROGRAM
                     "' render s.json --duration 9999 -o out/a.mp4 --stats out/s.json "
                     "-o f/%d.png 2>err & while [ ! -f f/3.png ] && kill -0 $!; do sleep 0.01; done; kill -" +
                     std::to_string(signal) + " $!; wait $! 2>err; echo $? >status");
        EXPECT_EQ(std::stoi(contents_of("status")), 128 + signal);
        const bool is_fatal = signal == SIGABRT || signal == SIGVTALRM;
        EXPECT_EQ(files_in("out"), std::vector<std::string>(is_fatal ? 0 : 1, "a.partial.mp4")) << signal;
        EXPECT_THAT(files_in("f"), testing::Each(testing::EndsWith(".png"))) << signal;
        shell_output("rm -r out f");
    }
}

TEST_F(Faults, AnInterruptedBatchOfFlipbooksKeepsItsCellsAndStops) {
    save("t.json", contents_of("s.json"));
    shell_output(
        "'" PLUME_PROGRAM
        "' render s.json t.json --flipbook 256x256 --size 2x2 --passes six-way -o out/{name}.png 2>err & "
        "while [ ! -d out ] && kill -0 $!; do sleep 0.01; done; sleep 1; kill -TERM $!; wait $!; echo $? >status");
    EXPECT_EQ(contents_of("status"), "143\n");
    EXPECT_THAT(contents_of("err"), HasSubstr("of 65536 cells; what was finished is in out/s.partial.png"));
    EXPECT_THAT(files_in("out"), ElementsAre("s.partial.png"));
    EXPECT_EQ(run_ffprobe("out/s.partial.png", "stream=width"), "width=512\n");
}

TEST_F(Faults, AnInterruptDoesNotWaitForAFrameThatWouldTakeMinutes) {
    // Frames 0 to 4 are empty, and frame 5 has two million faint sprites, each over the whole image.
    save("slow.json", R"({"output": {"size": [1024, 1024], "fps": 10}, "emitters": [
        {"bursts": [{"time": 0.45, "count": 2e6}], "size": 1000, "alpha": 1e-6}]})");
    shell_output(
        "'" PLUME_PROGRAM
        "' render slow.json -o f/%d.png -o a.mp4 --stats stats.json 2>err & "
        "while [ ! -f f/3.png ] && kill -0 $!; do sleep 0.01; done; sleep 1; kill -TERM $!; wait $!; echo $? >status");
    EXPECT_EQ(contents_of("status"), "143\n");
    EXPECT_THAT(files_in(), ElementsAre("a.partial.mp4", "err", "f", "s.json", "slow.json", "status"));
    EXPECT_THAT(run_ffprobe("a.partial.mp4", "stream=nb_read_frames"), testing::ContainsRegex("=[1-5]\n"));
}

}  // namespace
}  // namespace plume
