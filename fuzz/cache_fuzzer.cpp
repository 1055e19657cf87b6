// Random bytes would never pass a checksum. So the input is a list of edits to a file of the tests' stored
// cache, which is then packed validly again. It is either refused, or gives a world that can be measured and
// stepped.
#include <zstd.h>

#include <cstring>

#include "io/cache/state_file.h"
#include "io/cache/stored_recipe.h"
#include "platform/files.h"
#include "platform/pending_file.h"
#include "support/scratch_folder.h"

namespace meniscus {
namespace {

using std::filesystem::path;

/// The input's bytes, and after them zeros.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : bytes_(bytes) {}

  template <class T>
  T next() {
    T value{};
    bytes_.remove_prefix(bytes_.copy(reinterpret_cast<char*>(&value), sizeof value));
    return value;
  }
  std::size_t below(std::size_t count) {
    return (count <= 256 ? next<std::uint8_t>() : next<std::uint16_t>()) % count;
  }
  bool oneIn(std::size_t count) { return below(count) == count - 1; }

 private:
  std::string_view bytes_;
};

/// Replaces a stretch of the values with others, which are mostly as many.
template <class Values>
void splice(Values& values, Choices& input) {
  Values added(input.below(8), {});
  const std::size_t removed = std::min(input.oneIn(4) ? input.below(1000) : added.size(), values.size());
  const auto first = values.begin() + input.below(values.size() - removed + 1);
  for (auto& value : added) value = input.next<typename Values::value_type>();
  values.insert(values.erase(first, first + removed), added.begin(), added.end());
}

/// Some chunks that the stored cache lacks can be added, as copies of others.
constexpr const char* otherNames[] = {"liquid.strip",    "liquid.share_by_id", "warning.0",
                                      "override.0.text", "solid.1.move.time",  "file.0.path",
                                      "file.0.copy",     "worst_residual"};

void editChunk(Record& record, Choices& input) {
  const auto place = input.below(record.columns().size());
  auto [name, column] = *std::next(record.columns().begin(), std::ptrdiff_t(place));
  std::visit([&](auto& values) { splice(values, input); }, column);
  record.put(input.oneIn(8) ? otherNames[input.below(std::size(otherNames))] : name, column);
}

/// The first block is the list of chunks.
void editContents(std::string& file, Choices& input) {
  constexpr std::size_t lengthAt = 12;
  constexpr std::size_t blockAt = 16;
  std::uint32_t length = 0;
  std::memcpy(&length, &file[lengthAt], sizeof length);
  std::string contents(ZSTD_getFrameContentSize(&file[blockAt], length), '\0');
  ZSTD_decompress(contents.data(), contents.size(), &file[blockAt], length);
  splice(contents, input);
  std::string block(ZSTD_compressBound(contents.size()), '\0');
  block.resize(ZSTD_compress(block.data(), block.size(), contents.data(), contents.size(), 1));
  file.replace(blockAt, length, block);
  length = block.size();
  std::memcpy(&file[lengthAt], &length, sizeof length);
}

class Trial {
 public:
  void run(Choices input) {
    const std::string name = std::array{"0003.frame", "0003.checkpoint", "scene.chunks"}[input.below(3)];
    const bool goesOn = input.oneIn(8);  // Seldom, since that is slow.
    writeEdited(name, input);
    try {
      name == "scene.chunks" ? readScene() : readState(name, goesOn);
    } catch (const InputError&) {
      return;
    } catch (const SimulationError&) {
      world_ = newWorld();
    }
  }

 private:
  void writeEdited(const std::string& name, Choices& input) {
    if (!originals_.contains(name)) originals_[name] = readChunks(stored_ / name);
    Record record = originals_[name];
    for (std::size_t edits = input.below(8); edits > 0; --edits) editChunk(record, input);
    writeChunks(record, name);
    if (!input.oneIn(4)) return;
    std::string bytes = readWholeFile(name);
    input.oneIn(2) ? editContents(bytes, input) : splice(bytes, input);
    writeWholeFile(name, bytes);
  }

  static void readScene() {
    SceneRecipe recipe = storedRecipe(".");
    sceneOf(recipe);
  }

  void readState(const std::string& name, bool goesOn) {
    const StateFile file(name);
    const bool isFrame = name.ends_with(".frame");
    isFrame ? void(file.measurements()) : void(file.timings());
    file.restore(world_);
    if (!goesOn) return;
    if (!isFrame) world_.stepToward(world_.time() + 0.01);
    world_.measure(isFrame ? WithSurface::yes : WithSurface::no);
  }

  World newWorld() const {
    SceneRecipe recipe = storedRecipe(stored_);
    return World(sceneOf(recipe), {DeviceKind::cpu, 1});
  }

  path stored_ = MENISCUS_SOURCE_DIR "/tests/io/cache/fixture/format1";
  std::map<std::string, Record> originals_;
  World world_ = newWorld();
};

}  // namespace
}  // namespace meniscus

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static meniscus::Trial trial;
  const meniscus::test::ScratchFolder scratch;
  trial.run(meniscus::Choices({reinterpret_cast<const char*>(bytes), size}));
  return 0;
}
