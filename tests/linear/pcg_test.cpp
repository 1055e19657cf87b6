#include "linear/pcg.h"

#include <gtest/gtest.h>

#include <valarray>

#include "device/cpu/cpu_device.h"

namespace meniscus::test {
namespace {

/// −x'' = `load` on a string of `size` nodes with both ends held, with no preconditioner. It lives on the
/// host.
class String final : public PcgSystem {
 public:
  String(uint size, float load) : x(size), load_(load), r_(size), d_(size), ad_(size) {}

  const RowSet& rows() const override { return *lent; }
  void start(Floats products) override {
    r_ = load_;
    put(products, r_ * r_);
  }
  void takeGuess(Floats products) override {
    d_ = x;
    x = 0;
    put(products, r_ * d_);
  }
  void precondition(Floats products) override { put(products, r_ * r_); }
  void updateDirection(Quotient beta) override { d_ = r_ + valueOf(beta) * d_; }
  void applyMatrix(Floats products) override {
    ad_ = 2.0f * d_ - d_.shift(1) - d_.shift(-1);
    put(products, d_ * ad_);
  }
  void advance(const LineSearch& search, Floats products) override {
    const float alpha = takeAlpha(search, 0);
    x += alpha * d_;
    r_ -= alpha * ad_;
    put(products, r_ * r_);
  }

  std::valarray<float> x;
  const RowSet* lent = nullptr;

 private:
  static void put(Floats products, const std::valarray<float>& values) {
    std::ranges::copy(values, products.at);
  }

  float load_;
  std::valarray<float> r_;
  std::valarray<float> d_;
  std::valarray<float> ad_;
};

SolveResult solve(String& string, uint mostIterations = 100) {
  const std::unique_ptr<Device> cpu = openCpuDevice(1, Simd::off);
  const Buffer<SolveState> state = cpu->allocate<SolveState>(1);
  Tiles tiles(*cpu);
  tiles.assign({ivec3(0)});
  RowSet rows(*cpu, tiles, 0);
  cpu->upload(Uints{rows.marks().at + rowOf(tileCells)}, std::vector<uint>((string.x.size() + 7) / 8, 1));
  rows.commit();
  string.lent = &rows;
  return Pcg(*cpu, tiles, {1e-4f, mostIterations}, state).solve(string);
}

TEST(Pcg, FindsTheParabolaInAsManyIterationsAsTheLoadHasModes) {
  String string(20, 2);
  const SolveResult result = solve(string);
  EXPECT_EQ(result.iterations, 10) << "an even load has only the even half of the modes";
  for (int node = 1; node <= 20; ++node) EXPECT_NEAR(string.x[node - 1], node * (21 - node), 1e-3);
}

TEST(Pcg, NeedsNoIterationFromAnyMultipleOfTheAnswer) {
  String string(20, 2);
  for (int node = 1; node <= 20; ++node) string.x[node - 1] = float(-4 * node * (21 - node));
  EXPECT_EQ(solve(string).iterations, 0);
  EXPECT_NEAR(string.x[0], 20, 1e-3);
}

TEST(Pcg, StopsWhenItsIterationsRunOut) {
  String cutShort(20, 2);
  const SolveResult result = solve(cutShort, 3);
  EXPECT_EQ(result.iterations, 3);
  EXPECT_GT(result.relativeResidual, 1e-4);
}

TEST(Pcg, TakesNoLoadAndNoNodes) {
  for (String string : {String(20, 0), String(0, 2)}) {
    const SolveResult result = solve(string);
    EXPECT_EQ(result.iterations, 0);
    EXPECT_EQ(result.relativeResidual, 0);
  }
}

}  // namespace
}  // namespace meniscus::test
