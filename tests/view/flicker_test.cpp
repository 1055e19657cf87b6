// Brightness from frame to frame: still water, a frozen pool under a moving camera, and a periodic wave.
#include <complex>
#include <numeric>

#include "render/camera/aiming.h"
#include "support/analytic_field.h"
#include "support/extremes.h"
#include "support/figures.h"
#include "support/pictures.h"
#include "view/offline_renderer.h"
#include "view/realtime_renderer.h"

namespace meniscus {
namespace {

using namespace test;

TEST(StillWater, BarelyChangesFromFrameToFrame) {
  for (const RenderMode mode : {RenderMode::offline, RenderMode::realtime}) {
    Scene scene = tank({1.6, 0.8, 1}, quickOrFull(0.1, 0.04), 0.4);
    scene.render.mode = mode;
    if (!isFullSize()) scene.render.size = {160, 90};
    World world(scene, onCpu);
    const int settling = mode == RenderMode::offline ? 0 : 10;
    Image last;
    double brightnessChange = 0;
    double pixelChange = 0;
    for (int frame = 0; frame <= settling + 3; ++frame) {
      world.advanceTo(0.5 + frame / scene.time.fps);
      const Image image = world.render();
      if (frame > settling) {
        brightnessChange = test::maxOrNan(brightnessChange, std::abs(meanByte(image) / meanByte(last) - 1));
        pixelChange = std::max(pixelChange, meanDifference(image, last));
      }
      last = image;
    }
    const std::string name = mode == RenderMode::offline ? "offline" : "real time";
    EXPECT_GT(meanByte(last), 50);
    expectFigure(name + ", change in brightness, %", 100 * brightnessChange, 0, 1);
    expectFigure(name + ", change in a pixel, of 255", pixelChange, 0, 1.5);
  }
}

constexpr int side = 32;
constexpr int warmUpFrames = 24;

/// The light that leaves a soft-edged disc of the floor, as a camera under the water sees it.
double patchPower(const std::vector<vec3>& radiance, const Lens& lens, vec3 middle, float radius) {
  double power = 0;
  double area = 0;
  for (uint pixel = 0; pixel < radiance.size(); ++pixel) {
    const vec3 sight = lens.topLeft + mat3(lens.right, lens.down, vec3(0)) *
                                          vec3(vec2(placeOfPixel(lens.size, pixel)) + 0.5f, 0);
    const vec3 point = lens.position - sight * (lens.position.y / sight.y);
    const double footprint = std::pow(-sight.y, -3.0f);
    const double weight = footprint * (1 - smoothstep(0.0f, radius, length(point - middle)));
    power += weight * brightness(radiance[pixel]);
    area += weight;
  }
  return power / area;
}

struct Departures {
  double usual = 0;  ///< Root mean square.
  double worst = 0;
};

/// In % of the mean, from the first `harmonics` of a wave that has `periods` in the series.
Departures departures(const std::vector<double>& series, int periods = 0, int harmonics = 0) {
  const auto frames = double(series.size());
  std::vector<double> rest = series;
  for (int harmonic = 0; harmonic <= harmonics; ++harmonic) {
    const auto turn = [&](std::size_t frame) {
      return std::polar(1.0, 2 * M_PI * harmonic * periods * double(frame) / frames);
    };
    std::complex<double> amplitude;
    for (std::size_t frame = 0; frame < series.size(); ++frame)
      amplitude += series[frame] / turn(frame) / frames;
    for (std::size_t frame = 0; frame < series.size(); ++frame)
      rest[frame] -= (harmonic == 0 ? 1 : 2) * (amplitude * turn(frame)).real();
  }
  const double percent = std::accumulate(series.begin(), series.end(), 0.0) / frames / 100;
  Departures found;
  for (const double departure : rest) {
    found.usual = std::hypot(found.usual, departure / percent / std::sqrt(frames));
    found.worst = test::maxOrNan(found.worst, std::abs(departure / percent));
  }
  return found;
}

/// The orbit is off centre, so that the patch's distance changes too.
std::vector<double> powersInOrbit(World& world, const Render& settings, double shutter) {
  const int frames = quickOrFull(10, 120);
  const auto placeAt = [&](double frame) {
    const double angle = 2 * M_PI * frame / frames;
    return Vec3{0.88 + 0.2 * std::cos(angle), 0.3, 0.8 + 0.2 * std::sin(angle)};
  };
  View view(world);
  view.setSettings(settings);
  std::vector<double> powers;
  for (int frame = settings.mode == RenderMode::realtime ? -warmUpFrames : 0; frame < frames; ++frame) {
    Camera camera{{}, Vec3{0.8, 0, 0.8}, 60, {}, shutter};
    const double framesPerStep = frames / 120.0;  // The blur of the full orbit, however few frames are taken.
    for (const int step : {-1, 0, 1})
      camera.keyframes.push_back({world.time() + step / 30.0, placeAt(frame + step * framesPerStep)});
    view.setCamera(camera);
    const Layers layers = view.renderLayers();
    std::vector<vec3> radiance(layers.radiance.size());
    std::ranges::transform(layers.radiance, radiance.begin(),
                           [](const auto& c) { return vec3(c[0], c[1], c[2]); });
    if (frame >= 0)
      powers.push_back(patchPower(radiance, aimLens(view.pose(), ivec2(side), {}, 1), {0.8, 0, 0.8}, 0.16f));
  }
  return powers;
}

TEST(Flicker, AFrozenPoolKeepsItsLightUnderAnOrbitingCamera) {
  Scene scene = smallPool(RenderMode::offline);
  scene.liquid.absorption = {};
  scene.fills.push_back({sphereAt({0.4, 0.5, 0.5}, 0.2)});
  World world(scene, onCpu);
  world.advanceTo(0.6);

  for (const double shutter : {0.0, 0.5}) {
    const std::string name = shutter > 0 ? "with blur, " : "without blur, ";
    const Departures few = departures(powersInOrbit(world, {.size = {side, side}, .samples = 4}, shutter));
    const Departures many = departures(powersInOrbit(world, {.size = {side, side}, .samples = 32}, shutter));
    // Noise falls as the root of the samples, so these are 6 % and 5.7 % at one.
    expectFigure(name + "worst frame at 4 samples, %", few.worst, 0, 3);
    expectFigure(name + "worst frame at 32 samples, %", many.worst, 0, 1);
    EXPECT_LT(many.usual, few.usual) << name;
  }
  const Render live{.size = {side, side}, .mode = RenderMode::realtime, .photons = 16384};
  expectFigure("real time, worst frame, %", departures(powersInOrbit(world, live, 0)).worst, 0, 3);
}

/// A wave with an exact period, which no solver would give, runs over a camera that stays where it is.
class PeriodicWave : public testing::Test {
 protected:
  static constexpr int periods = 2;
  const int frames = quickOrFull(21, 121);

  void moveTo(double frame) {
    const auto phase = float(2 * M_PI * periods * frame / frames);
    writeField(*device_, surface_,
               [&](vec3 point) { return point.y - 6 - 0.25f * cos(pi / 4 * point.x - phase); });
    integrator_.update({surface_.view(), true, frame / 30});
  }

  std::vector<double> offlinePowers(int samples, double shutter) {
    OfflineRenderer renderer(*device_, lens_.size);
    std::vector<double> powers(frames);
    for (int frame = 0; frame < frames; ++frame) {
      renderer.render(integrator_, {.samples = samples}, shutter > 0 ? 2 : 1, [&](float share) {
        moveTo(frame + shutter * (share - 0.5));
        return lens_;
      });
      powers[frame] = powerIn(renderer.radiance());
    }
    return powers;
  }

  std::vector<double> livePowers() {
    RealtimeRenderer renderer(*device_, lens_.size);
    std::vector<double> powers(frames);
    for (int frame = -warmUpFrames; frame < frames; ++frame) {
      moveTo(frame);
      renderer.render(integrator_, {.photons = 16384}, lens_, intervalBetween(lens_, lens_, 1.0 / 30),
                      std::nullopt);
      if (frame >= 0) powers[frame] = powerIn(renderer.radiance());
    }
    return powers;
  }

 private:
  double powerIn(const Buffer<vec3>& radiance) {
    return patchPower(device_->download(radiance), lens_, {8, 0, 8}, 2.5f);
  }

  std::unique_ptr<Device> device_ = openDevice(onCpu);
  Scene scene_ = tank({16, 8, 16}, 1);
  ShapeSet solids_{*device_, scene_};
  SurfaceField surface_{*device_, {vec3(0), vec3(16, 8, 16)}};
  Integrator integrator_{*device_, scene_, solids_, {vec3(0), vec3(16, 8, 16)}};
  Lens lens_ = aimLens({Vec3{8, 5, 8}, Vec3{8, 0, 8}, 60}, ivec2(side), {}, 1);
};

TEST_F(PeriodicWave, LightsTheFloorPeriodically) {
  constexpr int harmonics = 3;
  for (const double shutter : {0.0, 0.5}) {
    const std::string name = shutter > 0 ? "with blur, " : "without blur, ";
    const std::vector<double> powers = offlinePowers(16, shutter);
    EXPECT_GT(departures(powers).worst, 5) << "the wave must show";
    expectFigure(name + "worst frame at 2 samples, %",
                 departures(offlinePowers(2, shutter), periods, harmonics).worst, 0, 3);
    expectFigure(name + "worst frame at 16 samples, %", departures(powers, periods, harmonics).worst, 0, 1);
  }
  const std::vector<double> powers = livePowers();
  const double worst = departures(powers, periods, harmonics).worst;
  EXPECT_GT(departures(powers).worst, 2 * worst) << "the wave must show";
  expectFigure("real time, worst frame, %", worst, 0, 3);
}

}  // namespace
}  // namespace meniscus
