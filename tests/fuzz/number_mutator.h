#pragma once

#include <array>
#include <random>
#include <string>

extern "C" size_t LLVMFuzzerMutate(char* data, size_t size, size_t max_size);

namespace plume {

/// Most changes of a byte only break JSON's syntax. So half of the mutations put another number in place of one.
inline size_t mutate_bytes_or_number(char* data, size_t size, size_t max_size, unsigned seed) {
    constexpr std::array numbers{"0",   "1",    "2",      "3",          "4",     "5",         "-1",
                                 "0.5", "1e-4", "1e-300", "999",        "5121",  "5123",      "5125",
                                 "1e4", "1e6",  "-1e6",   "2147483647", "1e300", "4294967296"};
    std::mt19937 random(seed);
    std::string text(data, size);
    const size_t digit = text.find_first_of("0123456789", random() % (size + 1));
    if (random() % 2 == 0 || digit == std::string::npos) return LLVMFuzzerMutate(data, size, max_size);
    constexpr const char* number_characters = "0123456789.-";
    const size_t start = text.find_last_not_of(number_characters, digit) + 1;
    text.replace(start, text.find_first_not_of(number_characters, digit) - start, numbers[random() % numbers.size()]);
    return text.copy(data, max_size);
}

}  // namespace plume
