#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace plume::vdb {

/// The converter ended before it had sent or received all that it should.
struct ConverterStopped : std::runtime_error {
    int exit_status;  ///< A `Status`, or -1 after a signal.
    int signal;
    ConverterStopped(const std::string& last_words, int status, int signal_number)
        : std::runtime_error(last_words), exit_status(status), signal(signal_number) {}
};

/// A run of the converter (converter/main.cpp), which is embedded in Plume so that a lone copy of the program works.
/// Each function throws MachineError if it cannot be started, as when the OpenVDB library is not installed.
class ConverterProcess {
public:
    explicit ConverterProcess(std::vector<std::string> arguments);
    ~ConverterProcess();
    ConverterProcess(const ConverterProcess&) = delete;
    ConverterProcess& operator=(const ConverterProcess&) = delete;

    /// Both throw ConverterStopped. What is sent is buffered until the next `receive`.
    void send(const void* data, size_t size);
    void receive(void* data, size_t size);

    template <class Record>
    void send(const Record& record) {
        send(&record, sizeof record);
    }
    template <class Record>
    Record receive() {
        Record record{};
        receive(&record, sizeof record);
        return record;
    }

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    void flush();
    /// Ends the process if it still runs, and returns its status as `waitpid` gives it.
    int end();
    [[noreturn]] void throw_stopped();

    File socket_{nullptr, std::fclose};
    File log_{nullptr, std::fclose};  ///< Its standard output and error.
    pid_t process_ = -1;
    std::string unsent_;
};

}  // namespace plume::vdb
