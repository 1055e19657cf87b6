// Paints Dear ImGui's triangles. Its own back ends need a graphics pipeline, which a machine without a GPU
// would emulate at the cost of the water's frames.
#include <algorithm>

#include "gui.h"

namespace meniscus::lab {
namespace {

using glm::ivec4, glm::vec2, glm::vec3, glm::vec4;

vec2 vectorOf(ImVec2 point) { return {point.x, point.y}; }
vec4 colorOf(ImU32 bytes) { return {bytes & 255, bytes >> 8 & 255, bytes >> 16 & 255, bytes >> 24}; }
float cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

/// A colour that is ready to be laid over pixels, two bytes at a time.
class Ink {
 public:
  Ink(vec4 color, bool hasBlueFirst) {
    const glm::uvec4 bytes(clamp(vec4(vec3(color) * (color.a / 255), color.a), 0.0f, 255.0f));
    bytes_ =
        (hasBlueFirst ? bytes.b | bytes.r << 16 : bytes.r | bytes.b << 16) | bytes.g << 8 | bytes.a << 24;
    through_ = 256 - bytes.a - (bytes.a > 0 ? 1 : 0);
  }
  std::uint32_t over(std::uint32_t pixel) const {
    constexpr std::uint32_t even = 0x00ff00ff;
    return bytes_ + (((pixel & even) * through_ >> 8 & even) | ((pixel >> 8 & even) * through_ & ~even));
  }

 private:
  std::uint32_t bytes_;
  std::uint32_t through_;
};

struct Atlas {
  unsigned char* cover = nullptr;
  ivec2 size{0};

  float at(vec2 place) const {
    const ivec2 texel = clamp(ivec2(place * vec2(size)), ivec2(0), size - 1);
    return float(cover[texel.x + size.x * texel.y]) / 255;
  }
};

/// The first pixel whose middle is not before `edge`. Neighbouring triangles then share no pixel.
int pixelFrom(float edge, int least, int most) {
  return int(std::clamp(std::ceil(edge - 0.5f), float(least), float(most)));
}

float edgeAt(vec2 top, vec2 bottom, float y) {
  return top.x + (y - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
}

void paintTriangle(const Canvas& canvas, const Atlas& atlas, ivec4 clip, std::array<ImDrawVert, 3> corners) {
  std::ranges::sort(corners, {}, [](const ImDrawVert& corner) { return corner.pos.y; });
  const auto& [a, b, c] = corners;
  const vec2 top = vectorOf(a.pos);
  const vec2 middle = vectorOf(b.pos);
  const vec2 bottom = vectorOf(c.pos);
  const float area = cross(middle - top, bottom - top);
  if (std::abs(area) < 1e-6f) return;
  const bool isEven = a.col == b.col && a.col == c.col && vectorOf(a.uv) == vectorOf(b.uv) &&
                      vectorOf(a.uv) == vectorOf(c.uv);
  const Ink even(colorOf(a.col), canvas.hasBlueFirst);

  for (int y = pixelFrom(top.y, clip.y, clip.w); y < pixelFrom(bottom.y, clip.y, clip.w); ++y) {
    const float level = float(y) + 0.5f;
    const float one = edgeAt(top, bottom, level);
    const float other = level < middle.y ? edgeAt(top, middle, level) : edgeAt(middle, bottom, level);
    const int begin = pixelFrom(std::min(one, other), clip.x, clip.z);
    const int end = pixelFrom(std::max(one, other), clip.x, clip.z);
    std::uint32_t* row = canvas.pixels + std::ptrdiff_t{y} * canvas.size.x;
    if (isEven) {
      for (int x = begin; x < end; ++x) row[x] = even.over(row[x]);
      continue;
    }
    for (int x = begin; x < end; ++x) {
      const vec2 offset = vec2(float(x) + 0.5f, level) - top;
      const vec2 shares = vec2(cross(offset, bottom - top), cross(middle - top, offset)) / area;
      const auto blend = [&](auto first, auto second, auto third) {
        return first + shares.x * (second - first) + shares.y * (third - first);
      };
      vec4 color = blend(colorOf(a.col), colorOf(b.col), colorOf(c.col));
      color.a *= atlas.at(blend(vectorOf(a.uv), vectorOf(b.uv), vectorOf(c.uv)));
      if (color.a >= 1) row[x] = Ink(color, canvas.hasBlueFirst).over(row[x]);
    }
  }
}

}  // namespace

void Gui::paint(const Canvas& canvas) {
  Atlas atlas;
  ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&atlas.cover, &atlas.size.x, &atlas.size.y);
  const ImDrawData& drawing = *ImGui::GetDrawData();
  for (int number = 0; number < drawing.CmdListsCount; ++number) {
    const ImDrawList& list = *drawing.CmdLists[number];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const auto [left, top, right, bottom] = command.ClipRect;
      const ivec4 clip = clamp(ivec4(left, top, right, bottom), ivec4(0), ivec4(canvas.size, canvas.size));
      const ImDrawVert* vertices = list.VtxBuffer.Data + command.VtxOffset;
      const ImDrawIdx* index = list.IdxBuffer.Data + command.IdxOffset;
      for (const ImDrawIdx* end = index + command.ElemCount;
           index < end && clip.x < clip.z && clip.y < clip.w; index += 3)
        paintTriangle(canvas, atlas, clip, {vertices[index[0]], vertices[index[1]], vertices[index[2]]});
    }
  }
}

}  // namespace meniscus::lab
