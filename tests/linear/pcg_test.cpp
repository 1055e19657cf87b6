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

  void start(const DotProduct& norm, const DotProduct& alongGuess) override {
    r_ = load_;
    put(norm, r_ * r_);
    d_ = x;
    x = 0;
    put(alongGuess, r_ * d_);
  }
  void precondition(const DotProduct& dot) override { put(dot, r_ * r_); }
  void updateDirection(Quotient beta) override { d_ = r_ + valueOf(beta) * d_; }
  void applyMatrix(const DotProduct& dot) override {
    ad_ = 2.0f * d_ - d_.shift(1) - d_.shift(-1);
    put(dot, d_ * ad_);
  }
  void advance(const LineSearch& search, const DotProduct& dot) override {
    const float alpha = takeAlpha(search, 0);
    x += alpha * d_;
    r_ -= alpha * ad_;
    put(dot, r_ * r_);
  }

  std::valarray<float> x;

 private:
  static void put(const DotProduct& dot, const std::valarray<float>& values) {
    dot.result.at[0] = values.size() > 0 ? values.sum() : 0;
  }

  float load_;
  std::valarray<float> r_;
  std::valarray<float> d_;
  std::valarray<float> ad_;
};

SolveResult solve(String& string, uint mostIterations = 100) {
  const std::unique_ptr<Device> cpu = openCpuDevice(1, Simd::off);
  const Buffer<SolveState> state = cpu->allocate<SolveState>(1);
  const Tiles tiles(*cpu);
  Pcg pcg(*cpu, tiles, {1e-4f, mostIterations}, state);
  pcg.solve(string);
  return pcg.result();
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

TEST(Pcg, ThrowsOnALoadThatIsNotFinite) {
  for (const float load : {NAN, INFINITY, 1e30f}) {
    String string(20, load);
    EXPECT_THROW(solve(string), SolveError) << load;
  }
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
