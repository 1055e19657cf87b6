// A tank's motion as a CSV record; docs/sea.md describes it.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numbers>
#include <regex>
#include <sstream>

#include "meniscus/scene_file.h"
#include "platform/files.h"

namespace meniscus {
namespace {

constexpr std::array columnNames{"time", "x", "y", "z", "rx", "ry", "rz"};
constexpr std::size_t firstAngle = 4;

struct Column {
  std::size_t place;  ///< In `columnNames`.
  double scale;       ///< To seconds, metres or degrees.
};

std::vector<std::string> fieldsOf(const std::string& line, char separator) {
  constexpr const char* padding = " \t\r\"";
  std::vector<std::string> fields;
  std::istringstream rest(line);
  for (std::string field; std::getline(rest, field, separator);) {
    field.erase(field.find_last_not_of(padding) + 1);
    fields.push_back(field.erase(0, field.find_first_not_of(padding)));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

Column columnOf(std::string heading) {
  static const std::regex form(R"((\w+) *(?:[[(] *([^ \])]+) *[\])])?)");
  static const std::array<std::map<std::string, double>, 3> units{
      {{{"", 1}, {"s", 1}, {"ms", 1e-3}},
       {{"", 1}, {"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}},
       {{"", 1}, {"deg", 1}, {"°", 1}, {"rad", 180 / std::numbers::pi}}}};
  std::ranges::transform(heading, heading.begin(), [](unsigned char letter) { return std::tolower(letter); });
  std::smatch parts;
  const bool hasForm = heading.size() < 100 && std::regex_match(heading, parts, form);
  const std::size_t place = std::ranges::find(columnNames, !hasForm          ? ""
                                                           : parts[1] == "t" ? "time"
                                                                             : parts.str(1)) -
                            columnNames.begin();
  if (place == columnNames.size())
    throw InputError(
        fmt::format("the column \"{:.40}\" is unknown; the first row must name them: time, and any of x, y, "
                    "z, rx, ry and rz",
                    heading));
  const auto& known = units[place == 0 ? 0 : place < firstAngle ? 1 : 2];
  if (!known.contains(parts[2]))
    throw InputError(
        fmt::format("the unit of \"{}\" is unknown; use s or ms; m, cm or mm; and deg or rad", heading));
  return {place, known.at(parts[2])};
}

std::vector<Column> columnsOf(const std::vector<std::string>& headings) {
  std::vector<Column> columns;
  for (const std::string& heading : headings) {
    const Column column = columnOf(heading);
    if (std::ranges::count(columns, column.place, &Column::place) > 0)
      throw InputError(fmt::format("there are two columns for {}", columnNames[column.place]));
    columns.push_back(column);
  }
  if (std::ranges::count(columns, 0u, &Column::place) == 0)
    throw InputError("there is no column for the time");
  return columns;
}

double numberIn(std::string field) {
  std::ranges::replace(field, ',', '.');  // Where commas do not part the fields, they are decimal.
  const char* end = field.data() + field.size();
  double number = 0;
  const auto [stop, error] = std::from_chars(field.data() + (field.starts_with('+') ? 1 : 0), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number))
    throw InputError(fmt::format("\"{:.40}\" is not a number", field));
  return number;
}

Keyframe keyframeOf(const std::vector<std::string>& fields, const std::vector<Column>& columns,
                    const Vec3& origin) {
  if (fields.size() != columns.size())
    throw InputError(fmt::format("there are {} values for {} columns", fields.size(), columns.size()));
  std::array<double, columnNames.size()> row{};
  for (std::size_t i = 0; i < fields.size(); ++i)
    row[columns[i].place] = columns[i].scale * numberIn(fields[i]);
  return {row[0], Vec3{origin.x + row[1], origin.y + row[2], origin.z + row[3]},
          Vec3{row[4], row[5], row[6]}};
}

}  // namespace

std::vector<Keyframe> loadMotion(const std::filesystem::path& file, const Vec3& origin) {
  std::string text = readWholeFile(file);
  if (text.find('\0') != std::string::npos)
    throw InputError(fmt::format("{} is not UTF-8 text; save it as CSV in UTF-8", file.string()));
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::istringstream lines(text);
  const char lineEnd = text.find('\n') == std::string::npos ? '\r' : '\n';

  std::vector<Keyframe> keyframes;
  std::vector<Column> columns;
  char separator = ',';
  std::size_t number = 0;
  for (std::string line; ++number, std::getline(lines, line, lineEnd);) try {
      if (line.starts_with('#') || line.find_first_not_of(" \t\r,;") == std::string::npos) continue;
      if (columns.empty()) {
        if (const std::size_t first = line.find_first_of(",;\t"); first != std::string::npos)
          separator = line[first];
        columns = columnsOf(fieldsOf(line, separator));
        continue;
      }
      const Keyframe keyframe = keyframeOf(fieldsOf(line, separator), columns, origin);
      if (keyframes.empty() ? keyframe.time < 0 : keyframe.time <= keyframes.back().time)
        throw InputError("the time must start at 0 or later, and rise from row to row");
      keyframes.push_back(keyframe);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
  if (keyframes.size() < 2)
    throw InputError(fmt::format("{} needs a heading and at least two rows", file.string()));
  return keyframes;
}

}  // namespace meniscus
