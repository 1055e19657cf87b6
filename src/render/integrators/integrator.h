#pragma once

#include "render/accel/accelerator.h"
#include "render/camera/gbuffer_writer.h"
#include "render/camera/lens.h"
#include "render/caustics/caustics.h"
#include "render/film/film_pixel.h"
#include "render/integrators/indirect_lighting.h"
#include "render/lights/lasers.h"

#include "render/lights/sun_shafts.h"
#include "render/materials/mesh_materials.h"
#include "render/scene/sea_view.h"
#include "whitewater/whitewater_field.h"

namespace meniscus {

/// What changes from one picture to the next, apart from the solids' poses.
struct FrameInput {
  Field liquid;
  bool hasLiquidChanged = true;
  double time = 0;
  WhitewaterField whitewater{};  ///< Yet to be lit.
  uint whitewaterNodes = 0;
  std::optional<Bounds> domain;  ///< What is simulated of a sea.
  std::optional<Seam> seam;      ///< If that has a horizon.
  DyeField dye{};
  WetMap wet{};
};

/// One path through each pixel.
struct Pass {
  Lens lens;
  vec2 placeInPixel{0.5f};
  uint number = 0;              ///< Seeds the random numbers, and chooses the wavelengths.
  bool gathersIndirect = true;  ///< Otherwise paths end at their first diffuse surface.
  bool resamples = false;       ///< ReSTIR, which reuses the paths of earlier passes until `forgetPaths`.
  bool showsCausticsAlone = false;
  std::optional<GBufferWriter> gbufferWriter;  ///< Where the paths' first hits go.
  std::optional<Uints> lastSamples;            ///< Pixels that have one are skipped.
  float footprint = 0;                         ///< In pixels, over which tiles are filtered.
  bool keepsSoftLight = false;                 ///< See `hasSoftLamps`.
  bool showsStageAlone = false;                ///< The floor and the sky, with nothing on them.
};

/// Without `velocities`, everything is at rest.
inline GBufferWriter gbufferWriterFor(GBuffer gbuffer,
                                      const std::optional<Velocities>& velocities = std::nullopt) {
  return {gbuffer, velocities.value_or(Velocities{}), velocities.has_value()};
}

/// Light transport: photons and beams from the lights, and paths from a camera.
class Integrator {
 public:
  /// The scene's planes come last among its solids. `solids` and `sea` must outlive this.
  Integrator(Device& device, const Scene& scene, const ShapeSet& solids, const Bounds& stage,
             const SeaState* sea = nullptr);

  /// May come before an `update` that photons will follow, which a GPU then makes while the host aims them.
  void prepareCaustics(const Field& liquid) { caustics_.askForStock(liquid); }
  /// Before anything below, and whenever the liquid or a solid has moved.
  void update(const FrameInput& input);
  const SceneView& sceneView() const { return sceneView_; }

  /// Offline: new caustics, with as many photons as suit `samples` paths through each pixel of `lens`.
  /// With motion blur, they are shared between the `instants`.
  void traceCaustics(const Lens& lens, uint samples, uint instants = 1);
  /// Real time: blends `photons` more into the caustics. What has been still since the last call keeps more
  /// history.
  void accumulateCaustics(uint photons);
  void forgetCaustics();
  void forgetPaths();

  /// Adds to what `film` holds.
  void render(const Pass& pass, Film film);

  /// Whether a lamp may be so large that a few samples leave its shadows noisy.
  bool hasSoftLamps() const;

  /// See draft_kernels.h.
  void renderDraft(const Lens& lens, Vec3s radiance);
  /// Since this was made, by a budget of bounces. Waits for the device.
  std::uint64_t pathsCutShort();

  PhotonAccounts photonAccounts() { return caustics_.accounts(); }

 private:
  PhotonScene photonScene();
  Lighting lighting() const { return {lights_.sky(), lights_.lamps(), caustics_.map(), shafts_.view()}; }

  Device* device_;
  Scene scene_;
  const ShapeSet* solids_;
  Wavelengths wavelengths_;
  Lights lights_;
  TextureStore textures_;
  MeshMaterials meshMaterials_;
  std::vector<SurfaceMaterial> materials_;
  Buffer<SurfaceMaterial> storedMaterials_;
  Buffer<RippleGroup> ripples_;
  Buffer<LedgerPage> ledger_;
  SceneView sceneView_;
  std::optional<SeaView> sea_;

  Accelerator accelerator_;
  PathScheduler scheduler_;
  Caustics caustics_;
  SunShafts shafts_;
  Lasers lasers_;
  IndirectLighting indirectLighting_;

  WhitewaterField whitewater_{};

  std::vector<PlacedShape> litPoses_;  ///< At the last `accumulateCaustics`.
  bool hasLiquidChanged_ = true;       ///< Since then.
  std::optional<uint> samples_;        ///< None in real time.
};

}  // namespace meniscus
