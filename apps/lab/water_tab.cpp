#include "water_tab.h"

#include <algorithm>

namespace meniscus::lab {
namespace {

/// Seconds a frame.
struct Budget {
  double simulating;
  double rendering;
};
/// Input waits for the end of one rendering and for the whole of the next, which stays under 100 ms.
constexpr Budget withoutGpu{0.04, 0.045};
constexpr Budget onGpu{0.006, 0.01};

Budget budgetFor(const Water& water) { return water.isOnGpu() ? onGpu : withoutGpu; }

// A picture that has been still for a while is refined with longer frames, and then left alone.
constexpr double secondsUntilStill = 0.4;
constexpr double effortWhenStill = 6;
constexpr int mostRefinements = 100;

double scaleOf(Quality quality) { return std::array{1.0, 2.0 / 3, 0.58, 0.5}.at(std::size_t(quality)); }

/// Caustics need be no sharper than the picture, which is as sharp as its traced pixels until it is still.
int photonsFor(const Resolution& resolution, int asked, bool isStill) {
  const int pixels = resolution.traced().x * resolution.traced().y;
  return isStill ? std::clamp(2 * pixels, 1, std::max(asked, 1 << 20)) : std::clamp(2 * pixels / 3, 1, asked);
}

}  // namespace

WaterTab::WaterTab(SetUp setUp, const DeviceOptions& options, Status& status, std::function<void()> publish)
    : setUp_(std::move(setUp)),
      watch_(setUp_.file()),
      options_(options),
      status_(&status),
      publish_(std::move(publish)) {
  status.water.name = setUp_.file().stem();
}

void WaterTab::adopt(const std::function<SetUp()>& make, Change change, bool keepsCameras) {
  status_->isLoading = change == Change::world;
  if (status_->isLoading) publish_();
  try {
    SetUp next = make();
    const Scene scene = next.scene();
    if (change == Change::world) {
      auto water = std::make_unique<Water>(scene, options_, next.cache());
      if (keepsCameras) water->takeCamerasOf(*water_);
      water_ = std::move(water);
      status_->water.hasFailed = false;
      ++status_->water.loads;
    } else {
      water_->setLooks(scene, change == Change::lights);
    }
    setUp_ = std::move(next);
    status_->water.props = setUp_.props();
    if (!status_->water.hasFailed) status_->problem.clear();
  } catch (const Error& error) {
    if (!water_) throw;
    status_->problem = error.what();
  }
  status_->isLoading = isDrawn_ = false;
}

void WaterTab::applyEdits(const Commands& commands) {
  Change change = commands.props ? Change::world : Change::render;
  for (const auto& [key, value] : commands.edits) {
    if (!key.starts_with("render"))
      change = std::max(change, key.starts_with("light") ? Change::lights : Change::world);
  }
  const auto edited = [&] {
    SetUp next = setUp_;
    for (const Edit& edit : commands.edits) next.edit(edit);
    if (commands.props) next.setProps(*commands.props);
    return next;
  };
  adopt(edited, change, true);
}

void WaterTab::obey(const Input& input) {
  const Commands& commands = input.commands;
  if (!water_ || commands.resets) adopt([&] { return setUp_; }, Change::world, false);
  if (watch_.hasChanged()) adopt([&] { return setUp_.reread(); }, Change::world, input.settings.inspects);
  if (commands.props || !commands.edits.empty()) applyEdits(commands);

  settings_ = input.settings;
  hasNewInput_ |= std::exchange(lastInput_, input.number) != input.number;
  water_->obey(input);
  if (commands.seek && setUp_.cache()) advance([&] { water_->seek(*commands.seek); });
  for (int step = 0; step < commands.steps && !status_->water.hasFailed; ++step)
    advance([&] { water_->makeSubstep(); });
  if (!commands.saves) return;
  status_->notice = trySaving([&] {
    std::filesystem::path file = freshName(status_->water.name, "toml");
    setUp_.save(water_->view().pose(), file);
    return file;
  });
}

void WaterTab::advance(const std::function<void()>& work) {
  isDrawn_ = false;
  try {
    work();
  } catch (const InputError& error) {  // A cache's frame.
    status_->water.hasFailed = true;
    status_->problem = error.what();
  } catch (const SimulationError& error) {
    status_->water.hasFailed = true;
    status_->problem = std::string(error.what()) + ". B starts again.";
  }
}

void WaterTab::simulate(double elapsed, const Outlet& outlet) {
  const double start = now();
  const double timeBefore = water_->time();
  if (isRunning() && outlet.isRecording()) {
    // A video plays at the true speed, however long its frames took.
    water_->letPass(1 / std::max(Outlet::videoFramesPerSecond, water_->scene().time.fps));
    advance([&] { water_->catchUp(HUGE_VAL); });
  } else if (isRunning()) {
    water_->letPass(elapsed);
    // The first of a run of inputs is shown at once, unless it is one that only the simulation can show.
    const bool answersFirst =
        hasNewInput_ && !hadNewInput_ && settings_.roll == dvec2(0) && settings_.helm == dvec2(0);
    const double budget = std::max(budgetFor(*water_).simulating, settings_.holdsFrameRate ? 0 : rendering_);
    if (!answersFirst) advance([&] { water_->catchUp(budget); });
  }
  simulating_ = now() - start;
  progress_ = std::exp(-elapsed) * progress_ + dvec2(water_->time() - timeBefore, elapsed);
  if (!isRunning()) progress_ = dvec2(0);
  status_->water.speed = progress_.y > 0 ? progress_.x / progress_.y : 0;
}

bool WaterTab::draw(Outlet& outlet) {
  const double start = now();
  hadNewInput_ = std::exchange(hasNewInput_, false);
  const bool isNew = !std::exchange(isDrawn_, true) || hadNewInput_;
  if (isNew) refinements_ = 0;
  const bool isStill = !isNew && start - lastChange_ > secondsUntilStill && !outlet.isRecording();
  // More input is likely soon after some, and should not find a slow device busy.
  const bool drafts = settings_.drafts && !water_->isOnGpu() && !water_->scene().render.interpolate &&
                      settings_.shading == Shading::shaded && !outlet.isRecording();
  if (drafts && !isNew && !isStill && status_->water.isDraft) return false;
  if (!isNew && !isStill && !outlet.isRecording() && rendering_ > secondsUntilStill / 4) return false;
  if (status_->water.hasFailed || refinements_ == mostRefinements) return false;

  const Render& settings = water_->scene().render;
  const bool isLit = settings_.shading == Shading::shaded || settings_.shading == Shading::caustics;
  Governor& usual = isLit ? forLight_ : forAovs_;
  if (isStill && refinements_ == 0) forStills_ = Governor(0.7 * effortWhenStill * usual.pixels());
  const bool isDraft = drafts && !isStill;
  Governor& governor = isStill ? forStills_ : isDraft ? forDrafts_ : usual;
  if (!settings_.holdsFrameRate) {
    resolution_ = {settings_.window, scaleOf(settings.quality)};
  } else if (!outlet.isRecording() || status_->recordedFrames == 0) {
    resolution_ = governor.choose(settings_.window, scaleOf(settings.quality), isStill);
  }
  if (isDraft) {
    water_->renderDraft(resolution_);
  } else {
    water_->render(resolution_, settings_.holdsFrameRate ? photonsFor(resolution_, settings.photons, isStill)
                                                         : settings.photons);
  }
  refinements_ += isStill ? 1 : 0;
  water_->report(status_->water);
  status_->water.tracedSize = resolution_.traced();
  status_->water.isRefining = isStill && refinements_ < mostRefinements;

  outlet.put(water_->view());
  if (settings.interpolate && !isDraft && isNew && isLit && status_->water.history > 1)
    outlet.putBetween(water_->view(), 0.5 * std::max(simulating_ + now() - start, period()));
  rendering_ = now() - start;
  if (isNew) lastChange_ = now();

  // A frame after a cut may have compiled shaders.
  if (settings_.holdsFrameRate && !outlet.isRecording() && (isDraft || status_->water.history > 1))
    governor.learn(rendering_, budgetFor(*water_).rendering * (isStill ? effortWhenStill : 1));
  return true;
}

}  // namespace meniscus::lab
