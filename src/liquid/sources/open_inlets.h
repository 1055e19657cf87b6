#pragma once

#include <vector>

#include "liquid/sources/inlet.h"

namespace meniscus {

struct OpenInlets {
  std::vector<Inlet> list;
  Shapes shapes{};
};

}  // namespace meniscus
