#include "rigid/joint_constraints.h"

#include <btBulletDynamicsCommon.h>

namespace meniscus {
namespace {

/// Keeps two points within a length of each other. Bullet's own constraints limit each axis apart.
class Rope final : public btTypedConstraint {
 public:
  Rope(btRigidBody& solid, btRigidBody& other, const btVector3& onSolid, const btVector3& onOther,
       double length)
      : btTypedConstraint(CONTACT_CONSTRAINT_TYPE, solid, other),
        onSolid_(onSolid),
        onOther_(onOther),
        length_(length) {}

  void getInfo1(btConstraintInfo1* rows) override { *rows = {1, 0}; }

  void getInfo2(btConstraintInfo2* row) override {
    const btVector3 near = m_rbA.getWorldTransform().getBasis() * onSolid_;
    const btVector3 far = m_rbB.getWorldTransform().getBasis() * onOther_;
    btVector3 along = m_rbB.getCenterOfMassPosition() + far - m_rbA.getCenterOfMassPosition() - near;
    const double excess = along.length() - length_;
    along.safeNormalize();
    for (int axis = 0; axis < 3; ++axis) {
      row->m_J1linearAxis[axis] = along[axis];
      row->m_J1angularAxis[axis] = near.cross(along)[axis];
      row->m_J2linearAxis[axis] = -along[axis];
      row->m_J2angularAxis[axis] = -far.cross(along)[axis];
    }
    // Slack may all be taken up in this part of the step.
    *row->m_constraintError = row->fps * excess * (excess > 0 ? row->erp : 1);
    *row->m_lowerLimit = 0;
    *row->m_upperLimit = SIMD_INFINITY;
  }

  void setParam(int /*name*/, btScalar /*value*/, int /*axis*/) override {}
  btScalar getParam(int /*name*/, int /*axis*/) const override { return 0; }

 private:
  btVector3 onSolid_;
  btVector3 onOther_;
  double length_;
};

}  // namespace

std::unique_ptr<btTypedConstraint> constraintOf(const CompiledJoint& joint, btRigidBody& solid,
                                                btRigidBody& other, const btTransform& onSolid,
                                                const btTransform& onOther) {
  if (joint.kind == JointKind::rope && joint.stiffness == 0)
    return std::make_unique<Rope>(solid, other, onSolid.getOrigin(), onOther.getOrigin(), joint.length);
  if (!joint.hasAxis()) return nullptr;
  // All six ways start locked, and a lower limit above the upper frees one.
  auto constraint = std::make_unique<btGeneric6DofSpring2Constraint>(other, solid, onOther, onSolid, RO_XYZ);
  for (int way = 0; way < 6; ++way)
    constraint->setLimit(way, way == (joint.kind == JointKind::hinge ? 3 : 0) ? 1 : 0, 0);
  return constraint;
}

}  // namespace meniscus
