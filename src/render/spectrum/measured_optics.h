// Published measurements, as functions of the wavelength.
#pragma once

#include <glm/vec3.hpp>

#include "meniscus/looks.h"

namespace meniscus {

constexpr double shortestWavelength = 380;
constexpr double longestWavelength = 780;

glm::dvec3 observerXyz(double nanometres);
double daylightPower(double nanometres);

/// 1/m.
double waterAbsorption(double nanometres);
/// At 20 °C.
double waterIndex(double nanometres);
double glassIndex(GlassKind kind, double nanometres);

}  // namespace meniscus
