#pragma once

#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace meniscus::cli {

struct MapOptions {
  std::string graph = "demo";
  std::string output;
  std::string state;
  std::string layout = "automatic";
  std::vector<int> size;
  std::optional<double> seconds;
  double tilt = 0;
  double yaw = 0;
  double sway = 0;
  double level = 0.5;
  int seed = 1;
  int threads = 0;
  bool dye = false;
  bool messages = false;
  bool force = false;
};

void addMapCommand(CLI::App& app);
void runMap(MapOptions options);

}  // namespace meniscus::cli
