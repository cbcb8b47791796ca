#include "media/video/image_spool.h"

#include <libdeflate.h>

#include <memory>

namespace plume {

ImageSpool::ImageSpool(const std::filesystem::path& output)
    : file_(output, {}, AtomicFile::SpecialFiles::always_temporary), reader_(file_.working_path(), std::ios::binary) {
    std::error_code ignored;  // if unlinking fails, `file_` removes it on destruction
    std::filesystem::remove(file_.working_path(), ignored);
}

void ImageSpool::push(const Image& image) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    size_ = image.size;
    compressed_.resize(libdeflate_deflate_compress_bound(compressor.get(), image.rgba.size()));
    const size_t length = libdeflate_deflate_compress(compressor.get(), image.rgba.data(), image.rgba.size(),
                                                      compressed_.data(), compressed_.size());
    file_.write({reinterpret_cast<const char*>(&length), sizeof length});
    file_.write({compressed_.data(), length});
}

void ImageSpool::pop(Image& image) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    image.size = size_;
    image.rgba.resize(4 * size_.area());
    size_t length = 0;
    if (!reader_.read(reinterpret_cast<char*>(&length), sizeof length) || length > compressed_.size() ||
        !reader_.read(compressed_.data(), static_cast<std::streamsize>(length)) ||
        libdeflate_deflate_decompress(decompressor.get(), compressed_.data(), length, image.rgba.data(),
                                      image.rgba.size(), nullptr) != LIBDEFLATE_SUCCESS) {
        file_.fail("the frames spooled beside it cannot be read back");
    }
}

}  // namespace plume
