#include "io/chunks/chunk_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>

#include "platform/pending_file.h"

namespace meniscus {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "MENISCUS";
constexpr std::uint32_t format = 2;
constexpr std::uint32_t lastFormatEver = 255;
constexpr std::size_t blockValues = 1 << 20;
constexpr std::size_t mostBlockBytes = 16 * blockValues;
constexpr int compressionLevel = -3;  // On the dam, 4 % larger than level 1 in under half its time.

/// In the order of Record::Column's alternatives.
const std::array<std::pair<std::string, Record::Column>, 6> types{{{"text", std::vector<char>()},
                                                                   {"i32", std::vector<std::int32_t>()},
                                                                   {"u32", std::vector<std::uint32_t>()},
                                                                   {"u64", std::vector<std::uint64_t>()},
                                                                   {"f32", std::vector<float>()},
                                                                   {"f64", std::vector<double>()}}};

/// Neighbouring values share their high bytes, which compress only once they lie together.
template <class T>
void toPlanes(std::span<const T> values, char* __restrict planes) {
  const char* bytes = reinterpret_cast<const char*>(values.data());
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t byte = 0; byte < sizeof(T); ++byte)
      planes[byte * values.size() + i] = bytes[i * sizeof(T) + byte];
  }
}

template <class T>
void fromPlanes(const char* __restrict planes, std::span<T> values) {
  char* bytes = reinterpret_cast<char*>(values.data());
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t byte = 0; byte < sizeof(T); ++byte)
      bytes[i * sizeof(T) + byte] = planes[byte * values.size() + i];
  }
}

class BlockWriter {
 public:
  explicit BlockWriter(const std::filesystem::path& file)
      : file_(file), stream_(file_.hiddenPath(), std::ios::binary) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, compressionLevel);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
    stream_ << magic;
    writeWord(format);
  }

  void writeBlock(std::string_view bytes) {
    packed_.resize(std::max(packed_.size(), ZSTD_compressBound(bytes.size())));
    const std::size_t size =
        ZSTD_compress2(context_.get(), packed_.data(), packed_.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) file_.fail(ZSTD_getErrorName(size));
    writeWord(size);
    stream_.write(packed_.data(), std::streamsize(size));
    check();
  }

  template <class T>
  void writeColumn(const std::vector<T>& values) {
    for (std::size_t first = 0; first < values.size(); first += blockValues) {
      const std::span block(values.data() + first, std::min(blockValues, values.size() - first));
      planes_.resize(std::max(planes_.size(), block.size_bytes()));
      toPlanes(block, planes_.data());
      writeBlock({planes_.data(), block.size_bytes()});
    }
  }

  void commit() {
    stream_.close();
    check();
    file_.commit();
  }

 private:
  void writeWord(std::uint32_t word) { stream_.write(reinterpret_cast<const char*>(&word), sizeof word); }
  void check() const {
    if (!stream_) file_.fail(std::generic_category().message(errno));
  }

  PendingFile file_;
  std::ofstream stream_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::string planes_;
  std::string packed_;
};

class BlockReader {
 public:
  explicit BlockReader(const std::filesystem::path& file)
      : name_(file.string()), stream_(file, std::ios::binary | std::ios::ate) {
    if (!stream_ && errno == ENOENT) throw DamagedFile(name_ + " is missing");
    if (!stream_)
      throw InputError(fmt::format("cannot read {}: {}", name_, std::generic_category().message(errno)));
    fileSize_ = stream_.tellg();
    stream_.seekg(0);
    if (readBytes(magic.size()) != magic) fail("it does not start as a cache's files do");
    const std::uint32_t found = readWord();
    if (found > lastFormatEver) fail("its format is not a number that any version has");
    if (found > format) {
      throw InputError(fmt::format("{} has format {}, and this program reads up to {}; use a newer Meniscus",
                                   name_, found, format));
    }
  }

  std::string readBlock() {
    const std::string packed = readBytes(readLength());
    const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size > mostBlockBytes) fail("a block has no valid header");
    std::string bytes(size, '\0');
    const std::size_t result = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    if (ZSTD_isError(result) != 0) fail(ZSTD_getErrorName(result));
    return bytes;
  }

  template <class T>
  void readColumn(std::vector<T>& values, std::size_t count) {
    values.reserve(std::min(count, fileSize_));  // The count is believed only as far as its blocks are found.
    for (std::size_t first = 0; first < count; first += blockValues) {
      const std::size_t size = std::min(blockValues, count - first);
      const std::string planes = readBlock();
      if (planes.size() != size * sizeof(T)) fail("a block has the wrong size");
      values.resize(first + size);
      fromPlanes(planes.data(), std::span(values).subspan(first));
    }
  }

  void skipColumn(std::size_t count) {
    for (std::size_t first = 0; first < count; first += blockValues)
      stream_.seekg(readLength(), std::ios::cur);
  }

  [[noreturn]] void fail(const std::string& reason) const {
    throw DamagedFile(name_ + " is damaged: " + reason);
  }

 private:
  std::string readBytes(std::size_t size) {
    std::string bytes(size, '\0');
    if (!stream_.read(bytes.data(), std::streamsize(size))) fail("it is cut short");
    return bytes;
  }
  std::uint32_t readWord() {
    std::uint32_t word = 0;
    readBytes(sizeof word).copy(reinterpret_cast<char*>(&word), sizeof word);
    return word;
  }
  std::uint32_t readLength() {
    const std::uint32_t length = readWord();
    if (length > ZSTD_compressBound(mostBlockBytes)) fail("a block has the wrong size");
    return length;
  }

  std::string name_;
  std::ifstream stream_;
  std::size_t fileSize_ = 0;
};

// A JSON tree allocates as it is destroyed, which ends the program if memory has run out. So none is alive
// while a file's large buffers are made.

std::string contentsOf(const Record& record) {
  std::vector<std::string> entries;
  for (const auto& [name, column] : record.columns()) {
    const std::size_t count = std::visit([](const auto& values) { return values.size(); }, column);
    entries.push_back(fmt::format(R"({{"count":{},"name":{},"type":"{}"}})", count,
                                  nlohmann::json(name).dump(), types.at(column.index()).first));
  }
  return fmt::format("[{}]", fmt::join(entries, ","));
}

struct Entry {
  std::string name;
  std::string type;
  std::size_t count;
};

std::vector<Entry> readContents(BlockReader& reader) try {
  std::vector<Entry> entries;
  for (const nlohmann::json& chunk : nlohmann::json::parse(reader.readBlock())) {
    if (!chunk.at("count").is_number_unsigned()) reader.fail("a chunk's count is not a whole number");
    entries.push_back({chunk.at("name"), chunk.at("type"), chunk.at("count")});
  }
  return entries;
} catch (const nlohmann::json::exception& error) {
  reader.fail(error.what());
}

}  // namespace

void writeChunks(const Record& record, const std::filesystem::path& file) {
  BlockWriter writer(file);
  writer.writeBlock(contentsOf(record));
  for (const auto& [name, column] : record.columns())
    std::visit([&](const auto& values) { writer.writeColumn(values); }, column);
  writer.commit();
}

Record readChunks(const std::filesystem::path& file, std::string_view prefix) {
  BlockReader reader(file);
  Record record;
  for (const Entry& entry : readContents(reader)) {
    const auto* type = std::ranges::find(types, entry.type, [](const auto& known) { return known.first; });
    if (type == types.end() || !entry.name.starts_with(prefix)) {
      reader.skipColumn(entry.count);
      continue;
    }
    Record::Column column = type->second;
    std::visit([&](auto& values) { reader.readColumn(values, entry.count); }, column);
    record.put(entry.name, std::move(column));
  }
  return record;
}

}  // namespace meniscus
