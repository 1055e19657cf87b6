#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "commands.h"
#include "console.h"
#include "interrupt.h"
#include "run_folder.h"
#include "team.h"

namespace meniscus::cli {
namespace {

constexpr const char* tableName = "sweep.csv";
constexpr std::size_t mostRuns = 10'000;
constexpr std::size_t longestName = 120;

struct Variation {
  std::string key;
  std::vector<std::string> values;
};

struct Run {
  std::vector<std::string> values;  ///< One for each variation.
  std::vector<std::string> assignments;
  std::string name;
  std::string stamp;

  ResultFolder::Names report() const { return {std::filesystem::path(name) / reportName}; }
};

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(' ') - first + 1);
}

/// Commas within brackets, braces or quotes belong to their value.
Variation parseVariation(const std::string& text) {
  const std::size_t equals = text.find('=');
  Variation variation{trimmed(text.substr(0, equals)), {""}};
  int depth = 0;
  char quote = 0;
  for (const char letter : equals == std::string::npos ? "" : text.substr(equals + 1)) {
    if (letter == ',' && depth == 0 && quote == 0) {
      variation.values.emplace_back();
      continue;
    }
    variation.values.back() += letter;
    if (letter == quote) {
      quote = 0;
    } else if (quote == 0) {
      if (letter == '"' || letter == '\'') quote = letter;
      depth += int(letter == '[' || letter == '{') - int(letter == ']' || letter == '}');
    }
  }
  std::ranges::transform(variation.values, variation.values.begin(), trimmed);
  if (std::ranges::count(variation.values, "") > 0)
    throw InputError(fmt::format("--vary {}: write KEY=A,B,C, as in domain.cell=0.04,0.02", text));
  return variation;
}

/// The last variation changes fastest.
std::vector<Run> combinationsOf(const std::vector<Variation>& variations) {
  std::vector<Run> runs(1);
  std::set<std::string> keys;
  for (const auto& [key, values] : variations) {
    if (!keys.insert(key).second)
      throw InputError(fmt::format("--vary {}: is given twice; list its values once", key));
    if (runs.size() * values.size() > mostRuns)
      throw InputError(fmt::format("--vary gives over the limit of {} simulations", mostRuns));
    for (const Run& shorter : std::exchange(runs, {})) {
      for (const std::string& value : values) {
        Run& run = runs.emplace_back(shorter);
        run.values.push_back(value);
        run.assignments.push_back(fmt::format("{}={}", key, value));
      }
    }
  }
  return runs;
}

/// By its values and not its place, so that a sweep with more values finds the runs of the last.
std::string folderNameOf(const Run& run, std::set<std::string>& taken) {
  std::string name = fmt::format("{}", fmt::join(run.assignments, ",")).substr(0, longestName);
  std::ranges::replace_if(
      name,
      [](unsigned char letter) {
        return std::isalnum(letter) == 0 &&
               std::string_view("=.,+-").find(char(letter)) == std::string_view::npos;
      },
      '_');
  while (!taken.insert(name).second) name += '_';
  return name;
}

RunOptions optionsOf(const Run& run, RunOptions options) {
  options.scene.overrides.insert(options.scene.overrides.end(), run.assignments.begin(),
                                 run.assignments.end());
  options.folder = std::filesystem::path(options.folder) / run.name;
  options.bake.resume = !options.bake.force;
  return options;
}

/// Refuses a wrong value now, and not hours into the sweep.
void planRuns(std::vector<Run>& runs, const RunOptions& common) {
  SceneRecipe recipe = readRecipe(common.scene.fileOrName);
  std::set<std::string> names;
  for (Run& run : runs) {
    run.name = folderNameOf(run, names);
    recipe.overrides = optionsOf(run, common).scene.overrides;
    const int frames = frameCount(sceneOf(recipe).time);
    run.stamp = fmt::format("{} {} {} {} {}\n", MENISCUS_VERSION, fingerprintOf(recipe), frames,
                            common.surface, common.cache);
  }
}

using Figures = std::vector<std::pair<std::string, TableCell>>;

Figures figuresOf(const Report& report) {
  const Measurements& last = report.frames.back();
  const auto peak = [&](const auto& valueOf) {
    return valueOf(std::ranges::max(report.frames, {}, valueOf));
  };
  Figures figures{{"steps", double(report.steps)},
                  {"seconds", report.seconds.value_or(Timings()).simulate},
                  {"state_hash", report.stateHash.value_or("")},
                  {"time", last.time},
                  {"particles", double(last.particles)},
                  {"volume", last.volume},
                  {"kinetic_energy", last.kineticEnergy},
                  {"potential_energy", last.potentialEnergy},
                  {"emitted", last.emitted},
                  {"drained", last.drained},
                  {"max_speed", last.maxSpeed},
                  {"peak.max_speed", peak([](const Measurements& frame) { return frame.maxSpeed; })}};
  for (std::size_t probe = 0; probe < last.probes.size(); ++probe) {
    figures.emplace_back("probes." + last.probes[probe].name, last.probes[probe].value);
    figures.emplace_back("peak.probes." + last.probes[probe].name,
                         peak([&](const Measurements& frame) { return frame.probes.at(probe).value; }));
  }
  for (const auto& body : last.bodies) {
    figures.emplace_back("bodies." + body.name + ".x", body.position.x);
    figures.emplace_back("bodies." + body.name + ".y", body.position.y);
    figures.emplace_back("bodies." + body.name + ".z", body.position.z);
  }
  return figures;
}

std::vector<TableRow> tableOf(const std::vector<Variation>& variations, const std::vector<Run>& runs,
                              const ResultFolder& folder) {
  std::vector<TableRow> rows(1);
  std::vector<std::string> warnings{"warnings"};
  for (const Run& run : runs) {
    Figures figures;
    for (std::size_t i = 0; i < variations.size(); ++i)
      figures.emplace_back(variations[i].key == "time" ? "vary.time" : variations[i].key, run.values[i]);
    const bool isFinished = folder.isFinished(run.report(), run.stamp);
    figures.insert(figures.end(),
                   {{"folder", run.name}, {"complete", std::string(isFinished ? "true" : "false")}});
    std::optional<Report> report =
        isFinished ? std::nullopt : reportIn(folder.pathOf(run.name) / unfinishedName);
    if (!report) report = reportIn(folder.pathOf(run.name));
    if (report && isFinished) std::ranges::copy(figuresOf(*report), std::back_inserter(figures));
    // A complete report that this sweep did not finish is of another scene.
    const bool isOfRun = report && report->complete == isFinished;
    warnings.push_back(isOfRun ? fmt::format("{}", fmt::join(report->warnings, " | ")) : "");

    // Runs may differ in their probes, so columns are found by name.
    TableRow row;
    for (const auto& [name, value] : figures) {
      const std::size_t column = std::ranges::find(rows[0], TableCell(name)) - rows[0].begin();
      if (column == rows[0].size()) rows[0].emplace_back(name);
      row.resize(rows[0].size());
      row[column] = value;
    }
    rows.push_back(std::move(row));
  }
  const std::size_t columns = rows[0].size();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].resize(columns);
    rows[row].emplace_back(warnings[row]);
  }
  return rows;
}

/// A table that lacks rows does not replace one that has them all.
void saveTable(const std::vector<TableRow>& rows, bool isWhole, const ResultFolder& folder, bool force) {
  const std::unique_ptr<FileLock> turn = folder.turnAt(tableName);
  const ResultFolder unfinished(folder.pathOf(unfinishedName), force);
  const ResultFolder& target = !isWhole && folder.isWhole(tableName) ? unfinished : folder;
  target.write({tableName}, isWhole ? "" : partMark, [&] { writeTable(rows, target.pathOf(tableName)); });
  fmt::print("Table: {}\n", target.pathOf(tableName).string());
  if (!isWhole) return;
  unfinished.remove({tableName});
  unfinished.removeEmptyFolders();
}

}  // namespace

void sweepScene(const SweepOptions& options) {
  std::vector<Variation> variations(options.variations.size());
  std::ranges::transform(options.variations, variations.begin(), parseVariation);
  std::vector<Run> runs = combinationsOf(variations);
  planRuns(runs, options.run);
  const bool force = options.run.bake.force;
  const ResultFolder folder(options.run.folder, force);
  folder.requireOurs({tableName});
  for (const Run& run : runs) folder.requireOurReport(run.report().front());

  prepareFolder(options.run.folder);
  const std::unique_ptr<Team> team = joinTeam();
  catchInterrupts();
  int failures = 0;
  for (int task = team->takeTask(); task < std::ssize(runs) && !interrupted(); task = team->takeTask()) {
    const Run& run = runs[task];
    try {
      const std::unique_ptr<FileLock> turn = folder.turnAt(run.report().front());
      const bool isNew = force || !folder.isFinished(run.report(), run.stamp);
      if (isNew) {
        runScene(optionsOf(run, options.run));
        folder.record(run.report(), run.stamp);
      }
      printNote(fmt::format("{} of {}, {}: {}", task + 1, runs.size(), run.name,
                            isNew ? "done" : "finished already"));
    } catch (const std::exception& error) {
      printError(fmt::format("{}: {}", run.name, messageOf(error)));
      ++failures;
    }
  }
  failures = team->finish(failures);
  if (!team->isLeader()) return;  // The leader answers for all; mpirun would end it at another's failure.

  const bool isWhole =
      std::ranges::all_of(runs, [&](const Run& run) { return folder.isFinished(run.report(), run.stamp); });
  saveTable(tableOf(variations, runs, folder), isWhole, folder, force);
  if (interrupted()) throw Error("interrupted; the same command goes on from here");
  if (failures > 0) throw Error(fmt::format("{} of {} simulations failed", failures, runs.size()));
}

}  // namespace meniscus::cli
