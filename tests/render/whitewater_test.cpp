// Diffuse particles in a picture.
#include "kept_devices.h"
#include "tank.h"
#include "whitewater/splatting.h"

namespace meniscus::test {
namespace {

ON_KEPT_DEVICES(Froth);

/// Particles of one kind, one on each corner of the cells in a layer. They are too small to be drawn singly.
class Layer {
 public:
  Layer(Device& device, uint kind, float height, float crossSection) : splatting_(device, count) {
    std::vector<float> positions(std::size_t{3} * count);
    for (uint place = 0; place < count; ++place)
      storeVector({positions.data()}, count, place, vec3(cellOfBox({17, 1, 17}, place)) + vec3(0, height, 0));
    const auto all = [&](auto value) { return device.store(std::vector(count, value)); };
    const Buffer<float> position = device.store(positions);
    const Buffer<uint> total = all(count);
    const Buffer<uint> kinds = all(kind);
    const Buffer<float> one = all(1.0f);
    const Buffer<float> size = all(smallestSize);
    const Buffer<float> area = all(crossSection);
    field_ = splatting_.build({{.offset = position, .velocity = position, .id = total, .stride = count},
                               kinds,
                               one,
                               one,
                               size,
                               area},
                              {total, 1, count}, 0);
    device.download(total);  // The buffers must outlast the work.
  }

  void addTo(Tank& tank) const {
    tank.extras.whitewater = field_;
    tank.extras.whitewaterNodes = splatting_.nodeCount();
  }

 private:
  static constexpr uint count = 17 * 17;
  Splatting splatting_;
  WhitewaterField field_{};
};

TEST_P(Froth, IsWhiteInAWhiteFurnace) {
  for (const auto& [kind, height] : {std::pair{foamKind, 8.0f}, {sprayKind, 11.0f}, {bubbleKind, 5.0f}}) {
    Tank tank(device(), waterUpTo(8));
    const Layer layer(device(), kind, height, 1);
    layer.addTo(tank);
    tank.scene.floor.color = grey(1);
    tank.scene.lights = {evenLight};
    EXPECT_LT(length(meanColor(tank.look({6, 20, 14}, {8, 8, 8}, 20, 24)) - 1.0f), 0.02) << "kind " << kind;
  }
}

TEST_P(Froth, AsMistVeilsWhatIsBehindItByItsOpticalDepth) {
  Tank tank(device(), waterUpTo(-5),
            {{.shape = {.position = {8, 1, 8}, .size = {1, 1, 1}},
              .material = Material::emissive,
              .color = grey(1)}});
  const Layer layer(device(), sprayKind, 11, 0.8f);
  layer.addTo(tank);
  EXPECT_NEAR(summarise(tank.look({8.2, 20, 8.3}, {8.2, 0, 8.3}, 0.5, 8)).mean, std::exp(-0.8), 0.02);
}

TEST_P(Froth, AsFoamWhitensDarkWater) {
  Tank tank(device(), waterUpTo(8));
  tank.scene.lights = {sunFrom({0.6, 0.8, 0})};
  EXPECT_LT(summarise(tank.look({8, 20, 8}, {8, 0, 8}, 20, 16)).mean, 0.001);
  const Layer layer(device(), foamKind, 8, 5);
  layer.addTo(tank);
  const double albedo = summarise(tank.look({8, 20, 8}, {8, 0, 8}, 20, 16), pi / 0.8).mean;
  EXPECT_GT(albedo, 0.55) << "as a fresh whitecap's, or brighter";
  EXPECT_LT(albedo, 0.85);
}

TEST_P(Froth, AsSprayIsDarkInASolidsShadow) {
  Tank tank(device(), waterUpTo(-5), {matte({.position = {2, 30, 8}, .size = {8, 1, 16}}, 0)});
  tank.scene.lights = {sunFrom({0, 1, 0})};
  const Layer layer(device(), sprayKind, 11, 1);
  layer.addTo(tank);
  EXPECT_GT(summarise(tank.look({12, 20, 8}, {12, 0, 8}, 1, 4)).mean, 0.05);
  EXPECT_EQ(summarise(tank.look({3, 20, 8}, {3, 0, 8}, 1, 4)).mean, 0);
}

}  // namespace
}  // namespace meniscus::test
