#include <csignal>
#include <cstdlib>
#include <new>

#include "cli/parser.h"
#include "core/errors.h"
#include "core/simd/instruction_set.h"
#include "job/interrupt.h"
#include "job/watchdog.h"

namespace plume::cli {
namespace {

/// Prints the exception's message, and returns its exit status.
int report_failure(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const InputError& error) {
        print_message(error.what());
        return bad_input;
    } catch (const Interrupted& interruption) {
        print_message(interruption.what());
        return signalled + interruption.signal;
    } catch (const std::bad_alloc&) {
        print_message("out of memory; lower --detail or --size");
        return machine_failed;
    } catch (const std::exception& error) {
        print_message(error.what());
        return machine_failed;
    }
}

}  // namespace
}  // namespace plume::cli

int main(int argc, char** argv) {
    using namespace plume;
    using namespace plume::cli;
    std::signal(SIGPIPE, SIG_IGN);  // so that a closed pipe fails the write with EPIPE, which is reported
    Watchdog::set_exit([](const std::exception_ptr& failure) { std::_Exit(report_failure(failure)); });
    try {
        if (const char* simd_limit = std::getenv("PLUME_SIMD")) cap_instruction_set(simd_limit);
        return dispatch(all_commands(), {argv + 1, argv + argc});
    } catch (const std::exception&) {
        return report_failure(std::current_exception());
    }
}
