#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace plume {

/// A fixture whose tests each run in an empty current folder.
class InEmptyFolder : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_NE(mkdtemp(folder_.data()), nullptr);
        std::filesystem::current_path(folder_);
    }
    void TearDown() override {
        std::filesystem::current_path(original_folder_);
        std::filesystem::remove_all(folder_);
    }

    static std::string contents_of(const std::filesystem::path& path) {
        std::ostringstream bytes;
        bytes << std::ifstream(path, std::ios::binary).rdbuf();
        return bytes.str();
    }

    static void save(const std::filesystem::path& path, std::string_view bytes) {
        std::ofstream(path, std::ios::binary) << bytes;
    }

    /// The sorted file names, including hidden ones.
    static std::vector<std::string> files_in(const std::filesystem::path& folder = ".") {
        std::vector<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) names.push_back(entry.path().filename());
        std::sort(names.begin(), names.end());
        return names;
    }

    /// The stdout of a shell command, which must succeed.
    static std::string shell_output(const std::string& command) {
        FILE* pipe = popen(command.c_str(), "r");
        std::string bytes;
        std::array<char, 4096> chunk{};
        while (const size_t size = std::fread(chunk.data(), 1, chunk.size(), pipe)) bytes.append(chunk.data(), size);
        EXPECT_EQ(pclose(pipe), 0) << command;
        return bytes;
    }

    /// The raw pixels of every frame of an image or a video, as the ffmpeg program decodes them.
    static std::vector<uint8_t> decode_with_ffmpeg(const std::string& path, const std::string& pixel_format) {
        const std::string bytes =
            shell_output("ffmpeg -nostdin -v error -i 'file:" + path + "' -f rawvideo -pix_fmt " + pixel_format + " -");
        return {bytes.begin(), bytes.end()};
    }

    /// Entries of a video, such as "stream=width,height", as ffprobe reads them: one "name=value" to a line.
    static std::string run_ffprobe(const std::string& path, const std::string& entries) {
        return shell_output("ffprobe -v error -count_frames -of default=noprint_wrappers=1 -show_entries " + entries +
                            " 'file:" + path + "'");
    }

private:
    std::filesystem::path original_folder_ = std::filesystem::current_path();
    std::string folder_ = std::filesystem::temp_directory_path() / "plume-test-XXXXXX";
};

/// The message of the `Error` that `action` throws, or "nothing was thrown".
template <class Error, class Action>
std::string thrown_message(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing was thrown";
}

}  // namespace plume
