// Drafts, contact sheets and the picture of a layout.
#pragma once

#include "frame_range.h"
#include "meniscus/devices.h"
#include "meniscus/image.h"
#include "meniscus/scene.h"
#include "result_folder.h"

namespace meniscus::cli {

constexpr const char* sheetName = "sheet.png";

/// `folder`; but drafts keep out of one that has finished pictures, and go to its subfolder "draft".
std::string folderForDrafts(const std::string& folder, bool force);

/// Of up to 48 of those frames, evenly spread, each with its number.
void writeSheet(const ResultFolder& folder, const FrameRange& frames);

/// A draft of the start, in which emitters, drains, forces and hidden solids show too.
Image pictureOfLayout(Scene scene, const DeviceOptions& device);

}  // namespace meniscus::cli
