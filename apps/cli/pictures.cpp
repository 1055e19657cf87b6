#include "pictures.h"

#include <fmt/core.h>

#include "interrupt.h"

namespace meniscus::cli {

ResultFolder::Names picturesOf(int frame, const Render& settings) {
  ResultFolder::Names names{fmt::format("frames/{:04}.png", frame)};
  if (settings.format == PictureFormat::exr) names.emplace_back(fmt::format("frames/{:04}.exr", frame));
  return names;
}

Image takePictures(View& view, int frame, const ResultFolder& folder, const std::string& stamp) {
  std::optional<Layers> layers;
  runAbandonably([&] {
    if (view.settings().format == PictureFormat::exr) {
      layers = view.renderLayers();
    } else {
      view.render();
    }
  });
  Image picture = view.image();
  const ResultFolder::Names names = picturesOf(frame, view.settings());
  folder.write(names, stamp, [&] {
    if (layers) writeExr(*layers, folder.pathOf(names.back()));
    writePng(picture, folder.pathOf(names.front()));
  });
  return picture;
}

}  // namespace meniscus::cli
