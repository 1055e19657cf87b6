#pragma once

#include <string_view>

#include "meniscus/looks.h"

namespace meniscus {

/// A PNG or a JPEG in memory. Without `isColor` its values are taken as they are, and not as sRGB. Throws
/// InputError.
Texture decodeTexture(std::string_view bytes, bool isColor);

}  // namespace meniscus
