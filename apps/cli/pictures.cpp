#include "pictures.h"

#include <fmt/core.h>

namespace meniscus::cli {

ResultFolder::Names picturesOf(int frame, const Render& settings) {
  ResultFolder::Names names{fmt::format("frames/{:04}.png", frame)};
  if (settings.format == PictureFormat::exr) names.emplace_back(fmt::format("frames/{:04}.exr", frame));
  return names;
}

Image takePictures(View& view, int frame, const ResultFolder& folder) {
  const ResultFolder::Names names = picturesOf(frame, view.settings());
  if (view.settings().format == PictureFormat::exr) {
    writeExr(view.renderLayers(), folder.pathOf(names.back()));
  } else {
    view.render();
  }
  Image picture = view.image();
  writePng(picture, folder.pathOf(names.front()));
  return picture;
}

}  // namespace meniscus::cli
