#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "meniscus/error.h"

int main(int argc, char** argv) try {
  CLI::App app{"Simulates liquid and ray-traces it.", "meniscus"};
  app.require_subcommand(1);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
} catch (const meniscus::InputError& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
