#pragma once

#include <vector>

#include "media/libav/libav.h"

struct AVFilterContext;
struct AVFilterGraph;

namespace plume::av {

/// A libavfilter graph. The library is loaded with dlopen on first use, because linking it would slow every launch.
/// Failures throw MachineError.
class FilterGraph {
public:
    /// What to install if the library cannot be loaded. Empty if it can.
    static std::string missing_library();

    /// `description` is in libavfilter's syntax, with a `buffer` for each input and one `buffersink`.
    explicit FilterGraph(const std::string& description);

    /// Inputs are numbered in the order of the description. A null frame ends that input.
    void push(size_t input, AVFrame* frame);
    /// Null if no frame is ready.
    Owned<AVFrame> pull();

private:
    std::unique_ptr<AVFilterGraph, void (*)(AVFilterGraph*)> graph_;
    std::vector<AVFilterContext*> inputs_;
    AVFilterContext* output_ = nullptr;
};

}  // namespace plume::av
