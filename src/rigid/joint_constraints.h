#pragma once

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>

#include <memory>

#include "rigid/joints.h"

namespace meniscus {

/// Null for a joint that stretches. Each frame is the joint's, from that body's centre of mass.
std::unique_ptr<btTypedConstraint> constraintOf(const CompiledJoint& joint, btRigidBody& solid,
                                                btRigidBody& other, const btTransform& onSolid,
                                                const btTransform& onOther);

}  // namespace meniscus
