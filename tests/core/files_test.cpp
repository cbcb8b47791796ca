#include "core/files.h"

#include <gmock/gmock.h>

#include "core/errors.h"
#include "support/files.h"

namespace plume {
namespace {

using ReadFile = InEmptyFolder;

TEST_F(ReadFile, ReturnsEveryByteUpToTheLimit) {
    std::string bytes(1 << 20, '\0');
    bytes.back() = '\r';
    save("a", bytes);
    EXPECT_TRUE(read_file("a", 1) == bytes);
    save("a", bytes + "!");
    EXPECT_EQ(thrown_message<InputError>([] { read_file("a", 1); }), "it is larger than 1 MiB");
}

TEST_F(ReadFile, NamesTheCauseOfAFailure) {
    EXPECT_EQ(thrown_message<InputError>([] { read_file(".", 1); }), "it is a folder");
    EXPECT_EQ(thrown_message<InputError>([] { read_file("absent", 1); }), "No such file or directory");
    EXPECT_EQ(thrown_message<InputError>([] { read_file("/dev/zero", 1); }), "it is not a regular file");
    EXPECT_EQ(thrown_message<InputError>([] { read_file("/dev/zero", 1, Pipes::allow); }), "it is larger than 1 MiB");
}

}  // namespace
}  // namespace plume
