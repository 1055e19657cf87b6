#include "io/mesh/mesh_clips.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <span>

#include "core/spelling.h"
#include "core/vectors.h"
#include "io/mesh/mesh_checks.h"
#include "io/mesh/pose_list.h"
#include "scene/scene_limits.h"

namespace meniscus {
namespace {

using glm::dmat4;
using glm::dquat;
using glm::dvec3;

dvec3 valueOf(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }
dquat valueOf(const aiQuaternion& turn) { return normalize(dquat(turn.w, turn.x, turn.y, turn.z)); }

/// Values by their time in seconds, joined by straight lines.
template <class Value>
using Track = std::map<double, Value>;

template <class Value>
Value valueAt(const Track<Value>& track, double time, const Value& otherwise) {
  if (track.empty()) return otherwise;
  const auto next = track.upper_bound(time);
  if (next == track.begin()) return next->second;
  const auto& [before, value] = *std::prev(next);
  if (next == track.end()) return value;
  const double share = (time - before) / (next->first - before);
  if constexpr (std::is_same_v<Value, dquat>) {
    return slerp(value, next->second, share);
  } else {
    return glm::mix(value, next->second, share);
  }
}

struct NodeTracks {
  Track<dvec3> positions;
  Track<dquat> rotations;
  Track<dvec3> scales;
};

struct Clip {
  explicit Clip(const aiAnimation* animation = nullptr) {
    if (animation == nullptr) return;
    const auto timeOf = [&](double ticks) {
      const double time = ticks / (animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25);
      if (!std::isfinite(time)) throw InputError("a key's time is NaN or infinite; export it again");
      start = std::min(start, time);
      end = std::max(end, time);
      return time;
    };
    const auto fill = [&](auto& track, const auto* keys, unsigned count) {
      for (const auto& key : std::span(keys, count)) track[timeOf(key.mTime)] = valueOf(key.mValue);
    };
    for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
      NodeTracks& tracks = nodes[channel->mNodeName.C_Str()];
      fill(tracks.positions, channel->mPositionKeys, channel->mNumPositionKeys);
      fill(tracks.rotations, channel->mRotationKeys, channel->mNumRotationKeys);
      fill(tracks.scales, channel->mScalingKeys, channel->mNumScalingKeys);
    }
    for (const aiMeshMorphAnim* channel :
         std::span(animation->mMorphMeshChannels, animation->mNumMorphMeshChannels)) {
      const std::string name = channel->mName.C_Str();  // FBX's is "node*0".
      for (const aiMeshMorphKey& key : std::span(channel->mKeys, channel->mNumKeys)) {
        for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i)
          weights[{name.substr(0, name.rfind('*')), key.mValues[i]}][timeOf(key.mTime)] = key.mWeights[i];
      }
    }
  }

  void addIfApart(Clip other) {
    const auto overlap = [](const auto& own, const auto& its) {
      return std::ranges::any_of(its, [&](const auto& entry) { return own.contains(entry.first); });
    };
    if (overlap(nodes, other.nodes) || overlap(weights, other.weights)) return;
    nodes.merge(other.nodes);
    weights.merge(other.weights);
    start = std::min(start, other.start);
    end = std::max(end, other.end);
  }

  std::map<std::string, NodeTracks> nodes;
  std::map<std::pair<std::string, unsigned>, Track<double>> weights;  ///< By node and morph target.
  double start = HUGE_VAL;
  double end = -HUGE_VAL;
};

Clip clipNamed(const aiScene& scene, const std::string& name) {
  const std::span animations(scene.mAnimations, scene.mNumAnimations);
  if (animations.empty()) throw InputError("it has no animation; export it with one, or leave that key out");
  Clip joined;
  Words names;
  for (const aiAnimation* animation : animations) {
    const std::string& whole = names.emplace_back(animation->mName.C_Str());
    // FBX's are "object|clip".
    if (name.empty())
      joined.addIfApart(Clip(animation));
    else if (whole == name || lowerCase(whole.substr(whole.rfind('|') + 1)) == lowerCase(name))
      return Clip(animation);
  }
  if (name.empty()) return joined;
  throw InputError(fmt::format("it has no clip named \"{}\"; {}", name, suggest(name, names)));
}

class Poser {
 public:
  Poser(const MeshImport& file, Clip clip, const dmat4& meshFromFile)
      : file_(&file),
        scene_(&file.scene()),
        nodes_(file.nodes()),
        clip_(std::move(clip)),
        meshFromFile_(meshFromFile * file.metresFromUnits()) {
    for (std::size_t node = 0; node < nodes_.size(); ++node)
      places_.emplace(nodes_[node].node->mName.C_Str(), node);
  }

  PosedPoints at(double time) const {
    const std::vector<dmat4> poses = posesAt(time);
    PosedPoints posed;
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const aiNode& node = *nodes_[index].node;
      for (const unsigned number : std::span(node.mMeshes, node.mNumMeshes)) {
        const aiMesh& part = *scene_->mMeshes[number];
        addFaces(part, determinant(poses[index]) < 0, posed);
        addSkinned(part, morphed(part, node.mName.C_Str(), time), poses[index], poses, posed.points);
      }
    }
    return posed;
  }

 private:
  std::vector<dmat4> posesAt(double time) const {
    std::vector<dmat4> poses;
    for (const auto& [node, parent, atRest] : nodes_) {
      dmat4 local = toMatrix(node->mTransformation);
      if (const auto tracks = clip_.nodes.find(node->mName.C_Str()); tracks != clip_.nodes.end()) {
        aiVector3D size;
        aiQuaternion turn;
        aiVector3D place;
        node->mTransformation.Decompose(size, turn, place);
        const auto& [positions, rotations, scales] = tracks->second;
        local = scale(translate(dmat4(1), valueAt(positions, time, valueOf(place))) *
                          mat4_cast(valueAt(rotations, time, valueOf(turn))),
                      valueAt(scales, time, valueOf(size)));
      }
      // A file of one object has it for its root.
      poses.push_back((parent < 0 ? meshFromFile_ : poses[parent]) * local);
    }
    return poses;
  }

  std::vector<dvec3> morphed(const aiMesh& part, const std::string& node, double time) const {
    std::vector<dvec3> points(part.mNumVertices);
    for (unsigned i = 0; i < part.mNumVertices; ++i) points[i] = valueOf(part.mVertices[i]);
    // Assimp gives each target of an FBX file the weight 1.
    const bool hasWeights = scene_->mMetaData == nullptr || !scene_->mMetaData->HasKey("UnitScaleFactor");
    for (unsigned number = 0; number < part.mNumAnimMeshes; ++number) {
      const aiAnimMesh& target = *part.mAnimMeshes[number];
      const auto track = clip_.weights.find({node, number});
      const double weight = track != clip_.weights.end() ? valueAt(track->second, time, 0.0)
                            : hasWeights                 ? target.mWeight
                                                         : 0;
      if (weight == 0 || target.mVertices == nullptr || target.mNumVertices != part.mNumVertices) continue;
      for (unsigned i = 0; i < part.mNumVertices; ++i)
        points[i] += weight * (valueOf(target.mVertices[i]) - valueOf(part.mVertices[i]));
    }
    return points;
  }

  /// Linear blend skinning. A point that no bone holds goes with its node.
  void addSkinned(const aiMesh& part, const std::vector<dvec3>& points, const dmat4& ofNode,
                  const std::vector<dmat4>& poses, std::vector<Vec3>& posed) const {
    std::vector sums(points.size(), glm::dvec4(0));
    for (const aiBone* bone : std::span(part.mBones, part.mNumBones)) {
      const auto place = places_.find(bone->mName.C_Str());
      if (place == places_.end()) throw InputError("a bone is not in its scene; export it with its skeleton");
      const dmat4 pose = poses[place->second] * toMatrix(bone->mOffsetMatrix);
      for (const aiVertexWeight& hold : std::span(bone->mWeights, bone->mNumWeights)) {
        if (hold.mVertexId >= points.size())
          throw InputError("a bone holds a vertex that is out of range; export it again");
        sums[hold.mVertexId] += double{hold.mWeight} * (pose * glm::dvec4(points[hold.mVertexId], 1));
      }
    }
    for (std::size_t i = 0; i < points.size(); ++i)
      posed.push_back(toPublic(sums[i].w > 0 ? sums[i] / sums[i].w : ofNode * glm::dvec4(points[i], 1)));
  }

  void addFaces(const aiMesh& part, bool isMirrored, PosedPoints& posed) const {
    checkTriangleCount(posed.triangles.size() + part.mNumFaces);
    const std::uint32_t first = posed.points.size();
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const std::array corners{face.mIndices[0], face.mIndices[isMirrored ? 2 : 1],
                               face.mIndices[isMirrored ? 1 : 2]};
      posed.triangles.push_back({first + corners[0], first + corners[1], first + corners[2]});
      file_->addPaint(part, corners, posed.paints);
    }
  }

  const MeshImport* file_;
  const aiScene* scene_;
  std::vector<PlacedNode> nodes_;
  std::map<std::string, std::size_t> places_;
  Clip clip_;
  dmat4 meshFromFile_;
};

}  // namespace

PosedPoints pointsAtRest(const MeshImport& file, const dmat4& meshFromFile) {
  return Poser(file, Clip(), meshFromFile).at(0);
}

Mesh meshAtRest(const MeshImport& file, const dmat4& meshFromFile) {
  PosedPoints rest = pointsAtRest(file, meshFromFile);
  PoseList poses;
  poses.add(rest.points);
  return poses.take(std::move(rest.triangles));
}

Mesh meshOfClip(const MeshImport& file, const std::string& name, const dmat4& meshFromFile) {
  constexpr double posesPerSecond = 60;
  Clip clip = clipNamed(file.scene(), name);
  const double start = std::min(clip.start, 1e9);
  const double duration = std::max(clip.end - start, 0.0);
  if (duration * posesPerSecond > limits::frames)
    throw InputError(fmt::format("its clip lasts {:.4g} s, and the limit is {:.4g}; shorten it", duration,
                                 limits::frames / posesPerSecond));
  const int intervals = int(std::ceil(duration * posesPerSecond - 1e-3));
  const double interval = intervals > 0 ? duration / intervals : 1;

  const Poser poser(file, std::move(clip), meshFromFile);
  PoseList poses;
  for (int pose = 0; pose <= intervals; ++pose) poses.add(poser.at(start + pose * interval).points);
  PosedPoints first = poser.at(start);
  Mesh mesh = poses.take(std::move(first.triangles));
  mesh.materials = file.materials();
  mesh.paints = std::move(first.paints);
  mesh.interval = interval;
  return mesh;
}

}  // namespace meniscus
