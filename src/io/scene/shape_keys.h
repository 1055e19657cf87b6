// The keys that many tables have.
#pragma once

#include "io/scene/table_reader.h"

namespace meniscus {

/// All of a shape but its position, which some probes have without the rest.
void readOutline(TableReader& table, Shape& shape, OnlyFor hasShape = {});
void readShape(TableReader& table, Shape& shape);
void readKeyframe(TableReader& table, Keyframe& keyframe);

/// The name under which a recipe holds a file's animation. That of the first clip is empty.
inline std::string animatedName(const std::string& file, const std::string& clip) {
  return file + '\n' + clip;
}

}  // namespace meniscus
