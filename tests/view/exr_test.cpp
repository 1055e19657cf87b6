#include <gmock/gmock.h>

#include <cstring>

#include "meniscus/error.h"
#include "meniscus/image.h"
#include "support/child_process.h"
#include "support/scratch_folder.h"

namespace meniscus {
namespace {

using namespace test;

TEST(Exr, IsReadBackByAnotherDecoderLayerByLayer) {
  const ScratchFolder folder;
  const Layers layers{2,
                      1,
                      {{1, 2, 3}, {-4, 5e4f, 6}},
                      {{0.1f, 0.2f, 0.3f}, {0.4f, 0.5f, 0.6f}},
                      {{0, 1, 0}, {0.6f, 0, -0.8f}},
                      {7, Layers::skyDepth},
                      {{8, 9}, {-10, 11}}};
  writeExr(layers, "frame.exr");
  const auto decoded = [](const std::string& layer) {
    runProgram(
        {"ffmpeg", "-v", "error", "-layer", layer, "-i", "frame.exr", "-f", "rawvideo", layer + ".raw"});
    const std::string bytes = readFile(layer + ".raw");
    std::vector<float> planes(bytes.size() / sizeof(float));
    std::memcpy(planes.data(), bytes.data(), bytes.size());
    return planes;
  };
  // FFmpeg gives the green plane, the blue and then the red, and takes X, Y and Z for red, green and blue.
  using testing::ElementsAre;
  EXPECT_THAT(decoded(""), ElementsAre(2, 5e4f, 3, 6, 1, -4));
  EXPECT_THAT(decoded("albedo"), ElementsAre(0.2f, 0.5f, 0.3f, 0.6f, 0.1f, 0.4f));
  EXPECT_THAT(decoded("normal"), ElementsAre(1, 0, 0, -0.8f, 0, 0.6f));

  Layers ragged = layers;
  ragged.depth.pop_back();
  EXPECT_THROW(writeExr(ragged, "ragged.exr"), OutputError);
  EXPECT_THROW(writeExr(layers, "missing/frame.exr"), OutputError);
  EXPECT_FALSE(std::filesystem::exists("ragged.exr"));
}

}  // namespace
}  // namespace meniscus
