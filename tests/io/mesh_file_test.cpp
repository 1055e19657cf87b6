#include <gmock/gmock.h>

#include <algorithm>

#include "meniscus/scene_file.h"
#include "support/scratch_folder.h"
#include "support/shared_files.h"

namespace meniscus {
namespace {

using testing::AllOf;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

using Bounds = std::array<float, 6>;  // The lowest corner, then the highest.

Bounds boundsOf(const Mesh& mesh) {
  Bounds bounds{1e30F, 1e30F, 1e30F, -1e30F, -1e30F, -1e30F};
  for (const auto& vertex : mesh.vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      bounds[axis] = std::min(bounds[axis], vertex[axis]);
      bounds[axis + 3] = std::max(bounds[axis + 3], vertex[axis]);
    }
  }
  return bounds;
}

double signedVolume(const Mesh& mesh) {
  double sum = 0;
  for (const auto& [i, j, k] : mesh.triangles) {
    for (int x = 0; x < 3; ++x) {
      const int y = (x + 1) % 3;
      const int z = (x + 2) % 3;
      const auto& b = mesh.vertices[j];
      const auto& c = mesh.vertices[k];
      sum += mesh.vertices[i][x] * (double{b[y]} * c[z] - double{b[z]} * c[y]);
    }
  }
  return sum / 6;
}

// 1 x 2 x 3, of quads in two groups, with a stray line and a material file that does not exist.
constexpr const char* boxObj = R"(mtllib absent.mtl
v 0 0 0
v 1 0 0
v 1 2 0
v 0 2 0
v 0 0 3
v 1 0 3
v 1 2 3
v 0 2 3
v 9 9 9
g ends
usemtl paint
f 1 4 3 2
f 5 6 7 8
g sides
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
l 1 9
)";

class MeshFile : public testing::Test {
 protected:
  test::ScratchFolder scratch;
};

TEST_F(MeshFile, JoinsPartsAndSplitsQuads) {
  const auto mesh = loadMesh(scratch.write("ma boîte.OBJ", boxObj));
  EXPECT_EQ(mesh->triangles.size(), 12);
  EXPECT_EQ(mesh->vertices.size(), 8);
  EXPECT_EQ(boundsOf(*mesh), (Bounds{0, 0, 0, 1, 2, 3}));
  EXPECT_DOUBLE_EQ(signedVolume(*mesh), 6);
}

TEST_F(MeshFile, TurnsZUpToYUpWithoutMirroring) {
  const auto mesh = loadMesh(scratch.write("box.obj", boxObj), UpAxis::z);
  EXPECT_EQ(boundsOf(*mesh), (Bounds{0, 0, -2, 1, 3, 0}));
  EXPECT_DOUBLE_EQ(signedVolume(*mesh), 6);
}

TEST_F(MeshFile, AppliesNestedTransformsAndKeepsAMirroredPartOutward) {
  const std::array<float, 36> tetrahedron{0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                                          0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
  scratch.write("mes données.bin", {reinterpret_cast<const char*>(tetrahedron.data()), sizeof tetrahedron});
  const auto mesh = loadMesh(scratch.write("pair.gltf", R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"scale": [2, 2, 2], "children": [1, 2]},
              {"mesh": 0, "translation": [1, 0, 0]}, {"mesh": 0, "scale": [-1, 1, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 144}],
    "buffers": [{"uri": "mes%20donn%C3%A9es.bin", "byteLength": 144}]})"));
  EXPECT_EQ(boundsOf(*mesh), (Bounds{-2, 0, 0, 4, 2, 2}));
  EXPECT_DOUBLE_EQ(signedVolume(*mesh), 2 * 8.0 / 6);
}

TEST_F(MeshFile, PassesOverAnEmptyPart) {
  const auto mesh =
      loadMesh(scratch.write("patches.stl",
                             "solid inlet\nendsolid inlet\nsolid wall\nfacet normal 0 0 1\nouter loop\n"
                             "vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid wall\n"));
  EXPECT_EQ(mesh->triangles.size(), 1);
}

TEST_F(MeshFile, ReadsEveryKindOfTextPastAByteOrderMark) {
  const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 2, 0};
  scratch.write("corners.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  const std::pair<const char*, std::string> files[] = {
      {"marked.obj", "v 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nv 9 9 9\r\nf 1 2 3\r\n"},
      {"marked.stl",
       "solid a\r\nfacet normal 0 0 1\r\nouter loop\r\n"
       "vertex 0 0 0\r\nvertex 1 0 0\r\nvertex 0 2 0\r\nendloop\r\nendfacet\r\nendsolid a\r\n"},
      {"marked.ply",
       "ply\r\nformat ascii 1.0\r\nelement vertex 3\r\nproperty float x\r\nproperty float y\r\n"
       "property float z\r\nelement face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
       "0 0 0\r\n1 0 0\r\n0 2 0\r\n3 0 1 2\r\n"},
      {"marked.gltf", R"({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "corners.bin", "byteLength": 36}]})"}};
  for (const auto& [name, text] : files) {
    EXPECT_EQ(boundsOf(*loadMesh(scratch.write(name, "\xEF\xBB\xBF" + text))), (Bounds{0, 0, 0, 1, 2, 0}))
        << name;
  }
}

TEST_F(MeshFile, NamesTheFileAndTheCauseOfARefusal) {
  const auto expectRefused = [](const std::string& file, const std::string& cause) {
    EXPECT_THAT([&] { loadMesh(file); }, ThrowsMessage<InputError>(AllOf(HasSubstr(file), HasSubstr(cause))));
  };
  expectRefused("absent.obj", "No such file");
  expectRefused(scratch.write("box.abc", boxObj), ".glb");
  expectRefused(scratch.write("wire.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2\n"), "no faces");
  expectRefused(scratch.write("nan.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n"), "NaN");
  expectRefused(scratch.write("short.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n"), "out of range");
  const std::string plyHead = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n";
  expectRefused(scratch.write("cut.ply", plyHead), "end_header");
  expectRefused(
      scratch.write(
          "short.ply",
          plyHead + "element face 1\nproperty list uchar int vertex_indices\nend_header\n0\n4 0 1 2 3\n"),
      "out of range");
  expectRefused(scratch.write("empty.stl", ""), "cannot read");
}

TEST_F(MeshFile, RefusesTooManyFacesBeforeItParsesThem) {
  const std::uint32_t faces = 10'000'001;
  const auto tooMany = ThrowsMessage<InputError>(HasSubstr("at least 10000001 triangles"));
  scratch.write("vast.stl", std::string(80, ' ').append(reinterpret_cast<const char*>(&faces), sizeof faces));
  std::filesystem::resize_file("vast.stl", 84 + 50 * std::uintmax_t{faces});
  EXPECT_THAT([] { loadMesh("vast.stl"); }, tooMany);

  std::string obj;
  for (std::uint32_t face = 0; face < faces; ++face) obj += "f 1 2 3\n";
  EXPECT_THAT([&] { loadMesh(scratch.write("vast.obj", obj)); }, tooMany);

  const auto loadPly = [&](const std::string& element) {
    loadMesh(scratch.write("vast.ply",
                           "ply\nformat binary_little_endian 1.0\nelement " + element + "\nend_header\n"));
  };
  EXPECT_THAT([&] { loadPly("face 10000001"); }, tooMany);
  EXPECT_THAT([&] { loadPly("vertex 2000000000"); }, ThrowsMessage<InputError>(HasSubstr("cut short")));
}

TEST_F(MeshFile, RefusesATextFileThatIsCutShort) {
  const std::string facet =
      "facet normal 0 0 1\r\nouter loop\r\nvertex 0 0 0\r\nvertex 1 0 0\r\nvertex 0 1 "
      "0\r\nendloop\r\nendfacet\r\n";
  const std::string stl = "solid a\r\n" + facet + "endsolid a\r\nsolid b\r\n" + facet + "endsolid b\r\n\r\n";
  const std::string ply =
      "ply\nformat ascii 1.0\ncomment element of 9\nelement vertex 3\nproperty float x\nproperty float "
      "y\nproperty float z\n"
      "element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 "
      "1 0";
  for (const auto& [name, text, lost] : {std::tuple("mesh.stl", stl, 70), {"mesh.ply", ply, 7}}) {
    EXPECT_EQ(loadMesh(scratch.write(name, text))->triangles.size(), 2) << name;
    const std::string cut = scratch.write(name, text.substr(0, text.size() - lost));
    EXPECT_THAT([&] { loadMesh(cut); }, ThrowsMessage<InputError>(HasSubstr("cut short"))) << name;
  }
}

TEST_F(MeshFile, ReadsOtherPeoplesMeshes) {
  SKIP_WITHOUT_SHARED_FILES();
  struct Known {
    const char* name;
    std::size_t triangles;
    Bounds bounds;
    double volume;  // 0 for an open mesh.
  };
  for (const auto& [name, triangles, bounds, volume] : {
           Known{"spot_quadrangulated.obj",
                 5856,
                 {-0.47155, -0.73678, -0.66891, 0.47155, 0.95365, 1.049},
                 0.717887},
           Known{"pot_A.obj", 324, {-0.7, 0, -0.5, 0.7, 0.5, 0.5}, 0},
           Known{"Base_SO101.stl", 9558, {-55.463, 0, -16, 55.463, 72, 71}, 122690},
           Known{"featuretype.STL", 3476, {-2.5, -1.25, 0, 2.5, 1.25, 1.375}, 11.6277},
           Known{"Blocks.stl", 7742, {-11, 0, -10, 5, 5, 10}, 1583.18},
           Known{"fixed_top.ply", 4772, {-60.001, 0, -60.001, 60.001, 10, 60.001}, 26449.3},
           Known{"bowl.gltf", 256, {-0.475, 0, -0.475, 0.475, 0.3, 0.475}, 0.0919315},
           Known{"CesiumMilkTruck.glb", 3624, {-2.4309, 0.001452, -1.396, 2.438, 2.5844, 1.396}, 0},
       }) {
    SCOPED_TRACE(name);
    const auto mesh = loadMesh(test::sharedFile("data/meshes") / name);
    EXPECT_EQ(mesh->triangles.size(), triangles);
    EXPECT_THAT(boundsOf(*mesh), Pointwise(FloatNear(1e-4F * bounds[3]), bounds));
    if (volume > 0) {
      EXPECT_NEAR(signedVolume(*mesh), volume, 1e-4 * volume);
    }
  }
}

}  // namespace
}  // namespace meniscus
