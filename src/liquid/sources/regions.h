#pragma once

#include <vector>

#include "geometry/keyframe_path.h"
#include "geometry/shape_set.h"
#include "liquid/sources/time_window.h"

namespace meniscus {

template <class Item>
std::vector<Shape> shapesOf(const std::vector<Item>& items) {
  std::vector<Shape> shapes(items.size());
  std::ranges::transform(items, shapes.begin(), &Item::shape);
  return shapes;
}

/// The shapes of drains or of forces, which follow their keyframes and animations. One that does not act is
/// far away.
class Regions {
 public:
  template <class Item>
  Regions(Device& device, const std::vector<Item>& items, double cell)
      : shapes_(device, {}, cell), cell_(cell) {
    assign(items);
  }

  /// As ShapeSet's.
  template <class Item>
  void assign(const std::vector<Item>& items) {
    shapes_.assign(shapesOf(items));
    courses_.clear();
    for (const Item& item : items) {
      if (item.keyframes.empty() && item.start == 0 && !item.stop && !isDeforming(item.shape)) {
        courses_.emplace_back();
      } else {
        courses_.emplace_back(Course{KeyframePath(item.shape, item.keyframes, cell_), TimeWindow(item)});
      }
    }
  }

  /// For a step.
  void place(double time, double duration) {
    for (uint index = 0; index < courses_.size(); ++index) {
      const std::optional<Course>& course = courses_[index];
      if (!course) continue;
      const Pose pose = course->path.at(time + duration / 2);
      const bool acts = course->window.overlap(time, time + duration) > 1e-6 * duration;
      // Along its own -y, which takes a plane away too.
      shapes_.setPose(index, pose.position - pose.worldFromShape * glm::dvec3(0, acts ? 0 : 1e12, 0),
                      mat3_cast(pose.worldFromShape));
      if (acts) shapes_.deform(index, time + duration / 2);
    }
  }

  /// Whether any starts, stops or moves in that span.
  bool changesBetween(double from, double to) const {
    for (uint index = 0; index < courses_.size(); ++index) {
      const std::optional<Course>& course = courses_[index];
      const double overlap = course ? course->window.overlap(from, to) : 0;
      if (overlap == 0) continue;
      const Twist twist = course->path.meanTwist(from, to - from);
      if (overlap < to - from || course->window.start == from || course->window.stop == to ||
          shapes_.deforming(index) != nullptr || twist.velocity != glm::dvec3(0) || length(twist.spin) > 1e-9)
        return true;
    }
    return false;
  }

  /// Of the points of the domain that they carry along, in the coming `duration`.
  double topSpeed(double time, double duration, const Bounds& domain) const {
    constexpr int looks = 4;
    double speed = 0;
    for (uint index = 0; index < courses_.size(); ++index) {
      const std::optional<Course>& course = courses_[index];
      if (!course || course->window.overlap(time, time + duration) <= 0) continue;
      const Bounds bounds = shapes_.bounds(index);
      const double reach = min(distance(bounds.low, bounds.high), distance(domain.low, domain.high));
      for (int look = 0; look < looks; ++look) {
        const Twist twist = course->path.meanTwist(time + look * duration / looks, duration / looks);
        speed = std::max(speed, length(twist.velocity) + reach * length(twist.spin));
      }
    }
    return speed;
  }

  /// It holds until `assign`.
  Shapes view() const { return shapes_.view(); }

 private:
  struct Course {
    KeyframePath path;
    TimeWindow window;
  };

  ShapeSet shapes_;
  double cell_;
  std::vector<std::optional<Course>> courses_;
};

}  // namespace meniscus
