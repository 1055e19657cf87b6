#pragma once

#include <map>
#include <thread>

#include "program.h"

namespace meniscus {

/// The files of a folder, hidden ones too, with their contents.
inline std::map<std::string, std::string> contentsOf(const std::filesystem::path& folder) {
  std::map<std::string, std::string> contents;
  for (const std::string& name : namesIn(folder)) contents[name] = test::readFile(folder / name);
  return contents;
}

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline const Arguments mpirun{"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"};

inline Outcome callOnRanks(int ranks, const Arguments& arguments) {
  return test::runProgram(mpirun + Arguments{"-n", std::to_string(ranks)} + commandLine(arguments));
}

inline void waitFor(test::ChildProcess& program, const std::string& file) {
  while (program.isRunning() && !std::filesystem::exists(file))
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

/// The scene of the stored fixture, which has something of every kind: a free body, a mesh, an emitter, a
/// drain, a probe and whitewater.
class BakedScene : public testing::Test {
 protected:
  BakedScene() {
    std::filesystem::create_directory("scene");
    for (const char* name : {"weir.toml", "wedge.obj"})
      std::filesystem::copy(std::filesystem::path(MENISCUS_SOURCE_DIR "/tests/io/cache/fixture") / name,
                            "scene");
  }

  const Arguments onCpu{"--device", "cpu", "--threads", "1"};
  const Arguments scene = Arguments{"scene/weir.toml"} + onCpu;
  const Arguments simulate = Arguments{"simulate"} + scene;
  test::ScratchFolder scratch;
};

}  // namespace meniscus
