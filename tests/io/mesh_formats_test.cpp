// What Assimp and OpenEXR would misread by themselves: far vertices, glTF's extensions, and layers.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "meniscus/scene_file.h"
#include "support/scratch_folder.h"

namespace meniscus {
namespace {

using nlohmann::json;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

/// Three numbers for each corner of each triangle.
std::vector<double> cornersOf(const std::string& file, UpAxis up = UpAxis::y) {
  const auto mesh = loadMesh(file, up);
  std::vector<double> numbers;
  for (const auto& triangle : mesh->triangles) {
    for (const std::uint32_t corner : triangle) {
      const auto [x, y, z] = mesh->vertices[corner];
      numbers.insert(numbers.end(), {mesh->origin.x + x, mesh->origin.y + y, mesh->origin.z + z});
    }
  }
  return numbers;
}

auto areNear(const std::vector<double>& numbers) { return Pointwise(DoubleNear(2e-6), numbers); }

template <class Number>
std::string bytesOf(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

class Formats : public testing::Test {
 protected:
  /// Adds an accessor, in a buffer of its own, and returns its number.
  template <class Number>
  int add(const std::vector<Number>& numbers, int componentType, int width, bool isNormalised = false) {
    const std::string bytes = bytesOf(numbers);
    const int index = int(gltf["accessors"].size());
    gltf["buffers"].push_back(
        {{"uri", scratch.write(std::to_string(index) + ".bin", bytes)}, {"byteLength", bytes.size()}});
    gltf["bufferViews"].push_back({{"buffer", index}, {"byteLength", bytes.size()}});
    gltf["accessors"].push_back({{"bufferView", index},
                                 {"componentType", componentType},
                                 {"normalized", isNormalised},
                                 {"count", numbers.size() / width},
                                 {"type", "VEC" + std::to_string(width)}});
    return index;
  }
  void addTriangle() { add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, 5126, 3); }
  std::vector<double> loaded() const { return cornersOf(scratch.write("mesh.gltf", gltf.dump())); }

  test::ScratchFolder scratch;
  json gltf = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                              "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
};

TEST_F(Formats, FarVerticesKeepTheirMillimetresInEveryKindOfFile) {
  const std::vector far{500000.001,  12.5,       9300000.002, 500000.281, 12.5,
                        9300000.002, 500000.001, 12.703,      9300000.1};
  const std::array<std::string, 3> lines{"500000.001 12.5 9300000.002\n",
                                         "5.00000281E+5\t12.5 9300000.002\r\n",
                                         "+500000.001 12.703 9300000.1\n"};
  const auto ply = [](const std::string& format) {
    return "ply\nformat " + format +
           " 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
           "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
  };
  std::string bigEndian = bytesOf(far);
  for (auto number = bigEndian.begin(); number != bigEndian.end(); number += 8)
    std::reverse(number, number + 8);
  const std::string face("\3\0\1\2", 4);
  const std::map<std::string, std::string> files{
      {"a.obj", "v 0 0 0\nv " + lines[0] + "v " + lines[1] + "v " + lines[2] + "f 2 3 4 # a side"},
      {"b.stl", "SOLID A\nFACET NORMAL 0 0 1\nOUTER LOOP\n VERTEX " + lines[0] + " VERTEX " + lines[1] +
                    " VERTEX " + lines[2] + "ENDLOOP\nENDFACET\nENDSOLID A\n"},
      {"c.ply", ply("ascii") + lines[0] + lines[1] + lines[2] + "3 0 1 2\n"},
      {"d.ply", ply("binary_little_endian") + bytesOf(far) + face},
      {"e.ply", ply("binary_big_endian") + bigEndian + face}};
  for (const auto& [name, bytes] : files)
    EXPECT_THAT(cornersOf(scratch.write(name, bytes)), areNear(far)) << name;
  EXPECT_NEAR(cornersOf("a.obj", UpAxis::z)[1], 9300000.002, 2e-6);

  addTriangle();
  gltf["nodes"][0]["translation"] = {500000.001, 0, 9300000.002};
  EXPECT_THAT(loaded(),
              areNear({500000.001, 0, 9300000.002, 500001.001, 0, 9300000.002, 500000.001, 1, 9300000.002}));
}

TEST_F(Formats, GltfInstancesAreMovedTurnedAndScaledWithinTheirNode) {
  addTriangle();
  gltf["extensionsRequired"] = {"EXT_mesh_gpu_instancing", "KHR_texture_basisu"};
  gltf["nodes"][0]["scale"] = {10, 10, 10};
  gltf["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", add<float>({0, 0, 0, 5, 0, 0}, 5126, 3)},
      {"ROTATION", add<std::int16_t>({0, 0, 0, 32767, 0, 0, 23170, 23170}, 5122, 4, true)},
      {"SCALE", add<float>({1, 1, 1, 2, 1, 1}, 5126, 3)}};
  EXPECT_THAT(loaded(), areNear({0, 0, 0, 10, 0, 0, 0, 10, 0, 50, 0, 0, 50, 20, 0, 40, 0, 0}));
}

TEST_F(Formats, QuantisedPositionsAreReadFromAGltfOrAGlb) {
  gltf["extensionsRequired"] = {"KHR_mesh_quantization"};
  add<std::int8_t>({-128, 0, 0, 127, 0, 0, 0, 127, 0, 0, 0, 0}, 5120, 3, true);
  gltf["accessors"][0]["count"] = 3;
  const std::vector<double> corners{-1, 0, 0, 1, 0, 0, 0, 1, 0};
  EXPECT_THAT(loaded(), areNear(corners));

  gltf["buffers"][0].erase("uri");
  std::string text = gltf.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  const std::uint32_t size = text.size();
  const std::string glb = "glTF" + bytesOf<std::uint32_t>({2, size + 40, size}) + "JSON" + text +
                          bytesOf<std::uint32_t>({12, 0x4e4942}) + test::readFile("0.bin");
  EXPECT_THAT(cornersOf(scratch.write("mesh.glb", glb)), areNear(corners));
  EXPECT_THAT([&] { loadMesh(scratch.write("cut.glb", glb.substr(0, glb.size() - 2))); },
              ThrowsMessage<InputError>(HasSubstr("cut short")));
}

TEST_F(Formats, AGltfThatCannotBeReadIsRefusedByItsCause) {
  addTriangle();
  const auto expectRefused = [&](const json& change, const char* cause) {
    json spoilt = gltf;
    spoilt.update(change);
    EXPECT_THAT([&] { loadMesh(scratch.write("bad.gltf", spoilt.dump())); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expectRefused({{"extensionsRequired", {"EXT_meshopt_compression"}}}, "EXT_meshopt_compression");
  expectRefused(json::parse(R"({"nodes": [{"mesh": 0, "children": [0]}]})"), "loop");
  expectRefused(json::parse(R"({"nodes": [{"mesh": 7}]})"), "not sound glTF");
  scratch.write("deep.gltf", R"({"extras": )" + std::string(200'000, '[') + std::string(200'000, ']') + "}");
  EXPECT_THAT([] { loadMesh("deep.gltf"); }, ThrowsMessage<InputError>(HasSubstr("nests deeper")));
}

TEST_F(Formats, AChainOfNodesMayBeAsLongAsItLikes) {
  addTriangle();
  gltf["nodes"] = json::array();
  for (int node = 1; node <= 50'000; ++node) gltf["nodes"].push_back({{"children", {node}}});
  gltf["nodes"].push_back({{"mesh", 0}});
  EXPECT_THAT(loaded(), areNear({0, 0, 0, 1, 0, 0, 0, 1, 0}));
}

/// One pixel, whose channels count up from 1 through the parts.
std::string writeLayers(const std::vector<std::vector<std::string>>& parts) {
  std::vector<Imf::Header> headers;
  for (const auto& channels : parts) {
    Imf::Header& header = headers.emplace_back(1, 1);
    header.setName(channels[0]);
    header.setType(Imf::SCANLINEIMAGE);
    for (const std::string& name : channels) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  }
  Imf::MultiPartOutputFile file("layers.exr", headers.data(), int(headers.size()));
  std::array<float, 16> values{};
  for (int part = 0, count = 0; part < std::ssize(parts); ++part) {
    Imf::FrameBuffer slices;
    for (const std::string& name : parts[part]) {
      values.at(count) = float(count + 1);
      slices.insert(name, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(&values.at(count++)), 4, 4));
    }
    Imf::OutputPart output(file, part);
    output.setFrameBuffer(slices);
    output.writePixels(1);
  }
  return "layers.exr";
}

TEST_F(Formats, AMultilayerExrGivesItsPictureOrNamesItsLayers) {
  const auto pixelOf = [](const std::vector<std::vector<std::string>>& parts) {
    return loadTexture(writeLayers(parts))->texels.at(0);
  };
  EXPECT_THAT(pixelOf({{"V.AO.R", "V.AO.G", "V.AO.B", "V.Combined.R", "V.Combined.G", "V.Combined.B"}}),
              ElementsAre(4, 5, 6));
  EXPECT_THAT(pixelOf({{"V.Depth.Z"}, {"sky.R", "sky.G", "sky.B"}}), ElementsAre(2, 3, 4));
  EXPECT_THAT(
      [&] {
        pixelOf({{"a.R", "a.G", "a.B", "b.R", "b.G", "b.B"}});
      },
      ThrowsMessage<InputError>(HasSubstr("a.B, a.G, a.R, b.B")));
  EXPECT_THAT([&] { pixelOf({{"V.Depth.Z"}}); }, ThrowsMessage<InputError>(HasSubstr("no R, G and B")));
}

}  // namespace
}  // namespace meniscus
