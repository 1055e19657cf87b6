#pragma once

#include "post/motion_blur.h"
#include "render/camera/gbuffer_pass.h"
#include "sim/world_state.h"

namespace meniscus {

/// How the liquid and the solids move, from the world's present state alone. `world` must outlive this.
class SceneMotion {
 public:
  explicit SceneMotion(WorldState& world);

  /// Reads the world. Call it before `drift`, too.
  Velocities measure();
  Field drift(const Field& present, float seconds) {
    return liquid_.drift(present, world_->compiled.container().domain, seconds);
  }

  /// While it lives the solids may be moved along their velocities. Then they are back, to the bit.
  class Excursion {
   public:
    explicit Excursion(SceneMotion& motion) : bodies_(&motion.world_->compiled.bodies()) {}
    Excursion(const Excursion&) = delete;
    Excursion& operator=(const Excursion&) = delete;
    ~Excursion();

    void moveSolids(float seconds) { bodies_->displaceShapes(seconds); }

   private:
    Bodies* bodies_;
  };

 private:
  WorldState* world_;
  LiquidMotion liquid_;
  Buffer<SolidMotion> storedSolids_;
};

}  // namespace meniscus
