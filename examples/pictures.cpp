// Loads a scene, and renders each frame into a buffer of its own, as an engine would for a texture.
//
//   pictures dam time.fps=2 render.samples=2
#include <meniscus/scene_file.h>
#include <meniscus/view.h>

#include <iostream>

int main(int argc, char** argv) try {
  using namespace meniscus;
  if (argc < 2) throw InputError("usage: pictures SCENE [KEY=VALUE ...]");
  const Scene scene = loadScene(argv[1], {argv + 2, argv + argc});
  World world(scene);
  View view(world);

  const auto [width, height] = scene.render.size;
  Image buffer{width, height, std::vector<std::uint8_t>(4 * width * height)};
  for (int frame = 0; frame < frameCount(scene.time); ++frame) {
    world.advanceTo(frame / scene.time.fps);
    view.render();
    view.copyTo(buffer.rgba);
    writePng(buffer, std::to_string(frame) + ".png");
  }
} catch (const meniscus::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
