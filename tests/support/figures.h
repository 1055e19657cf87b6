// Figures that scripts/validate collects for docs/validation.md.
#pragma once

#include <gtest/gtest.h>

#include <iostream>
#include <string>

namespace meniscus::test {

/// Prints a measured figure beside its target, and checks it.
inline void expectFigure(const std::string& name, double measured, double target, double tolerance) {
  std::cout << "  " << name << ": " << measured << " (" << target << " ± " << tolerance << ")\n";
  EXPECT_NEAR(measured, target, tolerance) << name;
}

/// For a figure that has a least value and no reference.
inline void expectFigureOver(const std::string& name, double measured, double least) {
  std::cout << "  " << name << ": " << measured << " (0 ± inf)\n";
  EXPECT_GT(measured, least) << name;
}

}  // namespace meniscus::test
