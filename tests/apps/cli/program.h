// Calls the real program.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/child_process.h"
#include "support/scratch_folder.h"

namespace meniscus {

using nlohmann::json;
using test::namesIn;
using test::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Arguments = std::vector<std::string>;

inline Arguments commandLine(Arguments arguments) {
  arguments.insert(arguments.begin(), MENISCUS_PROGRAM);
  return arguments;
}

inline Outcome call(const Arguments& arguments) { return test::runProgram(commandLine(arguments)); }

inline json readReport(const std::string& folder = "out") {
  return json::parse(test::readFile(folder + "/report.json"));
}

inline std::string framesInVideo() { return test::probeVideo("out/video.mp4", "nb_read_frames"); }

inline void expectExit(const Outcome& outcome, int status, const std::string& message = "") {
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(message));
}

}  // namespace meniscus
