#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include "meniscus/image.h"
#include "platform/pending_file.h"

namespace meniscus {

void writeExr(const Layers& layers, const std::filesystem::path& file) {
  const PendingFile pending(file);
  if (layers.width < 1 || layers.height < 1) pending.fail("the picture is empty");

  Imf::Header header(layers.width, layers.height);
  Imf::FrameBuffer slices;
  const auto add = [&](const auto& values, std::initializer_list<const char*> channels) {
    if (values.size() != std::size_t(layers.width) * layers.height)
      pending.fail("a layer does not hold an entry for each pixel");
    const auto* part = reinterpret_cast<const float*>(values.data());
    for (const char* channel : channels) {
      header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
      slices.insert(channel, Imf::Slice::Make(Imf::FLOAT, part++, header.dataWindow(), sizeof(values[0])));
    }
  };
  add(layers.radiance, {"R", "G", "B"});
  add(layers.albedo, {"albedo.R", "albedo.G", "albedo.B"});
  add(layers.normal, {"normal.X", "normal.Y", "normal.Z"});
  add(layers.depth, {"depth.Z"});
  add(layers.motion, {"motion.X", "motion.Y"});
  if (!layers.alpha.empty()) add(layers.alpha, {"A"});
  if (!layers.mattes.empty()) add(layers.mattes, {"matte.liquid", "matte.solids", "matte.whitewater"});
  if (!layers.shadow.empty()) add(layers.shadow, {"shadow.R", "shadow.G", "shadow.B"});

  // The library ends a file in a destructor, which would hide a full disk.
  Imf::StdOSStream bytes;
  {
    Imf::OutputFile encoder(bytes, header);
    encoder.setFrameBuffer(slices);
    encoder.writePixels(layers.height);
  }
  pending.write(bytes.str());
  pending.commit();
}

}  // namespace meniscus
