#include <cstdlib>

#include "cli/console.h"
#include "cli/options.h"
#include "cli/parser.h"
#include "cli/signals.h"
#include "cli/threads.h"
#include "core/simd/instruction_set.h"

int main(int argc, char** argv) {
    using namespace plume;
    using namespace plume::cli;
    install_signal_handlers();
    try {
        const std::vector<std::string> args(argv + 1, argv + argc);
        console().is_json = asks_for_json_progress(args);
        if (const char* simd_limit = std::getenv("PLUME_SIMD")) cap_instruction_set(simd_limit);
        limit_threads(0);
        return dispatch(all_commands(), args);
    } catch (const std::exception&) {
        return report_failure(std::current_exception());
    }
}
