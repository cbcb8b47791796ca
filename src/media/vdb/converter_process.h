#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

namespace plume::vdb {

/// The converter ended before it had sent or received all that it should.
struct ConverterStopped : std::runtime_error {
    int exit_status;  ///< A `Status`, or -1 after a signal.
    int signal;
    ConverterStopped(const std::string& last_words, int status, int signal_number)
        : std::runtime_error(last_words), exit_status(status), signal(signal_number) {}
};

/// A run of the converter (converter/main.cpp), which is embedded in Plume so that a lone copy of the program works.
/// It starts when something is first sent, and again after it has stopped. That takes about 50 ms, so keep it for a
/// whole sequence.
class ConverterProcess {
public:
    ConverterProcess() = default;
    ~ConverterProcess() { stop(); }
    ConverterProcess(const ConverterProcess&) = delete;
    ConverterProcess& operator=(const ConverterProcess&) = delete;

    /// These throw ConverterStopped, or MachineError if it cannot be started, as when OpenVDB is not installed. What is
    /// sent is buffered until the next `flush` or `receive`.
    void send(const void* data, size_t size);
    void receive(void* data, size_t size);
    void flush();
    /// Ends the process if it still runs, and returns its status as `waitpid` gives it.
    int stop();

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

    void start();
    [[noreturn]] void throw_stopped();

    File socket_{nullptr, std::fclose};
    File log_{nullptr, std::fclose};  ///< Its standard output and error.
    pid_t process_ = -1;
    std::string unsent_;
};

}  // namespace plume::vdb
