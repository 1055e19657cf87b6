// OBJ, STL and PLY files, as they are saved, made into what Assimp reads rightly.
#pragma once

#include <optional>
#include <string>

#include "meniscus/vectors.h"

namespace meniscus {

/// `ending` is in lower case, as ".obj". Drops a byte order mark, an OBJ's indents and comments after its
/// numbers, and the capitals of a text STL.
std::string tidiedMesh(std::string bytes, const std::string& ending);

/// A tidied file with `origin` taken from every vertex, since Assimp reads numbers as floats. Empty for a
/// file that holds only floats itself. Throws InputError.
std::optional<std::string> shiftedMesh(const std::string& bytes, const std::string& ending,
                                       const Vec3& origin);

}  // namespace meniscus
