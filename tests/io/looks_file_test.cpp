// The keys for materials and lights, and the pictures that they name.
#include <gmock/gmock.h>

#include "meniscus/image.h"
#include "meniscus/scene_file.h"
#include "support/scratch_folder.h"

namespace meniscus {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::FloatNear;
using testing::HasSubstr;

class LooksFile : public testing::Test {
 protected:
  Scene load(const std::string& extra) {
    return loadScene(
        folder.write("a.toml", "[domain]\nsize = [1, 2, 3]\ncell = 0.1\n[time]\nduration = 2\n" + extra));
  }

  std::string verdict(const std::string& extra) {
    try {
      load(extra);
      return "valid";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  test::ScratchFolder folder;
};

TEST_F(LooksFile, KeysReachTheirMembers) {
  const Scene scene = load(R"(
[liquid]
scattering = 2
index = 1.4
[surface]
ripples = 0.1
ripple_length = 0.2
[floor]
grid = 0.5
grid_color = [0, 0.5, 1]
outline = true
[[solid]]
shape = "prism"
radius = 1
height = 2
material = "glass"
glass = "N-SF11"
absorption = [1, 2, 3]
[[solid]]
size = [1, 1, 1]
wall = 0.1
material = "emissive"
intensity = 4
[[light]]
kind = "laser"
position = [1, 2, 3]
wavelength = 532
haze = 0.5
[[light]]
kind = "laser"
position = [0, 0, 0]
)");
  EXPECT_EQ(scene.liquid.scattering, 2);
  EXPECT_EQ(scene.liquid.index, 1.4);
  EXPECT_THAT(scene.surface, FieldsAre(SurfaceKernel::anisotropic, 0.1, 0.2, std::nullopt, 20));
  EXPECT_EQ(scene.floor.paint.grid, 0.5);
  EXPECT_THAT(scene.floor.paint.gridColor.value(), FieldsAre(0, 0.5, 1));
  EXPECT_EQ(scene.floor.outline, true);
  EXPECT_THAT(scene.solids.at(0).glass, FieldsAre(GlassKind::flint, std::nullopt, FieldsAre(1, 2, 3)));
  EXPECT_THAT(scene.solids.at(1).color, FieldsAre(1, 1, 1));
  EXPECT_EQ(scene.solids.at(1).intensity, 4);
  EXPECT_THAT(scene.lights.at(0).position, FieldsAre(1, 2, 3));
  EXPECT_EQ(scene.lights.at(0).wavelength, 532);
  EXPECT_EQ(scene.lights.at(0).haze, 0.5);
  EXPECT_EQ(scene.lights.at(1).wavelength, std::nullopt);
}

TEST_F(LooksFile, AnErrorNamesItsKey) {
  folder.write("torn.png", "\x89PNG\r\n\x1a\n");
  folder.write("torn.exr", "v/1\1");
  folder.write("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 20000\n");
  folder.write("a.tiff", "II*");
  const std::vector<std::array<std::string, 3>> cases{
      {"[[light]]\nkind = 'spot'", "light[0].position", "is missing"},
      {"[[light]]\nkind = 'laser'\nposition = [0, 0, 0]\nwavelength = 0.532", "light[0].wavelength", "380"},
      {"[[light]]\nwavelength = 532", "light[0].wavelength", "laser"},
      {"[[solid]]\nshape = 'plane'\nindex = 1.5", "solid[0].index", "glass"},
      {"[[solid]]\nsize = [1, 1, 1]\nwall = 0.5", "solid[0].wall", "half the width"},
      {"[floor]\ngrid = 0", "floor.grid", "zero"},
      {"[floor]\ntexture = 'none.png'", "floor.texture", "none.png"},
      {"[floor]\ntexture = 'torn.png'", "floor.texture", "torn.png"},
      {"[floor]\ntexture = 'a.tiff'", "floor.texture", "must end in"},
      {"[[light]]\nkind = 'environment'\nfile = 'torn.exr'", "light[0].file", "torn.exr"},
      {"[[light]]\nkind = 'environment'\nfile = 'huge.hdr'", "light[0].file", "over the limit"}};
  for (const auto& [extra, key, cause] : cases)
    EXPECT_THAT(verdict(extra),
                testing::AllOf(HasSubstr("a.toml:"), HasSubstr(key + ": "), HasSubstr(cause)));
}

TEST_F(LooksFile, PicturesComeAsLinearLightWithTheTopRowFirst) {
  const auto isAbout = [](float red, float green, float blue) {
    return ElementsAre(FloatNear(red, 0.002f), FloatNear(green, 0.002f), FloatNear(blue, 0.002f));
  };
  writePng({1, 2, {255, 128, 0, 255, 0, 0, 0, 255}}, "my tiles.PNG");
  EXPECT_THAT(load("[floor]\ntexture = 'my tiles.PNG'").floor.paint.texture->texels,
              ElementsAre(isAbout(1, 0.2159f, 0), isAbout(0, 0, 0)));

  // Mantissas of 128, 64 and 32, times 2 to the power of 131 - 136.
  folder.write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x83");
  EXPECT_THAT(loadTexture("sky.hdr")->texels, ElementsAre(isAbout(4, 2, 1)));

  const std::vector<std::array<float, 3>> radiance{{40, 2, -1}, {0, 0.5f, 0}};
  writeExr({1, 2, radiance, radiance, radiance, {1, 1}, {{0, 0}, {0, 0}}}, "sky.exr");
  EXPECT_THAT(loadTexture("sky.exr")->texels, ElementsAre(isAbout(40, 2, 0), isAbout(0, 0.5f, 0)));
}

}  // namespace
}  // namespace meniscus
