#pragma once

#include "render/caustics/caustic_map.h"
#include "render/caustics/photon_aiming.h"
#include "render/integrators/power_ledger.h"
#include "render/lights/lights.h"
#include "render/scene/scene_view.h"
#include "render/wavefront/path_scheduler.h"
#include "whitewater/whitewater_field.h"

namespace meniscus {

/// All that photons meet or start from.
struct PhotonScene {
  SceneView sceneView;
  WhitewaterField whitewater;
  const Wavelengths* wavelengths;
  std::span<const LightSource> sources;
  Targets targets;
  bool hasStillLight;  ///< Whether photons can land without meeting anything that moves.
  Bounds liquid;
};

/// Where the last photons' power went, in the units of irradiance times cells².
struct PhotonAccounts {
  double emitted = 0;
  double direct = 0;
  double landed = 0;
  double absorbed = 0;
  double escaped = 0;
};

/// Photons, and the map that they leave.
class Caustics {
 public:
  Caustics(Device& device, PathScheduler& scheduler);

  /// Starts what `takeStock` waits for, so that a GPU can be given other work meanwhile.
  void askForStock(const Field& liquid);
  /// Before either way of tracing. Gives the liquid's bounds to the nearest brick, empty if there is none,
  /// and learns whether the last photons overflowed the map. Waits for the device, once.
  Bounds takeStock(const Field& liquid, const Bounds& domain);

  /// Resolves detail down to `spacing` if `mostPhotons` suffice, and repeats in `rounds` with other
  /// wavelengths.
  void traceAfresh(const PhotonScene& scene, float spacing, double mostPhotons, uint rounds);
  /// Blends about `photons` into the map. Without a change, all light keeps a long history.
  void traceOnward(const PhotonScene& scene, uint photons, bool hasChanged);
  void forget() { frames_ = vec2(0); }

  const CausticMap& map() const { return map_; }

  /// These two wait for the device.
  PhotonAccounts accounts();
  std::uint64_t photonsCutShort();

 private:
  void empty(const PhotonScene& scene, float spacing, uint histories);
  void shoot(const PhotonScene& scene, float gap, vec2 blend, uint round);
  /// Unless it is on its way.
  void sendLedger();
  /// Takes in what the device has booked, if anything, and starts a new ledger.
  std::vector<LedgerPage> closeLedger();

  Device* device_;
  PathScheduler* scheduler_;
  CausticMap map_{};
  Buffer<uint> keys_;  ///< And then the flags of the sheets.
  Buffer<uint> tiles_;
  Buffer<LedgerPage> ledger_;
  std::optional<Readback<LedgerPage>> sentLedger_;
  uint slots_ = 1024;
  PhotonAccounts accounts_;
  std::uint64_t cutShort_ = 0;
  bool hasOverflowed_ = false;
  vec2 frames_{0};  ///< In each history.
  uint round_ = 0;
};

}  // namespace meniscus
