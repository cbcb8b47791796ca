#include "media/libav/filter_graph.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <span>

#include "core/errors.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace plume::av {
namespace {

constexpr const char* filter_library_name = "libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR);

void* filter_library() {
    static void* const library = dlopen(filter_library_name, RTLD_LAZY);
    return library;
}

void* load_filter_symbol(const char* name) {
    void* function = filter_library() != nullptr ? dlsym(filter_library(), name) : nullptr;
    if (function == nullptr) throw MachineError(fmt::format("cannot load {} from {}", name, filter_library_name));
    return function;
}

/// Looks up a libavfilter function with dlsym, and casts it to the type that its header declares.
#define LOADED(name) reinterpret_cast<decltype(&(name))>(load_filter_symbol(#name))

void check_filter_result(int result) {
    if (result < 0) throw MachineError("libavfilter failed: " + error_text(result));
}

}  // namespace

std::string FilterGraph::missing_library() {
    if (filter_library() != nullptr) return {};
    return fmt::format("{} cannot be loaded; install Debian's libavfilter{}", filter_library_name,
                       LIBAVFILTER_VERSION_MAJOR);
}

FilterGraph::FilterGraph(const std::string& description)
    : graph_(LOADED(avfilter_graph_alloc)(), [](AVFilterGraph* graph) {
          LOADED(avfilter_graph_free)
          (&graph);
      }) {
    if (!graph_) throw std::bad_alloc();
    graph_->nb_threads = 1;
    check_filter_result(LOADED(avfilter_graph_parse_ptr)(graph_.get(), description.c_str(), nullptr, nullptr, nullptr));
    for (AVFilterContext* filter : std::span(graph_->filters, graph_->nb_filters)) {
        const std::string_view name = filter->filter->name;
        if (name == "buffer") inputs_.push_back(filter);
        if (name == "buffersink") output_ = filter;
    }
    check_filter_result(LOADED(avfilter_graph_config)(graph_.get(), nullptr));
}

void FilterGraph::push(size_t input, AVFrame* frame) {
    check_filter_result(LOADED(av_buffersrc_write_frame)(inputs_.at(input), frame));
}

Owned<AVFrame> FilterGraph::pull() {
    Owned<AVFrame> frame = own(av_frame_alloc());
    const int result = LOADED(av_buffersink_get_frame)(output_, frame.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return nullptr;
    check_filter_result(result);
    return frame;
}

}  // namespace plume::av
