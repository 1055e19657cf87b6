#include "team.h"

#include <fmt/core.h>

#include <cstdlib>

#include "meniscus/error.h"
#include "platform/module.h"

namespace meniscus::cli {
namespace {

class Alone : public Team {
 public:
  int size() const override { return 1; }
  bool isLeader() const override { return true; }
  int takeTask() override { return next_++; }
  int finish(int failures) override { return failures; }

 private:
  int next_ = 0;
};

/// As Open MPI, MPICH and Slurm announce them. Starting MPI just to ask would take a second.
long processesLaunched() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(variable)) return std::strtol(value, nullptr, 10);
  }
  return 1;
}

}  // namespace

bool isOneOfSeveral() { return processesLaunched() > 1; }

int localRank() {
  for (const char* variable : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    if (const char* value = std::getenv(variable)) return int(std::strtol(value, nullptr, 10));
  }
  return 0;
}

std::unique_ptr<Team> joinTeam() {
  const long launched = processesLaunched();
  if (launched <= 1) return std::make_unique<Alone>();

  const auto [join, problem] = findInModule("libmeniscus_mpi.so", "meniscusJoinMpiTeam", ModuleScope::global);
  if (join == nullptr)
    throw Error(
        fmt::format("sharing work among {} processes needs Meniscus built with MPI: {}", launched, problem));
  std::unique_ptr<Team> team(reinterpret_cast<decltype(&meniscusJoinMpiTeam)>(join)());
  if (team->size() != launched) {
    throw Error(fmt::format(
        "{} processes were launched, but MPI joins {}; use the mpirun of the MPI that Meniscus was "
        "built with, or srun --mpi=pmix",
        launched, team->size()));
  }
  return team;
}

}  // namespace meniscus::cli
