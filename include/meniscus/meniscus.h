/* The C API: a live world of liquid for a game's loop. docs/games.md is its manual.
 *
 * Units are SI, and Y is up. Start each definition from its mnDefault function. A function that fails returns
 * why, and leaves its outputs as they were; after bad input, the world too. One world is for one thread at a
 * time; different worlds are independent. Within one MN_ABI_VERSION no function, struct or value here
 * changes, and others may be added. */
#ifndef MENISCUS_MENISCUS_H
#define MENISCUS_MENISCUS_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C, in which names carry a prefix */
#include <stddef.h>
#include <stdint.h>

#include "meniscus/api.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MN_ABI_VERSION 1
MENISCUS_API uint32_t mnGetAbiVersion(void);

/* ---- Errors ---- */

typedef int32_t mnStatus;
enum {
  mn_ok = 0,
  mn_badInput = 1,
  mn_staleId = 2,         /**< It has been destroyed, or was never made. */
  mn_busy = 3,            /**< The world is between mnWorld_BeginTick and mnWorld_EndTick. */
  mn_simulationError = 4, /**< The world can then only be restored or destroyed. */
  /* After one of the rest, it can only be destroyed. */
  mn_outOfMemory = 5,
  mn_deviceError = 6,
  mn_internalError = 7
};

/** What went wrong in this thread's last call that failed, in UTF-8. It holds until the next that fails. */
MENISCUS_API const char* mnGetMessage(void);

/* ---- Ids. One that is all zero is of nothing. An index is small, and is used again; a generation is not.
 * ---- */

typedef struct mnWorldId {
  uint32_t index, generation;
} mnWorldId;
typedef struct mnMeshId {
  uint32_t index, generation;
} mnMeshId;
typedef struct mnSnapshotId {
  uint32_t index, generation;
} mnSnapshotId;
typedef struct mnSolidId {
  mnWorldId world;
  uint32_t index, generation;
} mnSolidId;
typedef struct mnEmitterId {
  mnWorldId world;
  uint32_t index, generation;
} mnEmitterId;
typedef struct mnDrainId {
  mnWorldId world;
  uint32_t index, generation;
} mnDrainId;
typedef struct mnForceId {
  mnWorldId world;
  uint32_t index, generation;
} mnForceId;

/* ---- Shapes ---- */

typedef struct mnVec3 {
  double x, y, z;
} mnVec3;
/** A rotation. It need not have a length of 1. */
typedef struct mnQuat {
  double x, y, z, w;
} mnQuat;

enum { mn_box = 0, mn_sphere = 1, mn_cylinder = 2, mn_capsule = 3, mn_plane = 4, mn_mesh = 5 };

/** Cylinders and capsules lie along Y, and a plane is everything below its own Y = 0. */
typedef struct mnShape {
  mnVec3 position; /**< The centre, or a mesh's origin. */
  mnQuat rotation;
  mnVec3 size; /**< Of a box. */
  double radius;
  double height; /**< Of a cylinder; of a capsule, between the centres of its caps. */
  double wall;   /**< Above 0, it makes a box or a cylinder a vessel, open at the top. */
  double scale;  /**< Of a mesh. */
  mnMeshId mesh;
  int32_t kind;
  int32_t unused;
} mnShape;

MENISCUS_API mnShape mnMakeBox(mnVec3 centre, mnVec3 size);
MENISCUS_API mnShape mnMakeSphere(mnVec3 centre, double radius);
MENISCUS_API mnShape mnMakeMeshShape(mnVec3 origin, mnMeshId mesh);

typedef struct mnMeshDef {
  const float* vertices;     /**< Three for each. */
  const uint32_t* triangles; /**< Likewise. */
  const void* distanceField; /**< Null, or what mnBakeDistanceField gave. */
  uint64_t distanceFieldBytes;
  uint32_t vertexCount;
  uint32_t triangleCount;
} mnMeshDef;

/** It is copied, and serves any world. What was made of it outlives it. */
MENISCUS_API mnStatus mnCreateMesh(const mnMeshDef* def, mnMeshId* mesh);
MENISCUS_API mnStatus mnDestroyMesh(mnMeshId mesh);

/* ---- Worlds ---- */

typedef struct mnLiquid {
  double density;
  double viscosity; /**< Kinematic, m²/s. */
  double surfaceTension;
  double contactAngle; /**< Degrees. */
} mnLiquid;

/** The host's job system. Both functions may be called from its tasks. */
typedef struct mnTaskSystem {
  /** Has task(data) called once, on any thread. Returns what `finish` takes, or null if it has run it
   * already. */
  void* (*enqueue)(void (*task)(void* data), void* data, void* user);
  /** Returns once that task has. */
  void (*finish)(void* handle, void* user);
  void* user;
} mnTaskSystem;

/** For the CPU's particles and fields, which are nearly all of a world's memory. */
typedef struct mnAllocator {
  void* (*allocate)(size_t bytes, void* user); /**< Null if there is no room. Any alignment will do. */
  void (*free)(void* memory, size_t bytes, void* user);
  void* user;
} mnAllocator;

/** A Vulkan 1.2 device with bufferDeviceAddress, scalarBlockLayout and timelineSemaphore, which outlives the
 * world. The queue computes. Leave it alone during the world's calls and ticks. */
typedef struct mnHostGpu {
  void* instance;
  void* physicalDevice;
  void* device;
  void* queue;
  uint32_t queueFamily;
  uint32_t unused;
} mnHostGpu;

enum { mn_cpu = 0, mn_ownGpu = 1, mn_hostGpu = 2 };
enum { mn_minusX = 1, mn_plusX = 2, mn_minusY = 4, mn_plusY = 8, mn_minusZ = 16, mn_plusZ = 32 };

typedef struct mnWorldDef {
  uint32_t cookie;    /**< Shows that it began as the default. */
  uint32_t openSides; /**< Through which liquid leaves; the others are walls. */
  mnVec3 origin;      /**< The lowest corner. Empty space costs nothing. */
  mnVec3 size;
  double cell;
  mnVec3 gravity;
  mnLiquid liquid;
  double longestStep; /**< With 0, the step follows the flow. A longer one is faster, and less exact. */
  int32_t sleeps;     /**< At first 1. */
  int32_t whitewaterCapacity; /**< Particles of foam, spray and bubbles; at first 0. */
  int32_t device;
  int32_t threads; /**< The calling one included; 0 takes every core. At first 1. */
  mnTaskSystem tasks;
  mnAllocator allocator;
  mnHostGpu gpu;
} mnWorldDef;

MENISCUS_API mnWorldDef mnDefaultWorldDef(void);
/** It starts empty. */
MENISCUS_API mnStatus mnCreateWorld(const mnWorldDef* def, mnWorldId* world);
/** With all that is in it. It waits for a tick that has begun. */
MENISCUS_API mnStatus mnDestroyWorld(mnWorldId world);
MENISCUS_API mnStatus mnWorld_SetGravity(mnWorldId world, mnVec3 gravity);
MENISCUS_API mnStatus mnWorld_SetLiquid(mnWorldId world, const mnLiquid* liquid);

typedef struct mnTick {
  double simulated; /**< s. Less than was asked for if the budget ran out. */
  double seconds;   /**< On the clock. */
  uint32_t steps;
  int32_t isAsleep;
} mnTick;

#define MN_NO_BUDGET 1e30

/** After its first step it starts none that would overrun the budget, in seconds on the clock. The liquid is
 * then in slow motion, and as accurate as ever. `tick` may be null. */
MENISCUS_API mnStatus mnWorld_Tick(mnWorldId world, double duration, double budget, mnTick* tick);
/** The same as a task, or without a task system on one more thread. */
MENISCUS_API mnStatus mnWorld_BeginTick(mnWorldId world, double duration, double budget);
MENISCUS_API mnStatus mnWorld_IsTickDone(mnWorldId world, int32_t* isDone);
/** Waits unless it is done. */
MENISCUS_API mnStatus mnWorld_EndTick(mnWorldId world, mnTick* tick);

MENISCUS_API mnStatus mnWorld_Save(mnWorldId world, mnSnapshotId* snapshot);
/** The world then steps on to the bits that it reached before. Ids are valid again as they were then. */
MENISCUS_API mnStatus mnWorld_Restore(mnWorldId world, mnSnapshotId snapshot);
MENISCUS_API mnStatus mnDestroySnapshot(mnSnapshotId snapshot);

/* ---- Liquid. `volume` takes the m³, and may be null. ---- */

/** Fills what is still empty of the shape. */
MENISCUS_API mnStatus mnWorld_AddLiquid(mnWorldId world, const mnShape* shape, mnVec3 velocity,
                                        double* volume);
MENISCUS_API mnStatus mnWorld_RemoveLiquid(mnWorldId world, const mnShape* shape, double* volume);

/* ---- Solids. One that comes, goes or jumps makes no splash, and the liquid keeps its volume. ---- */

enum {
  mn_fixedBody = 0,
  mn_drivenBody = 1, /**< It goes where it is told, whatever it meets. */
  mn_freeBody = 2,   /**< The world moves and collides it. */
  mn_hostedBody = 3  /**< The host's physics does; here it meets only the liquid. */
};

typedef struct mnSolidDef {
  uint32_t cookie;
  int32_t type;
  mnShape shape;
  /* The next four are for free and hosted bodies, in their own frames. */
  double density;
  double mass;         /**< Above 0, in place of the density. */
  mnVec3 centerOfMass; /**< With `inertia`. */
  mnVec3 inertia;      /**< About the axes through that centre. With zero, both are those of an even solid. */
  double friction;
  double restitution;
} mnSolidDef;

typedef struct mnBodyState {
  mnVec3 position; /**< As in mnShape. */
  mnQuat rotation;
  mnVec3 velocity; /**< Of a free or hosted body's centre of mass, or another's position. */
  mnVec3 spin;     /**< Radians a second about the world's axes. */
} mnBodyState;

/** On and about the centre of mass, in the world's axes. */
typedef struct mnImpulse {
  mnVec3 linear;
  mnVec3 angular;
} mnImpulse;

MENISCUS_API mnSolidDef mnDefaultSolidDef(void);
MENISCUS_API mnStatus mnCreateSolid(mnWorldId world, const mnSolidDef* def, mnSolidId* solid);
MENISCUS_API mnStatus mnDestroySolid(mnSolidId solid);
/** It keeps its pose and its velocity. */
MENISCUS_API mnStatus mnSolid_Set(mnSolidId solid, const mnSolidDef* def);
MENISCUS_API mnStatus mnSolid_GetState(mnSolidId solid, mnBodyState* state);
/** With nothing swept on the way. A free body keeps its velocity, and a driven one stops. */
MENISCUS_API mnStatus mnSolid_Teleport(mnSolidId solid, mnVec3 position, mnQuat rotation);
/** Steadily, to arrive after `duration`. This and the next make a fixed solid a driven one. */
MENISCUS_API mnStatus mnSolid_MoveTo(mnSolidId solid, mnVec3 position, mnQuat rotation, double duration);
MENISCUS_API mnStatus mnSolid_SetVelocity(mnSolidId solid, mnVec3 velocity, mnVec3 spin);
/** N on a free body's centre of mass, and N·m, until set again. */
MENISCUS_API mnStatus mnSolid_SetLoad(mnSolidId solid, mnVec3 force, mnVec3 torque);
/** Of a hosted body, before each tick. */
MENISCUS_API mnStatus mnSolid_SetHostState(mnSolidId solid, const mnBodyState* state);
/** What the liquid has given it since the last call. The host applies that before it sets the next state. */
MENISCUS_API mnStatus mnSolid_TakeImpulse(mnSolidId solid, mnImpulse* impulse);

/** Calls `write` once, with bytes for mnMeshDef. They suit a solid of that mesh, at that scale and cell. */
MENISCUS_API mnStatus mnBakeDistanceField(const mnSolidDef* def, double cell, int32_t threads,
                                          void (*write)(const void* data, uint64_t bytes, void* user),
                                          void* user);

/* ---- Emitters, drains and forces. Their Set functions move and retune them. ---- */

/** A disc, which gives `speed` times its area each second. */
typedef struct mnEmitterDef {
  uint32_t cookie;
  int32_t isOn;
  mnVec3 position;
  mnVec3 direction;
  double radius;
  double speed;
  double noise; /**< The RMS of eddies in its stream, over its speed. */
} mnEmitterDef;

MENISCUS_API mnEmitterDef mnDefaultEmitterDef(void);
MENISCUS_API mnStatus mnCreateEmitter(mnWorldId world, const mnEmitterDef* def, mnEmitterId* emitter);
MENISCUS_API mnStatus mnDestroyEmitter(mnEmitterId emitter);
MENISCUS_API mnStatus mnEmitter_Set(mnEmitterId emitter, const mnEmitterDef* def);

MENISCUS_API mnStatus mnCreateDrain(mnWorldId world, const mnShape* shape, mnDrainId* drain);
MENISCUS_API mnStatus mnDestroyDrain(mnDrainId drain);
MENISCUS_API mnStatus mnDrain_Set(mnDrainId drain, const mnShape* shape);

enum {
  mn_uniformForce = 0,
  mn_radialForce = 1,
  mn_vortexForce = 2,
  mn_dragForce = 3,
  mn_turbulenceForce = 4,
  mn_windForce = 5
};

/** It acts on the liquid inside its shape. */
typedef struct mnForceDef {
  uint32_t cookie;
  int32_t kind;
  mnShape shape;
  mnVec3 direction; /**< Of a uniform force or a wind, or a vortex's axis. */
  double strength;  /**< m/s²; for drag, 1/s; for a wind, its speed. */
} mnForceDef;

MENISCUS_API mnForceDef mnDefaultForceDef(void);
MENISCUS_API mnStatus mnCreateForce(mnWorldId world, const mnForceDef* def, mnForceId* force);
MENISCUS_API mnStatus mnDestroyForce(mnForceId force);
MENISCUS_API mnStatus mnForce_Set(mnForceId force, const mnForceDef* def);

/* ---- Queries. Many in one call cost little more than one. ---- */

/** The liquid at a point, and its surface on the vertical through that. */
typedef struct mnSample {
  int32_t isInside;
  int32_t hasLevel;
  double level; /**< The nearest above a point that is under the surface, and otherwise the nearest below. */
  mnVec3 normal;
  mnVec3 velocity; /**< At a point that is under the surface, and otherwise at the level. */
} mnSample;

MENISCUS_API mnStatus mnWorld_Sample(mnWorldId world, const mnVec3* points, uint32_t count,
                                     mnSample* samples);

typedef struct mnRay {
  mnVec3 origin;
  mnVec3 direction;
  double reach;
  int32_t ignoresSolids;
  int32_t unused;
} mnRay;

enum { mn_missed = 0, mn_hitLiquid = 1, mn_hitSolid = 2 };

/** The first crossing, in or out. */
typedef struct mnRayHit {
  int32_t kind;
  int32_t unused;
  double distance;
  mnVec3 point;
  mnVec3 normal; /**< Out of the liquid or the solid. */
  mnSolidId solid;
} mnRayHit;

MENISCUS_API mnStatus mnWorld_CastRays(mnWorldId world, const mnRay* rays, uint32_t count, mnRayHit* hits);

typedef struct mnCounters {
  double time;
  /** The volume ledger, in m³. What was added, less what has gone, is what the particles hold. */
  double added, gone, stored;
  uint64_t particles;
  uint64_t tiles;    /**< Of 8³ cells, that are stored. */
  uint64_t wetTiles; /**< Of those, that hold particles. */
  uint64_t steps;
  uint64_t pressureIterations;
  uint32_t warnings;
  int32_t isAsleep;
} mnCounters;

MENISCUS_API mnStatus mnWorld_GetCounters(mnWorldId world, mnCounters* counters);
/** Such as of a solve that did not converge. The text holds until the world's next call. */
MENISCUS_API mnStatus mnWorld_GetWarning(mnWorldId world, uint32_t number, const char** text);
/** Of every particle's bits. */
MENISCUS_API mnStatus mnWorld_GetStateHash(mnWorldId world, uint64_t* hash);

/** The cells of liquid, as the last step's projection found and left them. They hold until the next are asked
 * for. */
typedef struct mnFields {
  uint64_t count;
  const float* centres;    /**< Three for each. */
  const float* velocities; /**< Likewise. */
  const float* fractions;
  const float* pressures;
  const float* divergencesBefore;
  const float* divergencesAfter;
  const float*
      divergencesWanted; /**< Not zero where the flow turns, since particles move in straight lines. */
} mnFields;

/** While this is on, each step keeps them. */
MENISCUS_API mnStatus mnWorld_KeepFields(mnWorldId world, int32_t keeps);
MENISCUS_API mnStatus mnWorld_GetFields(mnWorldId world, mnFields* fields);

/* ---- Geometry, for the host's renderer ---- */

typedef struct mnTimelinePoint {
  uint64_t semaphore; /**< A timeline VkSemaphore, or 0 for none. */
  uint64_t value;
} mnTimelinePoint;

/** In the host's memory, or on the host's GPU. */
typedef struct mnArray {
  const void* data; /**< Null on the GPU. */
  uint64_t buffer;  /**< A VkBuffer, for vertices, indices, storage and transfers. */
  uint64_t offset;  /**< In bytes, into that. */
  uint64_t address; /**< The VkDeviceAddress of the first element. */
  uint64_t count;
  uint64_t stride;
} mnArray;

typedef struct mnVertex {
  float position[3], normal[3], velocity[3];
} mnVertex;

enum { mn_foamPoint = 0, mn_sprayPoint = 1, mn_bubblePoint = 2, mn_liquidPoint = 3 };
typedef struct mnPoint {
  float position[3], velocity[3], radius;
  uint32_t kind;
} mnPoint;

/** A cube of 8³ cells of the surface field, which is trilinear, and negative in the liquid. */
typedef struct mnBrick {
  float corner[3]; /**< Its lowest. */
  int32_t slot; /**< Its 9³ nodes, x fastest, start at 729 times this. It is -1 in air, and -2 in liquid. */
} mnBrick;

enum { mn_wantMesh = 1, mn_wantParticles = 2, mn_wantWhitewater = 4, mn_wantField = 8 };

/** It holds until the next is asked for, whatever the world does meanwhile. */
typedef struct mnGeometry {
  mnArray vertices;   /**< mnVertex. */
  mnArray triangles;  /**< Three uint32_t, anticlockwise from outside. The mesh is closed. */
  mnArray particles;  /**< mnPoint. */
  mnArray whitewater; /**< mnPoint. */
  mnArray bricks;     /**< mnBrick. Where there is none, there is air. */
  mnArray nodes;      /**< float. */
  double nodeSpacing;
  mnTimelinePoint ready; /**< On the host's GPU, wait for this before reading. */
} mnGeometry;

/** `after` may be null. On its GPU, it is what the host signals once it has read the last geometry for the
 * last time. */
MENISCUS_API mnStatus mnWorld_GetGeometry(mnWorldId world, uint32_t wanted, const mnTimelinePoint* after,
                                          mnGeometry* geometry);

/* ---- Pictures, which are in libmeniscus and not in libmeniscus_core ---- */

typedef struct mnPictureDef {
  uint32_t cookie;
  int32_t coversSolids; /**< Whether solids and the floor have depths too. */
  int32_t width, height;
  mnVec3 position;
  mnVec3 target;
  double fov;            /**< Vertical, in degrees. */
  mnTimelinePoint after; /**< As for geometry. */
} mnPictureDef;

/** Rows from the top. It holds until the next is asked for. */
typedef struct mnPicture {
  mnArray pixels; /**< Four bytes of sRGB and alpha. */
  mnArray depths; /**< A float: metres along the camera's axis, or 1e10 where there is nothing to compose. */
  mnTimelinePoint ready;
  /** The photon ledger: shares of what the lamps sent toward the liquid. */
  double direct, landed, absorbed, escaped;
} mnPicture;

MENISCUS_API mnPictureDef mnDefaultPictureDef(void);
/** One real-time frame, ray-traced. */
MENISCUS_API mnStatus mnWorld_Render(mnWorldId world, const mnPictureDef* def, mnPicture* picture);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
