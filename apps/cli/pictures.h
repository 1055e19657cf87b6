// The picture files of one frame.
#pragma once

#include "meniscus/view.h"
#include "result_folder.h"

namespace meniscus::cli {

/// What opens a picture's stamp.
inline std::string markOf(const Render& settings) {
  return settings.mode == RenderMode::draft ? partMark : "";
}

/// The PNG comes first.
ResultFolder::Names picturesOf(int frame, const Render& settings);

/// Renders and writes them, and returns the PNG's picture.
Image takePictures(View& view, int frame, const ResultFolder& folder, const std::string& stamp);

}  // namespace meniscus::cli
