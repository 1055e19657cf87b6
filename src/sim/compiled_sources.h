// A scene's fills, emitters and starting liquid, in cell units. Sources are numbered in that order; a sea
// comes last.
#pragma once

#include <vector>

#include "liquid/particles/particle_store.h"
#include "liquid/sources/compiled_emitter.h"
#include "liquid/sources/fill_region.h"
#include "rigid/bodies.h"

namespace meniscus {

/// Of the emitters that have one.
std::vector<Shape> emitterShapesOf(const Scene& scene);
/// `shapes` are those, and they and `bodies` must outlive the result.
std::vector<CompiledEmitter> compileEmitters(const Scene& scene, ShapeSet& shapes, const Bodies& bodies);
std::vector<FillSettings> compileFills(const Scene& scene, const ShapeSet& fills);

/// Those in which the scene's sources differ.
void declareSourceAttributes(const Scene& scene, ParticleStore& particles);

/// About how many `startingBirths` gives.
double startingParticles(const Scene& scene);
/// Of `Scene::start`, in batches. Particles of another size are split or thinned, to the same volume. `zero`
/// is as in CompiledScene.
void forStartingBirths(const Scene& scene, glm::dvec3 zero, const Bounds& domain,
                       const std::function<void(const std::vector<Birth>&)>& take);

}  // namespace meniscus
