#version 450

layout(location = 0) in vec3 normal;
layout(location = 1) in float speed;
layout(location = 0) out vec4 color;

void main() {
  float light = 0.25 + 0.75 * max(dot(normalize(normal), normalize(vec3(0.3, 1, 0.5))), 0.0);
  color = vec4(light * mix(vec3(0.03, 0.25, 0.6), vec3(0.8, 0.9, 1), min(speed / 4.0, 1.0)), 1);
}
