#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 velocity;
layout(location = 0) out vec3 shownNormal;
layout(location = 1) out float speed;

void main() {
  const vec3 eye = vec3(1.5, 1.2, 2.2);
  const vec3 forward = normalize(vec3(0.6, 0.15, 0.25) - eye);
  const vec3 right = normalize(cross(forward, vec3(0, 1, 0)));
  const float near = 0.1;
  vec3 seen = (position - eye) * mat3(right, cross(forward, right), forward);
  gl_Position = vec4(4.5 * seen.x * 9.0 / 16.0, 4.5 * seen.y, seen.z - near, seen.z);
  shownNormal = normal;
  speed = length(velocity);
}
