#include "render/splats/gpu_sort.h"

#include "render/shader_constants.h"
#include "render/shaders.h"

namespace plume {

GpuSort::GpuSort()
    : count_program_(load_compute_program("sort_count.comp")),
      scan_program_(load_compute_program("sort_scan.comp")),
      scatter_program_(load_compute_program("sort_scatter.comp")) {}

const gl::Buffer& GpuSort::sort(gl::Buffer& keys, size_t count) {
    constexpr size_t digits = 256;
    static_assert(digits == group_size, "each thread of a group looks after one digit");
    const size_t blocks = groups_for(count, sort_block_size);
    for (gl::Buffer* buffer : {&other_keys_, &rows_[0], &rows_[1]}) buffer->resize(count * sizeof(uint32_t));
    counts_.resize(digits * blocks * sizeof(uint32_t));
    totals_.resize(digits * sizeof(uint32_t));

    const std::array<const gl::Buffer*, 2> key_buffers{&keys, &other_keys_};
    for (int pass = 0; pass < 4 && count > 0; ++pass) {
        const int from = pass % 2;
        const gl::Uniforms uniforms{{"key_count", static_cast<int>(count)},
                                    {"block_count", static_cast<int>(blocks)},
                                    {"shift", 8 * pass},
                                    {"Counts", &counts_},
                                    {"Totals", &totals_},
                                    {"Keys", key_buffers[from]},
                                    {"Rows", &rows_[from]},
                                    {"SortedKeys", key_buffers[1 - from]},
                                    {"SortedRows", &rows_[1 - from]}};
        gl::dispatch(count_program_, uniforms, blocks);
        gl::dispatch(scan_program_, uniforms, digits);
        gl::dispatch(scatter_program_, uniforms, blocks);
    }
    return rows_[0];
}

}  // namespace plume
