#include <fmt/core.h>

#include <charconv>

#include "meniscus/report.h"
#include "platform/pending_file.h"

namespace meniscus {
namespace {

bool isFormula(const std::string& text) {
  double number = 0;
  const char* end = text.data() + text.size();
  return text.find_first_of("=+-@\t\r") == 0 && std::from_chars(text.data(), end, number).ptr != end;
}

std::string spelt(const std::optional<double>& number) { return number ? fmt::format("{}", *number) : ""; }

std::string spelt(const std::string& text) {
  std::string safe = isFormula(text) ? "'" : "";
  for (const char letter : text) safe.append(letter == '"' ? 2 : 1, letter);
  return safe.find_first_of(",;\"\t\r\n") == std::string::npos ? safe : '"' + safe + '"';
}

}  // namespace

void writeTable(const std::vector<TableRow>& rows, const std::filesystem::path& file) {
  std::string text;
  for (const TableRow& row : rows) {
    for (const TableCell& cell : row) {
      text += std::visit([](const auto& value) { return spelt(value); }, cell);
      text += &cell == &row.back() ? '\n' : ',';
    }
  }
  writeWholeFile(file, text);
}

}  // namespace meniscus
