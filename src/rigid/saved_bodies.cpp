// What bodies carry from one step to the next.
#include <array>
#include <functional>

#include "core/record.h"
#include "rigid/bodies.h"

namespace meniscus {
namespace {

using glm::dvec3;

constexpr std::array frameNames{"solid.first_axis", "solid.second_axis", "solid.third_axis", "solid.centre"};

/// Calls `visit(name, vectorOf)` for each vector that only the next step needs.
template <class Visit>
void forEachLoad(const Visit& visit) {
  visit(
      "solid.load.force", [](auto& body) -> auto& { return body.outside.force; });
  visit(
      "solid.load.torque", [](auto& body) -> auto& { return body.outside.torque; });
  visit(
      "solid.last_push.linear", [](auto& body) -> auto& { return body.lastContacts.velocity; });
  visit(
      "solid.last_push.angular", [](auto& body) -> auto& { return body.lastContacts.spin; });
  visit(
      "solid.steady_push.linear", [](auto& body) -> auto& { return body.steadyContacts.velocity; });
  visit(
      "solid.steady_push.angular", [](auto& body) -> auto& { return body.steadyContacts.spin; });
}

/// The same for a free body's subgrid load.
template <class Visit>
void forEachSubgridVector(const Visit& visit) {
  visit(
      "solid.load.correction.linear", [](auto& body) -> auto& { return body.subgrid.correction.linear; });
  visit(
      "solid.load.correction.angular", [](auto& body) -> auto& { return body.subgrid.correction.angular; });
  visit(
      "solid.load.wrench.linear", [](auto& body) -> auto& { return body.subgrid.wrench.linear; });
  visit(
      "solid.load.wrench.angular", [](auto& body) -> auto& { return body.subgrid.wrench.angular; });
  for (const auto& [name, block] : {std::pair("linear", &SpatialMatrix::linear),
                                    {"coupling", &SpatialMatrix::coupling},
                                    {"angular", &SpatialMatrix::angular}}) {
    for (int column = 0; column < 3; ++column)
      visit(
          componentName(fmt::format("solid.load.layer.{}", name), column),
          [&, block = block ](auto& body) -> auto& { return (body.subgrid.layerInertia.*block)[column]; });
  }
}

void saveContacts(const std::vector<BodyContact>& contacts, Record& record) {
  record.putVectors("contact.pair", contacts, std::mem_fn(&BodyContact::pair));
  record.putVectors("contact.on_first", contacts, std::mem_fn(&BodyContact::onFirst));
  record.putVectors("contact.on_second", contacts, std::mem_fn(&BodyContact::onSecond));
  record.putVectors("contact.normal", contacts, std::mem_fn(&BodyContact::normal));
}

std::vector<BodyContact> savedContacts(const Record& record) {
  std::vector<BodyContact> contacts(record.get<int>("contact.pair.x").size());
  const std::vector<glm::ivec2> pairs = record.vectors<glm::ivec2>("contact.pair", contacts.size());
  const std::vector<dvec3> onFirst = record.vectors<dvec3>("contact.on_first", contacts.size());
  const std::vector<dvec3> onSecond = record.vectors<dvec3>("contact.on_second", contacts.size());
  const std::vector<dvec3> normals = record.vectors<dvec3>("contact.normal", contacts.size());
  for (std::size_t i = 0; i < contacts.size(); ++i)
    contacts[i] = {pairs[i], onFirst[i], onSecond[i], normals[i]};
  return contacts;
}

std::string moveName(uint solid) { return fmt::format("solid.{}.move", solid); }

void saveMove(const Move& move, const std::string& name, Record& record) {
  record.put(name + ".time", std::vector{move[0].time, move[1].time});
  record.putVectors(name + ".position", move, std::mem_fn(&Waypoint::position));
  record.putVectors(name + ".degrees", move, std::mem_fn(&Waypoint::degrees));
}

std::string glideName(uint solid) { return fmt::format("solid.{}.glide", solid); }
std::string exchangeName(uint solid) { return fmt::format("solid.{}.exchange", solid); }

/// The numbers of a glide or of a hosted body's exchange, in the order of their column.
std::vector<double*> numbersOf(std::vector<double*> numbers, std::initializer_list<dvec3*> vectors) {
  for (dvec3* vector : vectors) numbers.insert(numbers.end(), {&vector->x, &vector->y, &vector->z});
  return numbers;
}

std::vector<double*> numbersOf(Glide& glide) {
  glm::dquat& turn = glide.from.worldFromShape;
  return numbersOf({&glide.start, &glide.end, &turn.x, &turn.y, &turn.z, &turn.w},
                   {&glide.from.position, &glide.twist.velocity, &glide.twist.spin});
}

template <class Exchange>
std::vector<double*> numbersOf(Exchange& own) {
  return numbersOf({&own.seconds},
                   {&own.given.linear, &own.given.angular, &own.impulse.linear, &own.impulse.angular,
                    &own.untaken.linear, &own.untaken.angular, &own.borne.linear, &own.borne.angular});
}

template <class Numbers>
void saveNumbers(Numbers own, const std::string& name, Record& record) {
  std::vector<double> column;
  std::ranges::transform(numbersOf(own), std::back_inserter(column),
                         [](const double* number) { return *number; });
  record.put(name, std::move(column));
}

template <class Numbers>
Numbers savedNumbers(const Record& record, const std::string& name) {
  Numbers own;
  const std::vector<double*> numbers = numbersOf(own);
  for (std::size_t i = 0; const double value : record.get<double>(name, numbers.size()))
    *numbers[i++] = value;
  return own;
}

std::string vertexMoveName(uint solid) { return fmt::format("solid.{}.vertex_move", solid); }

void saveMove(const VertexMove& move, const std::string& name, Record& record) {
  record.put(name + ".time", std::vector{move.start, move.end});
  record.putVectors(name + ".from", move.from, std::identity());
  record.putVectors(name + ".to", move.to, std::identity());
}

std::optional<VertexMove> savedVertexMove(const Record& record, const std::string& name,
                                          std::size_t vertices) {
  if (!record.has(name + ".time")) return std::nullopt;
  const std::vector<double>& times = record.get<double>(name + ".time", 2);
  if (!(times[0] < times[1])) throw InputError(fmt::format("the saved \"{}.time\" does not rise", name));
  return VertexMove{times[0], times[1], record.vectors<vec3>(name + ".from", vertices),
                    record.vectors<vec3>(name + ".to", vertices)};
}

Move savedMove(const Record& record, const std::string& name) {
  const std::vector<double>& times = record.get<double>(name + ".time", 2);
  const std::vector<dvec3> positions = record.vectors<dvec3>(name + ".position", 2);
  const std::vector<dvec3> degrees = record.vectors<dvec3>(name + ".degrees", 2);
  return {{{times[0], positions[0], degrees[0]}, {times[1], positions[1], degrees[1]}}};
}

}  // namespace

void Bodies::save(Record& record, Saved saved) const {
  std::vector<Twist> twists(bodies_.size());
  for (uint solid = 0; solid < bodies_.size(); ++solid) twists[solid] = twistOf(solid);
  record.putValue("solid.time", time_);
  record.putVectors("solid.position", bodies_, [](const Body& body) { return body.pose.position; });
  record.putVectors("solid.rotation", bodies_, [](const Body& body) {
    const glm::dquat& turn = body.pose.worldFromShape;
    return glm::dvec4(turn.x, turn.y, turn.z, turn.w);
  });
  record.putVectors("solid.velocity", twists, std::mem_fn(&Twist::velocity));
  record.putVectors("solid.spin", twists, std::mem_fn(&Twist::spin));
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (const std::optional<Move>& move = bodies_[solid].path.move())
      saveMove(*move, moveName(solid), record);
    if (const std::optional<Glide>& glide = bodies_[solid].path.glide())
      saveNumbers(*glide, glideName(solid), record);
    if (bodies_[solid].source.hosted) saveNumbers(bodies_[solid].exchange, exchangeName(solid), record);
    if (const DeformingMesh* mesh = shapes_->deforming(solid); mesh != nullptr && mesh->playback().move())
      saveMove(*mesh->playback().move(), vertexMoveName(solid), record);
  }
  if (saved == Saved::frame || freeBodies_.empty()) return;
  forEachLoad([&](const char* name, const auto& vectorOf) { record.putVectors(name, bodies_, vectorOf); });
  std::vector<glm::dmat4x3> frames(bodies_.size());
  for (uint solid = 0; solid < bodies_.size(); ++solid) frames[solid] = collisions_->frame(solid);
  for (int column = 0; column < 4; ++column)
    record.putVectors(frameNames[column], frames, [&](const glm::dmat4x3& frame) { return frame[column]; });
  forEachSubgridVector(
      [&](const std::string& name, const auto& vectorOf) { record.putVectors(name, freeBodies_, vectorOf); });
  saveContacts(contacts_, record);
}

void Bodies::restore(const Record& record) {
  time_ = record.value<double>("solid.time");
  const std::size_t count =
      std::ranges::count_if(bodies_, [](const Body& body) { return !body.source.isAdded; });
  const std::vector<dvec3> positions = record.vectors<dvec3>("solid.position", count);
  const std::vector<glm::dvec4> turns = record.vectors<glm::dvec4>("solid.rotation", count);
  const std::vector<dvec3> velocities = record.vectors<dvec3>("solid.velocity", count);
  const std::vector<dvec3> spins = record.vectors<dvec3>("solid.spin", count);
  for (uint solid = 0, next = 0; solid < bodies_.size(); ++solid) {
    Body& body = bodies_[solid];
    if (body.source.isAdded) continue;
    const uint saved = next++;
    body.path = record.has(moveName(saved) + ".time") ? KeyframePath(savedMove(record, moveName(saved)))
                                                      : KeyframePath(body.source, cell_);
    if (record.has(glideName(saved))) {
      const auto glide = savedNumbers<Glide>(record, glideName(saved));
      if (glide.end < glide.start)
        throw InputError(fmt::format("the saved \"{}\" ends before it starts", glideName(saved)));
      body.path = KeyframePath(glide);
    }
    if (body.source.hosted) body.exchange = savedNumbers<Exchange>(record, exchangeName(saved));
    if (DeformingMesh* mesh = shapes_->deforming(solid))
      mesh->playback().setMove(
          savedVertexMove(record, vertexMoveName(saved), body.source.shape.mesh->vertices.size()));
    if (!body.mass) continue;
    place(solid, {positions[saved], {turns[saved].w, turns[saved].x, turns[saved].y, turns[saved].z}});
    collisions_->setPose(solid, body.pose);
    collisions_->setTwist(solid, {velocities[saved], spins[saved]});
  }
  placeGuidedSolids();
  forEachSubgridVector([&](const std::string& name, const auto& vectorOf) {
    const std::vector<dvec3> values = record.has(componentName(name, 0))
                                          ? record.vectors<dvec3>(name, freeBodies_.size())
                                          : std::vector(freeBodies_.size(), dvec3(0));
    for (std::size_t body = 0; body < values.size(); ++body) vectorOf(freeBodies_[body]) = values[body];
  });
  contacts_.clear();
  if (!record.has("contact.pair.x") || freeBodies_.empty()) return;
  forEachLoad([&](const char* name, const auto& vectorOf) {
    const std::vector<dvec3> values = record.vectors<dvec3>(name, bodies_.size());
    for (uint solid = 0; solid < bodies_.size(); ++solid) vectorOf(bodies_[solid]) = values[solid];
  });
  std::vector<glm::dmat4x3> frames(bodies_.size());
  for (int column = 0; column < 4; ++column) {
    const std::vector<dvec3> values = record.vectors<dvec3>(frameNames[column], bodies_.size());
    for (uint solid = 0; solid < bodies_.size(); ++solid) frames[solid][column] = values[solid];
  }
  for (uint solid = 0; solid < bodies_.size(); ++solid) collisions_->setFrame(solid, frames[solid]);
  contacts_ = savedContacts(record);
}

}  // namespace meniscus
