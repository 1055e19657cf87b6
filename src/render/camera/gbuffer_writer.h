// A pixel's G-buffer entry, from the first hit of a ray through it.
#ifndef MENISCUS_RENDER_CAMERA_GBUFFER_WRITER_H
#define MENISCUS_RENDER_CAMERA_GBUFFER_WRITER_H

#include "geometry/mesh/triangle_points.h"
#include "geometry/solid_motion.h"
#include "render/camera/cell_velocities.h"
#include "render/film/gbuffer.h"
#include "render/scene/scene_view.h"

BEGIN_KERNELS

struct Velocities {
  CellVelocities liquid;
  SolidMotions solids;
};

struct GBufferWriter {
  GBuffer gbuffer;
  Velocities velocities;
  uint findsVelocity;  ///< Otherwise everything is at rest.
  uint unused;
};

END_KERNELS
BEGIN_RAY_CODE

/// Not its number, which changes as tiles come and go.
inline uint brickAround(IN(Field) liquid, vec3 point) {
  ivec3 place = clamp(ivec3(floor(point / float(cellsPerBrick))), ivec3(liquid.low), ivec3(liquid.high) - 1);
  return numberInBox(ivec3(1024), place & 1023);
}

inline vec3 velocityOfHit(IN(Velocities) velocities, IN(Shapes) solids, IN(Hit) hit, vec3 point) {
  if (hit.what == solidSide) {
    vec3 velocity = velocityAt(velocities.solids.at[hit.solid], point);
    if (solids.placed.at[hit.solid].deformations != 0u)
      velocity += vec3(deformationVelocity(solids, hit.solid, point));
    return velocity;
  }
  if (hit.what != liquidSurface && hit.what != liquidSide) return vec3(0.0f);
  // The particles lie a little below their surface.
  return cellVelocityAt(velocities.liquid, point - 0.25f * hit.normal);
}

OUT_OF_LINE void writeGBuffer(IN(GBufferWriter) gbufferWriter, IN(SceneView) sceneView, IN(Ray) ray,
                              IN(Hit) hit, IN(Interaction) interaction, uint pixel) {
  GBufferTexel texel = {ray.origin + skyDistance * ray.direction,
                        skyDistance,
                        vec3(0.0f),
                        noBrick,
                        vec3(0.0f),
                        0.0f,
                        vec3(0.0f)};
  if (hit.what != nothing && hit.distance < skyDistance) {
    texel.point = interaction.point;
    texel.distance = hit.distance;
    texel.normal = interaction.shadingNormal;
    texel.facing = -dot(interaction.shadingNormal, ray.direction);
    if (hit.what >= liquidSurface) texel.brick = brickAround(sceneView.liquid, interaction.point);
    if (gbufferWriter.findsVelocity != 0u)
      texel.velocity = velocityOfHit(gbufferWriter.velocities, sceneView.solids, hit, interaction.point);
  }
  gbufferWriter.gbuffer.at[pixel] = texel;
}

END_RAY_CODE

#endif
