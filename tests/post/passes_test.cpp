// The denoisers and tone mapping, on a film whose true picture is known.
#include <functional>

#include "kernel/random.h"
#include "meniscus/scene.h"
#include "post/atrous_denoiser.h"
#include "post/open_image_denoise.h"
#include "post/post_process.h"
#include "post/temporal.h"
#include "post/tone_curve.h"
#include "render/camera/aiming.h"
#include "support/every_device.h"
#include "support/figures.h"

namespace meniscus {
namespace {

using test::expectFigure;

ON_EVERY_DEVICE(Film);

const ivec2 size(150, 96);  // No multiple of a vector's width.

/// White, at a pixel's distance of one cell.
struct Patch {
  vec3 normal;
  float z;
  float light;
};

/// Eight paths a pixel, side by side. As in a room, one in `rarity` finds all the light.
std::vector<vec3> filtered(Device& device, const std::function<Patch(vec2)>& patchAt, float rarity,
                           int widestSpacing = 34) {
  constexpr uint samples = 8;
  AtrousDenoiser filter(device, size);
  std::vector<FilmPixel> film(pixelsIn(size), FilmPixel{});
  std::vector<GBufferTexel> gbuffer(film.size());
  uint random = 1;
  for (uint sample = 0; sample < samples; ++sample) {
    for (uint pixel = 0; pixel < film.size(); ++pixel) {
      const vec2 place = vec2(placeOfPixel(size, pixel)) + vec2((float(sample) + 0.5f) / samples, 0.5f);
      const Patch patch = patchAt(place);
      film[pixel].albedo += 1;
      film[pixel].feature += vec4(patch.normal, place.y);
      film[pixel].indirect += vec4(vec3(nextRandom(random) * rarity < 1 ? rarity * patch.light : 0), 1);
      gbuffer[pixel] = {vec3(place, patch.z), 500 - patch.z};
    }
    filter.addGBuffer(device.store(gbuffer));
  }
  filter.resolve(device.store(film), samples, 1, widestSpacing);
  return device.download(filter.radiance());
}

double meanOfColumn(const std::vector<vec3>& picture, int column) {
  double sum = 0;
  for (int row = 0; row < size.y; ++row) sum += picture[pixelAt(size, {column, row})].y;
  return sum / size.y;
}

double errorFrom(const std::vector<vec3>& picture, double truth) {
  double squares = 0;
  for (const vec3& pixel : picture) squares += std::pow(pixel.y - truth, 2);
  return std::sqrt(squares / double(picture.size()));
}

const auto evenWall = [](vec2) { return Patch{{0, 0, 1}, 0, 1}; };

TEST_P(Film, LeavesNoBlotchesOnAWallAndLosesNoLight) {
  const std::vector<vec3> noisy = filtered(device(), evenWall, 10, 0);
  EXPECT_NEAR(errorFrom(noisy, 1), std::sqrt(9.0 / 8), 0.03) << "with the filter off";
  const std::vector<vec3> picture = filtered(device(), evenWall, 10);
  // A Gaussian as wide as the filter would leave 1 % in the middle and 2 % in the corners. The filter
  // leaves 2.09 % of this noise, and the bound is a tenth above that.
  expectFigure("error left of 106 %", 100 * errorFrom(picture, 1), 0, 2.3);
  double gain = 0;
  for (int column = 0; column < size.x; ++column)
    gain += meanOfColumn(picture, column) - meanOfColumn(noisy, column);
  EXPECT_NEAR(gain / size.x, 0, 0.005);
}

TEST_P(Film, KeepsEdgesSharpAndAntialiased) {
  // A corner, and then a step between parallel walls. Either covers a quarter of column 70.
  for (const Patch bright : {Patch{{1, 0, 0}, 0, 4}, Patch{{0, 0, 1}, 100, 4}}) {
    const std::vector<vec3> picture = filtered(
        device(), [&](vec2 place) { return place.x < 70.25f ? bright : evenWall(place); }, 4);
    EXPECT_NEAR(meanOfColumn(picture, 69), 4, 0.15);
    EXPECT_NEAR(meanOfColumn(picture, 70), 1.75, 0.3);
    EXPECT_NEAR(meanOfColumn(picture, 71), 1, 0.06);
  }
}

TEST_P(Film, KeepsAShadowThatStandsOutOfTheNoise) {
  const std::vector<vec3> picture = filtered(
      device(),
      [](vec2 place) {
        return Patch{{0, 0, 1}, 0, abs(place.x - 70) < 8 ? 0.3f : 1};
      },
      1.2f);
  EXPECT_NEAR(meanOfColumn(picture, 70), 0.3, 0.05);
  EXPECT_NEAR(meanOfColumn(picture, 90), 1, 0.02);
}

TEST_P(Film, SpoilsOnePixelAtMostWithWhatIsNotFinite) {
  const auto flawed = [](vec2 place) { return Patch{{0, 0, 1}, 0, ivec2(place) == size / 2 ? NAN : 1}; };
  EXPECT_LE(std::ranges::count_if(filtered(device(), flawed, 1), [](vec3 color) { return !(color.y > 0.9); }),
            1);
}

/// A white wall in light of 1, seen by a camera at the origin. Pixels with no `indirect` gathered nothing.
class LiveWall {
 public:
  explicit LiveWall(Device& device) : device_(&device), history_(device, size), filter_(device, size) {}

  /// The wall has moved right by `shift` pixels since the last frame.
  std::vector<vec3> frame(const std::function<vec4(ivec2)>& indirectAt, float shift) {
    const Lens lens{vec3(0), {-0.5f * size.x, 0.5f * size.y, -100}, {1, 0, 0}, {0, -1, 0}, size};
    std::vector<FilmPixel> film(pixelsIn(size));
    std::vector<GBufferTexel> gbuffer(film.size());
    for (uint pixel = 0; pixel < film.size(); ++pixel) {
      const ivec2 place = placeOfPixel(size, pixel);
      const vec3 point = lens.topLeft + vec3(float(place.x) + 0.5f, -float(place.y) - 0.5f, 0);
      film[pixel] = {vec3(0), vec3(1), vec4(0, 0, 1, point.y), indirectAt(place)};
      gbuffer[pixel] = {point, length(point), {0, 0, 1}, noBrick, {shift, 0, 0}, 1};
    }
    const Buffer<FilmPixel> stored = device_->store(film);
    history_.reproject(stored, device_->store(gbuffer), lens, intervalBetween(lens, lens, 1), 16);
    filter_.resolve(stored, 1, 1, 13);
    return device_->download(filter_.radiance());
  }

 private:
  Device* device_;
  TemporalAccumulator history_;
  AtrousDenoiser filter_;
};

// Just short of a power of two, a place rounds up to the next pixel's middle.
TEST_P(Film, MakesNoLightOfTheSlightestMotion) {
  const auto withGaps = [](ivec2 place) { return vec4(place.x % 32 == 31 ? 0 : 1); };
  for (int millionths = 1; millionths <= 10; ++millionths) {
    LiveWall wall(device());
    wall.frame(withGaps, 0);
    EXPECT_LT(errorFrom(wall.frame(withGaps, 1e-6f * float(millionths)), 1), 1e-5) << millionths;
  }
}

TEST_P(Film, KeepsWhatIsNotFiniteOutOfItsHistory) {
  for (const float flaw : {NAN, INFINITY}) {
    LiveWall wall(device());
    const auto flawed = [&](ivec2 place) { return vec4(vec3(place == size / 2 ? flaw : 1), 1); };
    EXPECT_LT(errorFrom(wall.frame(flawed, 0), 1), 0.01) << "one pixel may be black";
    EXPECT_LT(errorFrom(wall.frame([](ivec2) { return vec4(1); }, 0.5f), 1), 1e-5);
  }
}

TEST(OpenImageDenoise, SmoothsAWallOrIsRefusedByName) {
#ifdef MENISCUS_OPEN_IMAGE_DENOISE
  const std::unique_ptr<Device> device = openDevice({DeviceKind::cpu, 1});
  const Buffer<vec3> radiance = device->store(filtered(*device, evenWall, 2, 0));
  const std::vector film(radiance.size(), FilmPixel{vec3(0), vec3(1), vec4(0, 0, 1, 0), vec4(0)});
  openImageDenoise(*device, device->store(film), 1, size, radiance);
  expectFigure("error left of 35 %", 100 * errorFrom(device->download(radiance), 1), 0, 5);
#else
  EXPECT_THROW(requireOpenImageDenoise(), SceneError);
  GTEST_SKIP() << "this build has no Open Image Denoise";
#endif
}

/// Between the least part of a colour and the greatest, where the middle one lies.
float hueOf(vec3 color) { return (color.y - color.z) / (color.x - color.z); }

TEST(ToneCurve, RollsHighlightsOffToWhiteWithoutTurningTheirHue) {
  const vec3 orange(1, 0.5f, 0.1f);
  vec3 last(0);
  for (int stop = -40; stop <= 40; ++stop) {
    const vec3 shown = toneCurve(std::exp2(float(stop) / 4) * orange);
    EXPECT_TRUE(all(greaterThanEqual(shown, last)) && shown.x <= 1) << stop;
    if (stop >= 2 && stop <= 20) {
      EXPECT_NEAR(hueOf(shown), hueOf(orange), 0.03) << stop;
    }
    last = shown;
  }
  EXPECT_GT(last.z, 0.99);
}

TEST(ToneCurve, ShowsSpectralColoursAsBrightAsTheyAre) {
  // CIE 1931 at 532 and at 450 nm, in linear sRGB.
  const vec3 green(-0.77f, 1.48f, -0.13f);
  const vec3 blue(0.15f, -0.18f, 1.88f);
  const vec3 luminance(0.2126f, 0.7152f, 0.0722f);
  EXPECT_NEAR(dot(withinGamut(green), luminance), dot(green, luminance), 1e-5);
  EXPECT_NEAR(withinGamut(green).x, 0, 1e-6);
  EXPECT_GT(withinGamut(blue).z, 1.5);
  EXPECT_EQ(toneCurve(vec3(-1)), vec3(0));
}

TEST_P(Film, ExposesByStopsAndSpreadsOnlyWhatIsBeyondWhite) {
  std::vector<vec3> radiance(pixelsIn(size), vec3(0.05f));
  radiance[0] = vec3(NAN);
  const uint glint = pixelAt(size, {70, 40});
  PostProcess postProcess(device(), size);
  const auto developed = [&](const Render& settings) {
    postProcess.toneMap(device().store(radiance), settings);
    return device().download(postProcess.pixels());
  };
  const auto grey = [](float light) {
    return 0xff000000u +
           0x010101u * std::lround(255 * (1.055 * std::pow(toneCurve(vec3(light)).x, 1 / 2.4) - 0.055));
  };
  EXPECT_EQ(developed({})[0], 0xff000000u);
  EXPECT_EQ(developed({.glare = 0.1})[glint], grey(0.05f));
  EXPECT_EQ(developed({.exposure = 2})[glint], grey(0.2f));

  radiance[glint] = {1000, 0, 0};
  EXPECT_EQ(developed({})[glint + 1], grey(0.05f));
  const std::vector<uint> glaring = developed({.glare = 0.1});
  EXPECT_GT(glaring[glint + 3] & 255, (glaring[glint + 9] & 255) + 20);
  EXPECT_GT(glaring[glint + 9] & 255, (grey(0.05f) & 255) + 5);
  EXPECT_EQ(glaring[glint + 9] >> 8, grey(0.05f) >> 8) << "the halo is as red as the glint";
}

}  // namespace
}  // namespace meniscus
