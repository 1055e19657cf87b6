// The C API's questions to a world, and its geometry.
#include "c_api/calls.h"

using namespace meniscus;

static_assert(sizeof(mnVertex) == sizeof(SurfaceVertex) && sizeof(mnPoint) == sizeof(LiquidPoint) &&
              sizeof(mnBrick) == sizeof(FieldBrick));

mnStatus mnWorld_Sample(mnWorldId world, const mnVec3* points, uint32_t count, mnSample* samples) {
  return inWorld(world, [&](World& own) {
    std::vector<Vec3> asked;
    for (const mnVec3& point : required(points, count, "points")) asked.push_back(fromC(point));
    std::ranges::transform(own.sampleSurface(asked), required(samples, count, "samples").begin(),
                           [](const SurfaceSample& found) {
                             return mnSample{found.isInside, found.level.has_value(), found.level.value_or(0),
                                             toC(found.normal), toC(found.velocity)};
                           });
  });
}

mnStatus mnWorld_CastRays(mnWorldId world, const mnRay* rays, uint32_t count, mnRayHit* hits) {
  return inWorld(world, [&](World& own) {
    std::vector<RayCast> asked;
    for (const mnRay& ray : required(rays, count, "rays"))
      asked.push_back({fromC(ray.origin), fromC(ray.direction), ray.reach, ray.ignoresSolids == 0});
    std::ranges::transform(
        own.castRays(asked), required(hits, count, "hits").begin(), [&](const std::optional<RayHit>& hit) {
          if (!hit) return mnRayHit{.kind = mn_missed};
          return mnRayHit{.kind = hit->solid ? mn_hitSolid : mn_hitLiquid,
                          .distance = hit->distance,
                          .point = toC(hit->point),
                          .normal = toC(hit->normal),
                          .solid = hit->solid ? mnSolidId{world, hit->solid->index, hit->solid->generation}
                                              : mnSolidId{}};
        });
  });
}

mnStatus mnWorld_GetCounters(mnWorldId world, mnCounters* counters) {
  return inWorld(world, [&](World& own) {
    const Counters found = own.counters();
    required(counters, "counters") = {own.time(),
                                      found.filled + found.emitted,
                                      found.drained,
                                      found.stored,
                                      found.particles,
                                      found.tiles,
                                      found.wetTiles,
                                      found.steps,
                                      found.pressureIterations,
                                      uint32_t(own.warnings().size()),
                                      found.isAsleep};
  });
}

mnStatus mnWorld_GetWarning(mnWorldId world, uint32_t number, const char** text) {
  return inWorld(world, [&](World& own) {
    if (number >= own.warnings().size()) throw InputError("there is no warning " + std::to_string(number));
    required(text, "text") = own.warnings()[number].c_str();
  });
}

mnStatus mnWorld_GetStateHash(mnWorldId world, uint64_t* hash) {
  return inWorld(world,
                 [&](World& own) { required(hash, "hash") = std::stoull(own.stateHash(), nullptr, 16); });
}

mnStatus mnWorld_KeepFields(mnWorldId world, int32_t keeps) {
  return inWorld(world, [&](World& own) { own.keepFields(keeps != 0); });
}

mnStatus mnWorld_GetFields(mnWorldId world, mnFields* fields) {
  return inEntry(world, [&](CWorld& entry) {
    mnFields& given = required(fields, "fields");
    const GridFields& kept = entry.fields = entry.world.fields();
    given = {kept.fractions.size(),
             reinterpret_cast<const float*>(kept.centres.data()),
             reinterpret_cast<const float*>(kept.velocities.data()),
             kept.fractions.data(),
             kept.pressures.data(),
             kept.divergencesBefore.data(),
             kept.divergencesAfter.data(),
             kept.divergencesWanted.data()};
  });
}

mnStatus mnWorld_GetGeometry(mnWorldId world, uint32_t wanted, const mnTimelinePoint* after,
                             mnGeometry* geometry) {
  return inWorld(world, [&](World& own) {
    mnGeometry& given = required(geometry, "geometry");
    if (wanted >= 2 * mn_wantField) throw InputError("wanted has a bit that is for nothing");
    const auto wants = [&](uint32_t bit) { return (wanted & bit) != 0; };
    const Geometry made =
        own.geometry({wants(mn_wantMesh), wants(mn_wantParticles), wants(mn_wantWhitewater),
                      wants(mn_wantField), after != nullptr ? fromC(*after) : TimelinePoint{}});
    given = {toC(made.vertices), toC(made.triangles), toC(made.particles), toC(made.whitewater),
             toC(made.bricks),   toC(made.nodes),     made.nodeSpacing,    toC(made.ready)};
  });
}
