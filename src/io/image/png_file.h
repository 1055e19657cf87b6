#pragma once

#include "meniscus/image.h"

namespace meniscus {

/// Throws InputError.
Image readPng(const std::filesystem::path& file);

}  // namespace meniscus
