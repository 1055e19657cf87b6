// The picture files of one frame.
#pragma once

#include "meniscus/view.h"
#include "result_folder.h"

namespace meniscus::cli {

/// The PNG comes first.
ResultFolder::Names picturesOf(int frame, const Render& settings);

/// Renders and writes them, and returns the PNG's picture.
Image takePictures(View& view, int frame, const ResultFolder& folder, const std::string& stamp);

}  // namespace meniscus::cli
