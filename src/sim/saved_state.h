// A whole world to and from a Record, between steps.
#pragma once

#include "core/record.h"
#include "meniscus/world.h"
#include "sim/compiled_scene.h"

namespace meniscus {

/// Leaves the world as it is.
Record saveState(World& world, Saved saved);
/// It is the first, unless a sea's has followed a solid. Throws InputError.
Bounds domainIn(const Record& record, const CompiledScene& compiled);

/// For a record from a file, before it is restored. Throws InputError.
void checkSavedValues(World& world, const Record& record);

/// The world must be of the same scene, but for its looks. After a checkpoint it steps on to the bits that
/// the saved one would have reached. Pressures and forces cannot be measured until it has made a step.
void restoreState(World& world, const Record& record);

}  // namespace meniscus
